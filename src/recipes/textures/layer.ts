/** From a finished canvas to the bytes of a layer in the ground's texture arrays. */
import { SIDE, type Canvas } from "./canvas.js";
import { doubled, eachRow, halved, spreadOf } from "./field.js";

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

/** Hollows are measured against the heights within about 2ⁿ texels. */
const BLUR_LEVELS = 3;

function* blurred(field: Float32Array): Generator<void, Float32Array> {
  for (let level = 0; level < BLUR_LEVELS; level++) field = yield* halved(field);
  for (let level = 0; level < BLUR_LEVELS; level++) field = yield* doubled(field);
  return field;
}

function toByte(value: number): number {
  return value < 0 ? 0 : value > 255 ? 255 : (value + 0.5) | 0;
}

export function* packLayer(canvas: Canvas, finish: Finish): Generator<void, GroundLayer> {
  const { height, color } = canvas;
  const { relief, hollowDepth, polish } = finish;
  const around = yield* blurred(height);
  const albedo = new Uint32Array(SIDE * SIDE);
  const surface = new Uint32Array(SIDE * SIDE);
  const sums = new Float64Array(3);
  const last = SIDE * SIDE - 1;

  yield* eachRow(SIDE, (start, end) => {
    let [red, green, blue] = [0, 0, 0];
    for (let at = start; at < end; at++) {
      const x =
        0.5 * relief * (height[at === start ? end - 1 : at - 1] - height[at + 1 === end ? start : at + 1]);
      const y = 0.5 * relief * (height[(at - SIDE) & last] - height[(at + SIDE) & last]);
      const scale = 127 / Math.sqrt(x * x + y * y + 1);
      const standing = Math.max(Math.min((height[at] - around[at]) / hollowDepth, 1), -1);
      const open = standing < 0 ? 1 + 0.8 * standing : 1;
      const rough = standing > 0 ? 1 - polish * standing : 1;
      surface[at] =
        (128.5 + x * scale) | ((128.5 + y * scale) << 8) | ((255 * rough) << 16) | ((255 * open) << 24);
      // Dirt gathers in hollows, and edges wear pale.
      const shade = 1 + 0.22 * standing;
      red += color[3 * at] *= shade;
      green += color[3 * at + 1] *= shade;
      blue += color[3 * at + 2] *= shade;
    }
    sums[0] += red;
    sums[1] += green;
    sums[2] += blue;
  });

  const [red, green, blue] = sums.map((sum) => (127.5 * SIDE * SIDE) / sum);
  const { mean, deviation } = spreadOf(height);
  const perTexel = 52 / deviation;
  yield* eachRow(SIDE, (start, end) => {
    for (let at = start; at < end; at++) {
      albedo[at] =
        toByte(color[3 * at] * red) |
        (toByte(color[3 * at + 1] * green) << 8) |
        (toByte(color[3 * at + 2] * blue) << 16) |
        (toByte(127.5 + (height[at] - mean) * perTexel) << 24);
    }
  });
  return { albedo: new Uint8Array(albedo.buffer), surface: new Uint8Array(surface.buffer) };
}

/** The mean of each pair of bytes in two words, rounded down or up. */
function meanOfBytes(a: number, b: number, roundsUp: boolean): number {
  const halfDifference = ((a ^ b) >>> 1) & 0x7f7f7f7f;
  return roundsUp ? (a | b) - halfDifference : (a & b) + halfDifference;
}

/** An RGBA image of twice the side, to share an array with a game's larger textures. */
export function* enlarged(image: Uint8Array): Generator<void, Uint8Array> {
  const source = new Int32Array(image.buffer);
  const side = Math.sqrt(source.length);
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
