/** An orthographic software rasteriser for one view of a model. It needs no GPU, so it runs in a worker. */
import { ALPHA_GAIN_PER_MIP, type SurfaceImage } from "./impostor-image.js";
import type { PlantMesh } from "./plants/shape.js";

/** The part of a model that has one material. */
export interface Surface extends Omit<PlantMesh, "indices"> {
  readonly indices: Uint16Array | Uint32Array;
  /** Multiplies the vertex colours. */
  readonly image?: SurfaceImage;
  /** Where its alpha lies below `cutoff`, the surface has a hole. */
  readonly mask?: SurfaceImage;
  readonly cutoff: number;
  /** Only triangles whose corners run this way are drawn: 1 is anticlockwise with x to the right, y up and z toward the viewer. */
  readonly front?: number;
  /** Whether a normal that points away from the viewer is turned round, as two-sided lighting does. */
  readonly isTwoSided?: boolean;
}

/** The upright cylinder round a model's origin that holds it. */
export interface Frame {
  readonly radius: number;
  readonly middle: number;
  readonly halfHeight: number;
}

export type Mips = ReadonlyMap<SurfaceImage, readonly SurfaceImage[]>;

const WHITE = [{ width: 1, height: 1, texels: new Uint8Array([255, 255, 255, 255]) }];
/** Floats per pixel: linear red, green and blue; the normal's right, up and toward; and how much of a leaf it is. */
export const PIXEL_FLOATS = 7;

/** `area` is that of a pixel in texture space. */
function levelFor(mips: readonly SurfaceImage[], area: number): number {
  const level = Math.round(0.5 * Math.log2(area * mips[0].width * mips[0].height));
  return Math.min(Math.max(level, 0), mips.length - 1) || 0;
}

function texelAt({ width, height }: SurfaceImage, u: number, v: number): number {
  const column = ((u - Math.floor(u)) * width) | 0;
  const row = ((v - Math.floor(v)) * height) | 0;
  return 4 * (Math.min(row, height - 1) * width + Math.min(column, width - 1));
}

export class Raster {
  readonly side: number;
  /** Toward the viewer, and -Infinity where nothing is drawn. The first row is the lowest. */
  readonly depths: Float32Array;
  readonly pixels: Float32Array;
  readonly #mips: Mips;
  readonly #linear = Float32Array.from({ length: 256 }, (_, byte) => (byte / 255) ** 2.2);
  /** Right, up and toward the viewer. */
  readonly #axes = new Float64Array(9);
  /** Each vertex's column, row and depth, and its normal along the axes. */
  #seen = new Float32Array(0);

  constructor(side: number, mips: Mips) {
    this.side = side;
    this.#mips = mips;
    this.depths = new Float32Array(side * side);
    this.pixels = new Float32Array(side * side * PIXEL_FLOATS);
  }

