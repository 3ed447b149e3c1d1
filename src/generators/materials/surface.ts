/** What the recipes paint on: colours, heights and finishes over the unit square, with v upward. */
import { createRandom, type Random } from "../vector.js";
import { createNoises, type Noises } from "./noise.js";
import { Texel, type Shader } from "./texel.js";

export class Surface {
  readonly size: number;
  /** A texel's side. */
  readonly pixel: number;
  readonly isSeamless: boolean;
  readonly seed: number;
  readonly noises: Noises;
  readonly albedo: Uint8Array;
  /** Roughness, bare metal and light, and one byte that is not used. */
  readonly finish: Uint8Array;
  readonly heights: Float32Array;
  readonly texel = new Texel();

  constructor(size: number, options: { seed: number; octaves: number; seamless: boolean }) {
    this.size = size;
    this.pixel = 1 / size;
    this.isSeamless = options.seamless;
    this.seed = options.seed;
    this.noises = createNoises(options.seed, options.octaves);
    this.albedo = new Uint8Array(4 * size * size).fill(255);
    this.finish = new Uint8Array(4 * size * size);
    this.heights = new Float32Array(size * size);
  }

  random(stream: string): Random {
    return createRandom(this.seed, stream);
  }

  /** The index of a texel, which may lie beyond the edges. */
  wrap(column: number, row: number): number {
    const { size } = this;
    return (((row % size) + size) % size) * size + (((column % size) + size) % size);
  }

  /** How much to keep of a detail that repeats this often along a side: less once the texels are too large to show it. */
  sharpness(repeats: number): number {
    return Math.min(1, (0.6 * this.size) / repeats);
  }

  /** Runs a shader on every texel. */
  paint(shader: Shader): void {
    const { size, pixel, texel } = this;
    for (let row = 0, at = 0; row < size; row++) {
      texel.v = (row + 0.5) * pixel;
      for (let column = 0; column < size; column++, at++) {
        texel.u = (column + 0.5) * pixel;
        this.draw(at, shader);
      }
    }
  }

  /** Runs a shader on one texel, whose place the caller has put into `texel`. */
  draw(at: number, shader: Shader): void {
    const { texel } = this;
    texel.cover = texel.bare = texel.light = 1;
    texel.below = this.heights[at];
    shader(texel);
    if (texel.cover > 0) this.store(at);
  }

  /** Writes `texel` as it is. */
  store(at: number): void {
    const { texel, albedo, finish, heights } = this;
    const byte = 4 * at;
    if (texel.cover < 1) this.#blend(byte);
    heights[at] = texel.height;
    albedo[byte] = toByte(texel.red);
    albedo[byte + 1] = toByte(texel.green);
    albedo[byte + 2] = toByte(texel.blue);
    finish[byte] = toByte(255 * texel.roughness);
    finish[byte + 1] = toByte(255 * texel.bare);
    finish[byte + 2] = toByte(255 * texel.light);
  }

  #blend(byte: number): void {
    const { texel, albedo, finish } = this;
    const rest = 1 - texel.cover;
    texel.height += (this.heights[byte >> 2] - texel.height) * rest;
    texel.red += (albedo[byte] - texel.red) * rest;
    texel.green += (albedo[byte + 1] - texel.green) * rest;
    texel.blue += (albedo[byte + 2] - texel.blue) * rest;
    texel.roughness += (finish[byte] / 255 - texel.roughness) * rest;
    texel.bare += (finish[byte + 1] / 255 - texel.bare) * rest;
    texel.light += (finish[byte + 2] / 255 - texel.light) * rest;
  }
}

export function toByte(value: number): number {
  const whole = (value + 0.5) | 0;
  return whole < 0 ? 0 : whole > 255 ? 255 : whole;
}

/** What a recipe tells the last stage about its surface. */
export interface Relief {
  /** Occlusion compares each height with the mean within this distance. */
  readonly hollowWidth: number;
  /** A texel this far under that mean is in deep shade. */
  readonly hollowDepth: number;
  readonly isCutOut?: boolean;
}
