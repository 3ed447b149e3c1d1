import type { GroundLayer } from "../../../generators/textures/layer.js";

/** The ground's look repeats after this many metres. */
export const PERIOD = 4096;

function halved(bytes: Uint8Array, side: number): Uint8Array {
  const half = new Uint8Array(bytes.length / 4);
  for (let row = 0, to = 0; row < side; row += 2) {
    for (let column = 0; column < side; column += 2) {
      for (let at = 4 * (row * side + column), end = at + 4; at < end; at++)
        half[to++] = (bytes[at] + bytes[at + 4] + bytes[at + 4 * side] + bytes[at + 4 * side + 4] + 2) >> 2;
    }
  }
  return half;
}

/** Reads a square RGBA image that repeats, as a GPU would for pixels of one size: between the texels of one mipmap. */
export class Sampler {
  /** Tiles for each metre. */
  readonly scale: number;
  readonly #bytes: Uint8Array;
  readonly #side: number;

  /** The image repeats `repeats` times in a period, and is read every `pixelSize` metres. */
  constructor(image: Uint8Array, repeats: number, pixelSize: number) {
    this.scale = repeats / PERIOD;
    let [bytes, side] = [image, Math.sqrt(image.length / 4)];
    for (; side > 1 && side * this.scale * pixelSize > 1.5; side /= 2) bytes = halved(bytes, side);
    [this.#bytes, this.#side] = [bytes, side];
  }

  /** `place` is u and v in tiles. It writes four values from 0 to 1. */
  read(place: Float64Array, into: Float64Array, at = 0): void {
    const bytes = this.#bytes;
    const side = this.#side;
    const x = place[0] * side - 0.5;
    const y = place[1] * side - 0.5;
    const column = Math.floor(x);
    const row = Math.floor(y);
    const right = x - column;
    const below = y - row;
    const first = 4 * (column & (side - 1));
    const second = 4 * ((column + 1) & (side - 1));
    const upper = 4 * side * (row & (side - 1));
    const lower = 4 * side * ((row + 1) & (side - 1));
    for (let part = 0; part < 4; part++) {
      const a = bytes[upper + first + part];
      const b = bytes[lower + first + part];
      const top = a + (bytes[upper + second + part] - a) * right;
      const bottom = b + (bytes[lower + second + part] - b) * right;
      into[at + part] = (top + (bottom - top) * below) * (1 / 255);
    }
  }
}

/** Reads a layer as `splatTileAt` does: noise picks which shifted copy shows, and where two meet, the higher wins. */
export class LayerSampler {
  /** The albedo's four values, and then the surface's. The first two of those are the way downhill. */
  readonly texel = new Float64Array(8);
  readonly #other = new Float64Array(8);
  readonly #place = new Float64Array(2);
  readonly #albedo: Sampler;
  readonly #surface: Sampler;

  constructor({ albedo, surface }: GroundLayer, repeats: number, pixelSize: number) {
    this.#albedo = new Sampler(albedo, repeats, pixelSize);
    this.#surface = new Sampler(surface, repeats, pixelSize);
  }

  /** `place` is u and v in metres, and then the noise that picks. */
  read(place: Float64Array): Float64Array {
    const { texel } = this;
    const other = this.#other;
    const copy = Math.floor(place[2] + 0.35);
    const toward = (place[2] - copy - 0.35) / 0.3;
    this.#readCopy(place, copy, texel);
    if (toward > 0) {
      this.#readCopy(place, copy + 1, other);
      const first = (1 - toward) * (texel[3] + 0.1);
      const second = toward * (other[3] + 0.1);
      const share = (second * second * second) / (first * first * first + second * second * second);
      for (let part = 0; part < 8; part++) texel[part] += share * (other[part] - texel[part]);
    }
    const x = 2 * (texel[4] - 128 / 255);
    const y = 2 * (texel[5] - 128 / 255);
    const upright = Math.sqrt(Math.max(1 - x * x - y * y, 0.2));
    texel[4] = x / upright;
    texel[5] = y / upright;
    return texel;
  }

  #readCopy(place: Float64Array, copy: number, into: Float64Array): void {
    this.#place[0] = place[0] * this.#albedo.scale + 0.618 * copy;
    this.#place[1] = place[1] * this.#albedo.scale + 0.755 * copy;
    this.#albedo.read(this.#place, into);
    this.#surface.read(this.#place, into, 4);
  }
}
