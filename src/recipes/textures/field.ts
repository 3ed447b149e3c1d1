/** Square fields of numbers that wrap around at their edges. Their sides are powers of two. */

/** Texels between pauses, in a pass of a few operations each. */
const TEXELS_PER_STEP = 8192;

/** Gives numbers from 0 up to 1. */
export type Random = () => number;

/** Xorshift (George Marsaglia, "Xorshift RNGs", 2003). */
export function createRandom(seed: number): Random {
  const state = Int32Array.of(Math.imul(seed, 0x9e3779b1) | 1);
  return () => {
    let bits = state[0];
    bits ^= bits << 13;
    bits ^= bits >>> 17;
    state[0] = bits ^= bits << 5;
    return (bits >>> 8) / 0x1000000;
  };
}

/** Visits each row, with pauses. */
export function* eachRow(
  side: number,
  visit: (start: number, end: number, row: number) => void,
): Generator<void> {
  for (let row = 0; row < side; row++) {
    visit(row * side, (row + 1) * side, row);
    if (((row + 1) * side) % TEXELS_PER_STEP === 0) yield;
  }
}

function doubleRow(source: Float32Array, side: number, row: number, target: Float32Array): void {
  const near = (row >> 1) * side;
  const far = (((row >> 1) + (row & 1 ? 1 : -1)) & (side - 1)) * side;
  let before = 0.75 * source[near + side - 1] + 0.25 * source[far + side - 1];
  let here = 0.75 * source[near] + 0.25 * source[far];
  for (let column = 1, at = 2 * row * side; column <= side; column++, at += 2) {
    const after = 0.75 * source[near + (column & (side - 1))] + 0.25 * source[far + (column & (side - 1))];
    target[at] = 0.75 * here + 0.25 * before;
    target[at + 1] = 0.75 * here + 0.25 * after;
    before = here;
    here = after;
  }
}

/** Twice the side, by corner cutting (George Chaikin, "An algorithm for high-speed curve generation", 1974). */
export function* doubled(source: Float32Array): Generator<void, Float32Array> {
  const side = Math.sqrt(source.length);
  const target = new Float32Array(4 * source.length);
  yield* eachRow(2 * side, (_start, _end, row) => doubleRow(source, side, row, target));
  return target;
}

export function* halved(source: Float32Array): Generator<void, Float32Array> {
  const side = Math.sqrt(source.length);
  const target = new Float32Array(source.length / 4);
  yield* eachRow(side / 2, (start, end, row) => {
    for (let at = start, from = 2 * row * side; at < end; at++, from += 2)
      target[at] = (source[from] + source[from + 1] + source[from + side] + source[from + side + 1]) / 4;
  });
  return target;
}

/** The mean and the standard deviation, from a sample. */
export function spreadOf(field: Float32Array): { mean: number; deviation: number } {
  const stride = (field.length >> 13) * 2 + 1;
  let [sum, squares, count] = [0, 0, 0];
  for (let at = 0; at < field.length; at += stride, count++) {
    sum += field[at];
    squares += field[at] * field[at];
  }
  const mean = sum / count;
  return { mean, deviation: Math.sqrt(Math.max(squares / count - mean * mean, 1e-20)) };
}

export interface NoiseShape {
  /** Cells along a side in the first octave, and in the last. */
  readonly coarsest: number;
  readonly finest: number;
  /** Each octave's strength beside the one before. */
  readonly gain: number;
}

function addWhiteNoise(
  field: Float32Array,
  start: number,
  end: number,
  strength: number,
  random: Random,
): void {
  for (let at = start; at < end; at++) field[at] += (random() - 0.5) * strength;
}

/** Fractal noise of mean 0 and deviation 1. Each octave is added at its own size, so all of them cost little more than one. */
export function* createNoise(side: number, shape: NoiseShape, random: Random): Generator<void, Float32Array> {
  let field: Float32Array = new Float32Array(shape.coarsest * shape.coarsest);
  for (let cells = shape.coarsest, strength = 1; cells <= shape.finest; cells *= 2, strength *= shape.gain) {
    if (cells > shape.coarsest) field = yield* doubled(field);
    yield* eachRow(cells, (start, end) => addWhiteNoise(field, start, end, strength, random));
  }
  if (shape.finest < side) field = yield* doubled(field);
  const { mean, deviation } = spreadOf(field);
  yield* eachRow(Math.sqrt(field.length), (start, end) => {
    for (let at = start; at < end; at++) field[at] = (field[at] - mean) / deviation;
  });
  while (field.length < side * side) field = yield* doubled(field);
  return field;
}