  /** The viewer stands toward +z at an azimuth of 0, and toward +x at a quarter turn. The frame fills the picture. */
  *draw(surfaces: readonly Surface[], frame: Frame, azimuth: number, elevation: number): Generator<void> {
    const [sin, cos] = [Math.sin(azimuth), Math.cos(azimuth)];
    const [rise, level] = [Math.sin(elevation), Math.cos(elevation)];
    this.#axes.set([cos, 0, -sin, -sin * rise, level, -cos * rise, sin * level, rise, cos * level]);
    this.depths.fill(-Infinity);
    for (const surface of surfaces) {
      this.#project(surface, frame, frame.halfHeight * level + frame.radius * rise);
      const image = (surface.image && this.#mips.get(surface.image)) ?? WHITE;
      const mask = (surface.mask && this.#mips.get(surface.mask)) ?? WHITE;
      for (let first = 0; first < surface.indices.length; first += 3) {
        this.#fill(surface, first, image, mask);
        if (first % 384 === 0) yield;
      }
    }
  }

  #project({ positions, normals }: Surface, { radius, middle }: Frame, halfTall: number): void {
    if (this.#seen.length < 2 * positions.length) this.#seen = new Float32Array(2 * positions.length);
    const seen = this.#seen;
    const axes = this.#axes;
    const half = this.side / 2;
    for (let from = 0, to = 0; from < positions.length; from += 3, to += 6) {
      for (let axis = 0; axis < 3; axis++) {
        const x = axes[3 * axis];
        const y = axes[3 * axis + 1];
        const z = axes[3 * axis + 2];
        seen[to + axis] = x * positions[from] + y * (positions[from + 1] - middle) + z * positions[from + 2];
        seen[to + 3 + axis] = x * normals[from] + y * normals[from + 1] + z * normals[from + 2];
      }
      // Pixel centres lie on whole numbers.
      seen[to] = (seen[to] / radius + 1) * half - 0.5;
      seen[to + 1] = (seen[to + 1] / halfTall + 1) * half - 0.5;
    }
  }

  #fill(
    surface: Surface,
    first: number,
    images: readonly SurfaceImage[],
    masks: readonly SurfaceImage[],
  ): void {
    const { indices, uvs, colors, sway, isTwoSided } = surface;
    const { side, depths, pixels } = this;
    const seen = this.#seen;
    const a = indices[first];
    const b = indices[first + 1];
    const c = indices[first + 2];
    const ax = seen[6 * a];
    const ay = seen[6 * a + 1];
    const bx = seen[6 * b] - ax;
    const by = seen[6 * b + 1] - ay;
    const cx = seen[6 * c] - ax;
    const cy = seen[6 * c + 1] - ay;
    const area = bx * cy - cx * by;
    const lowest = Math.max(Math.ceil(ay + Math.min(0, by, cy)), 0);
    const highest = Math.min(Math.floor(ay + Math.max(0, by, cy)), side - 1);
    if (!(Math.abs(area) > 1e-6) || lowest > highest || area * (surface.front ?? 0) < 0) return;
    const leftmost = Math.max(Math.ceil(ax + Math.min(0, bx, cx)), 0);
    const rightmost = Math.min(Math.floor(ax + Math.max(0, bx, cx)), side - 1);

    const bu = uvs[2 * b] - uvs[2 * a];
    const bv = uvs[2 * b + 1] - uvs[2 * a + 1];
    const cu = uvs[2 * c] - uvs[2 * a];
    const cv = uvs[2 * c + 1] - uvs[2 * a + 1];
    const footprint = Math.abs((bu * cv - cu * bv) / area);
    const image = images[levelFor(images, footprint)];
    const maskLevel = levelFor(masks, footprint);
    const mask = masks[maskLevel];
    const cutoff = (255 * surface.cutoff) / (1 + ALPHA_GAIN_PER_MIP * maskLevel);
    const stepB = cy / area;
    const stepC = -by / area;

    for (let row = lowest; row <= highest; row++) {
      let wb = ((leftmost - ax) * cy - (row - ay) * cx) / area;
      let wc = ((row - ay) * bx - (leftmost - ax) * by) / area;
      const last = row * side + rightmost;
      for (let at = row * side + leftmost; at <= last; at++, wb += stepB, wc += stepC) {
        const wa = 1 - wb - wc;
        if (wa < -1e-6 || wb < -1e-6 || wc < -1e-6) continue;
        const depth = wa * seen[6 * a + 2] + wb * seen[6 * b + 2] + wc * seen[6 * c + 2];
        if (depth <= depths[at]) continue;
        const u = uvs[2 * a] + wb * bu + wc * cu;
        const v = uvs[2 * a + 1] + wb * bv + wc * cv;
        const maskTexel = texelAt(mask, u, v);
        if (mask.texels[maskTexel + 3] < cutoff) continue;

        depths[at] = depth;
        const texel = image === mask ? maskTexel : texelAt(image, u, v);
        const to = at * PIXEL_FLOATS;
        const isTurned = isTwoSided && wa * seen[6 * a + 5] + wb * seen[6 * b + 5] + wc * seen[6 * c + 5] < 0;
        for (let part = 0; part < 3; part++) {
          const color = wa * colors[4 * a + part] + wb * colors[4 * b + part] + wc * colors[4 * c + part];
          const normal =
            wa * seen[6 * a + 3 + part] + wb * seen[6 * b + 3 + part] + wc * seen[6 * c + 3 + part];
          pixels[to + part] = color * this.#linear[image.texels[texel + part]];
          pixels[to + 3 + part] = isTurned ? -normal : normal;
        }
        pixels[to + 6] = sway[2 * a + 1];
      }
    }
  }
}
