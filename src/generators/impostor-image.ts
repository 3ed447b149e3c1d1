/** The textures that an impostor is baked from, with the mips that a GPU would read. */

/** sRGB bytes with straight alpha. The first row lies at v = 0, and both directions repeat. */
export interface SurfaceImage {
  readonly width: number;
  readonly height: number;
  readonly texels: Uint8Array;
}

/**
 * Averaging thins out what an alpha test keeps, so alpha is raised by this share for each mip, here and in the shaders.
 * See Golus, "Anti-aliased Alpha Test: The Esoteric Alpha To Coverage", 2017.
 */
export const ALPHA_GAIN_PER_MIP = 0.12;

function* halve({ width, height, texels }: SurfaceImage): Generator<void, SurfaceImage> {
  const [across, down] = [Math.max(width >> 1, 1), Math.max(height >> 1, 1)];
  const half = new Uint8Array(across * down * 4);
  const right = width > 1 ? 4 : 0;
  const below = height > 1 ? width * 4 : 0;
  for (let row = 0, to = 0; row < down; row++) {
    for (let column = 0; column < across; column++) {
      for (let from = (row * width + column) * 8, end = from + 4; from < end; from++) {
        const sum = texels[from] + texels[from + right] + texels[from + below] + texels[from + below + right];
        half[to++] = (sum + 2) >> 2;
      }
    }
    if (row % 32 === 31) yield;
  }
  return { width: across, height: down, texels: half };
}

/** The image itself comes first. */
export function* mipsOf(image: SurfaceImage): Generator<void, SurfaceImage[]> {
  const mips = [image];
  for (let last = image; last.width * last.height > 1; mips.push(last)) last = yield* halve(last);
  return mips;
}
