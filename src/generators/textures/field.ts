/** Square fields of numbers that wrap around at their edges. Their sides are powers of two. */

/** Texels between pauses, in a pass of a few operations each. */
const TEXELS_PER_STEP = 8192;

/** White noise: a whole number from -128 to 127 for each index. */
export function grainAt(index: number): number {
  const mixed = Math.imul(index, 0x9e3779b1);
  return Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >> 24;
}

/** Xorshift (George Marsaglia, "Xorshift RNGs", 2003). */
export class Dice {
  readonly #state = new Int32Array(1);

  constructor(seed: number) {
    this.#state[0] = Math.imul(seed, 0x9e3779b1) | 1;
  }

  /** From 0 up to 1. */
  roll(): number {
    let bits = this.#state[0];
    bits ^= bits << 13;
    bits ^= bits >>> 17;
    this.#state[0] = bits ^= bits << 5;
    return (bits >>> 8) / 0x1000000;
  }

  between(least: number, most: number): number {
    return least + (most - least) * this.roll();
  }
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

function sideOf(field: Float32Array): number {
  return Math.sqrt(field.length) | 0;
}

function doubleRow(source: Float32Array, side: number, row: number, target: Float32Array): void {
  const last = side - 1;
  const below = (((row >> 1) - 1) & last) * side;
  const middle = (row >> 1) * side;
  const above = (((row >> 1) + 1) & last) * side;
  const ofBelow = row & 1 ? 0 : 0.125;
  const ofAbove = row & 1 ? 0.5 : 0.125;
  const ofMiddle = 1 - ofBelow - ofAbove;
  let before = 0.5;
  let here = 0.5;
  for (let column = -1, at = 2 * row * side; column <= side; column++) {
    const from = column & last;
    const after =
      ofBelow * source[below + from] + ofMiddle * source[middle + from] + ofAbove * source[above + from];
    if (column > 0) {
      target[at++] = 0.75 * here + 0.125 * (before + after);
      target[at++] = 0.5 * (here + after);
    }
    before = here;
    here = after;
  }
}

/** Grows a field to a side by cubic B-spline subdivision, which shows no trace of the lattice. Texel 0 stays where it is. */
export function* smoothedTo(field: Float32Array, wanted: number): Generator<void, Float32Array> {
  for (let side = sideOf(field); side < wanted; side *= 2) {
    const source = field;
    const target = (field = new Float32Array(4 * source.length));
    yield* eachRow(2 * side, (_start, _end, row) => doubleRow(source, side, row, target));
  }
  return field;
}

function halveRow(source: Float32Array, side: number, row: number, target: Float32Array): void {
  for (let at = row * (side >> 1), from = 2 * row * side; from < (2 * row + 1) * side; at++, from += 2)
    target[at] = (source[from] + source[from + 1] + source[from + side] + source[from + side + 1]) / 4;
}

export function* shrunkTo(field: Float32Array, wanted: number): Generator<void, Float32Array> {
  for (let side = sideOf(field); side > wanted; side >>= 1) {
    const source = field;
    const target = (field = new Float32Array(source.length >> 2));
    yield* eachRow(side >> 1, (_start, _end, row) => halveRow(source, side, row, target));
  }
  return field;
}

/** The mean and the standard deviation, from a sample. */
export function spreadOf(field: Float32Array): { mean: number; deviation: number } {
  const stride = (field.length >> 15) * 2 + 1;
  let sum = 0;
  let squares = 0;
  for (let at = 0; at < field.length; at += stride) {
    sum += field[at];
    squares += field[at] * field[at];
  }
  const count = Math.ceil(field.length / stride);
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

function addGrain(field: Float32Array, start: number, end: number, strength: number, shift: number): void {
  for (let at = start; at < end; at++) field[at] += grainAt(at + shift) * strength;
}

function rescale(field: Float32Array, start: number, end: number, mean: number, scale: number): void {
  for (let at = start; at < end; at++) field[at] = (field[at] - mean) * scale;
}

/** Fractal noise of mean 0 and deviation about 1. Each octave is added at its own size, so all cost little more than the last. */
export function* createNoise(side: number, shape: NoiseShape, dice: Dice): Generator<void, Float32Array> {
  let field: Float32Array = new Float32Array(shape.coarsest * shape.coarsest);
  for (
    let cells = shape.coarsest, strength = 0.01;
    cells <= shape.finest;
    cells *= 2, strength *= shape.gain
  ) {
    const shift = (dice.roll() * 0x1000000) | 0;
    field = yield* smoothedTo(field, cells);
    yield* eachRow(cells, (start, end) => addGrain(field, start, end, strength, shift));
  }
  const { mean, deviation } = spreadOf(field);
  yield* eachRow(shape.finest, (start, end) => rescale(field, start, end, mean, 1.2 / deviation));
  return yield* smoothedTo(field, side);
}
