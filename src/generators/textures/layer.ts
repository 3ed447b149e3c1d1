/** From a finished canvas to the bytes of a layer in the ground's texture arrays. */
import { clamp } from "../../base/geometry.js";
import { SIDE, texelAt, type Canvas } from "./canvas.js";
import { eachRow, shrunkTo, smoothedTo, spreadOf } from "./field.js";

/** Two square RGBA images. */
export interface GroundLayer {
  /** The square root of linear albedo, scaled so that each channel's mean is one half; then height. */
  readonly albedo: Uint8Array;
  /** The normal's parts along columns and rows as `128 + 127 * n`; then roughness and occlusion. */
  readonly surface: Uint8Array;
}

export interface Finish {
  /** Scales the slopes of the height field. */
  readonly relief: number;
  /** A hollow this many texels deep lies in full shade. */
  readonly hollowDepth: number;
  /** How much smoother high spots are than hollows. */
  readonly polish: number;
}

/** Hollows are measured against the heights shrunk to this side. */
const BLURRED_SIDE = 64;
/** Dirt gathers in hollows, and edges wear pale, by this much. */
const WEAR = 0.22;
/** A prime, so that the texels sampled for the mean fall in step with no pattern. */
const SAMPLE_STRIDE = 53;

/** The blurred heights are at half the side, and their first stands for the middle of the texels that it was shrunk from. */
function blurredAt(column: number, row: number): number {
  const shift = (SIDE / BLURRED_SIDE - 1) >> 1;
  return (((row - shift) & (SIDE - 1)) >> 1) * (SIDE >> 1) + (((column - shift) & (SIDE - 1)) >> 1);
}

function toByte(value: number): number {
  const whole = (value + 0.5) | 0;
  return whole < 0 ? 0 : whole > 255 ? 255 : whole;
}

class Packer {
  readonly albedo = new Int32Array(SIDE * SIDE);
  readonly surface = new Int32Array(SIDE * SIDE);
  readonly #canvas: Canvas;
  readonly #finish: Finish;
  readonly #around: Float32Array;
  /** What red, green, blue and height are multiplied by, and the mean height. */
  readonly #scales = new Float64Array(5);

  constructor(canvas: Canvas, finish: Finish, around: Float32Array) {
    this.#canvas = canvas;
    this.#finish = finish;
    this.#around = around;
  }

  *measure(): Generator<void> {
    const { height, color } = this.#canvas;
    const sums = new Float64Array(3);
    yield* eachRow(SIDE, (start, end, row) => {
      for (let at = Math.ceil(start / SAMPLE_STRIDE) * SAMPLE_STRIDE; at < end; at += SAMPLE_STRIDE) {
        const rise = height[at] - this.#around[blurredAt(at - start, row)];
        const shade = 1 + WEAR * clamp(rise / this.#finish.hollowDepth, -1, 1);
        for (let part = 0; part < 3; part++) sums[part] += shade * ((color[at] >> (16 - 8 * part)) & 0xff);
      }
    });
    const { mean, deviation } = spreadOf(height);
    const samples = Math.ceil(height.length / SAMPLE_STRIDE);
    this.#scales.set([...sums.map((sum) => (127.5 * samples) / sum), 52 / deviation, mean]);
  }

  packRow(row: number): void {
    const { albedo, surface } = this;
    const { height, color } = this.#canvas;
    const { relief, hollowDepth, polish } = this.#finish;
    const around = this.#around;
    const scales = this.#scales;
    const perDepth = 1 / hollowDepth;
    for (let column = 0, at = row * SIDE; column < SIDE; column++, at++) {
      const x = 0.5 * relief * (height[texelAt(column - 1, row)] - height[texelAt(column + 1, row)]);
      const y = 0.5 * relief * (height[texelAt(column, row - 1)] - height[texelAt(column, row + 1)]);
      const scale = 127 / Math.sqrt(x * x + y * y + 1);
      const rise = (height[at] - around[blurredAt(column, row)]) * perDepth;
      // These are `rise` cut to 0..1 and to -1..0, without a branch that the processor could not predict.
      const above = 0.5 * (Math.abs(rise) - Math.abs(rise - 1) + 1);
      const below = 0.5 * (Math.abs(rise + 1) - Math.abs(rise) - 1);
      surface[at] =
        (128.5 + x * scale) |
        ((128.5 + y * scale) << 8) |
        ((255.4 - 255 * polish * above) << 16) |
        ((255.4 + 204 * below) << 24);
      const shade = 1 + WEAR * (above + below);
      albedo[at] =
        toByte((color[at] >> 16) * shade * scales[0]) |
        (toByte(((color[at] >> 8) & 0xff) * shade * scales[1]) << 8) |
        (toByte((color[at] & 0xff) * shade * scales[2]) << 16) |
        (toByte(127.5 + (height[at] - scales[4]) * scales[3]) << 24);
    }
  }
}

export function* packLayer(canvas: Canvas, finish: Finish): Generator<void, GroundLayer> {
  const around = yield* smoothedTo(yield* shrunkTo(canvas.height, BLURRED_SIDE), SIDE >> 1);
  const packer = new Packer(canvas, finish, around);
  yield* packer.measure();
  yield* eachRow(SIDE, (_start, _end, row) => packer.packRow(row));
  return { albedo: new Uint8Array(packer.albedo.buffer), surface: new Uint8Array(packer.surface.buffer) };
}

/** The mean of each pair of bytes in two words, rounded down or up. */
function meanOfBytes(a: number, b: number, roundsUp: boolean): number {
  const halfDifference = ((a ^ b) >>> 1) & 0x7f7f7f7f;
  return roundsUp ? (a | b) - halfDifference : (a & b) + halfDifference;
}

/** An RGBA image of twice the side, to share an array with a game's larger textures. */
export function* enlarged(image: Uint8Array): Generator<void, Uint8Array> {
  const source = new Int32Array(image.buffer);
  const side = Math.sqrt(source.length) | 0;
  const target = new Int32Array(4 * source.length);
  yield* eachRow(2 * side, (start, end, row) => {
    const [above, below] = [(row >> 1) * side, (((row + 1) >> 1) % side) * side];
    let here = meanOfBytes(source[above], source[below], false);
    for (let at = start, column = 1; at < end; at += 2, column = (column + 1) % side) {
      const next = meanOfBytes(source[above + column], source[below + column], false);
      target[at] = here;
      target[at + 1] = meanOfBytes(here, next, true);
      here = next;
    }
  });
  return new Uint8Array(target.buffer);
}
