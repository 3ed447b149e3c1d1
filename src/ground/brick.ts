/**
 * A brick holds 8³ samples of two distance fields, `fill` and `carve`, and of a material. A sample is solid where it lies
 * under the height surface or inside `fill`, and not inside `carve`. Once sealed, a brick never changes.
 */

/** Samples along a brick's side. */
export const BRICK_SIDE = 8;
export const BRICK_COLUMNS = BRICK_SIDE * BRICK_SIDE;
export const BRICK_SAMPLES = BRICK_COLUMNS * BRICK_SIDE;

/** Where each plane starts. A material is its index plus one; 0 leaves it to the rules. */
export const FILL = 0;
export const CARVE = BRICK_SAMPLES;
export const MATERIAL = 2 * BRICK_SAMPLES;
/** Sealing adds a byte per column and field, with a bit for each sample that lies inside. */
export const FILL_SIGNS = 3 * BRICK_SAMPLES;
export const CARVE_SIGNS = FILL_SIGNS + BRICK_COLUMNS;
/** It also adds a bit for each material that a sample has been given. */
const GIVEN = CARVE_SIGNS + BRICK_COLUMNS;
export const BRICK_BYTES = GIVEN + 4;

/** A stored `q` means a distance of `q + ½` of these steps, so none is zero. */
export const STEPS_PER_CELL = 64;
/** Two cells or more outside: no effect. */
export const OUTSIDE = 127;
export const INSIDE = -128;
export const BAND_CELLS = 2;

/** Lattice planes lie this far above multiples of the cell size, so that no height lies on one. */
export const PLANE_LIFT = 1 / 2048;

export type Brick = Int8Array;

export const EMPTY_BRICK: Brick = /* @__PURE__ */ new Int8Array(BRICK_BYTES).fill(OUTSIDE, FILL, MATERIAL);

/** Takes lattice coordinates. */
export function columnIndex(x: number, z: number): number {
  return ((z & 7) << 3) | (x & 7);
}

export function sampleIndexInBrick(x: number, y: number, z: number): number {
  return ((z & 7) << 6) | ((x & 7) << 3) | (y & 7);
}

export function toSteps(cells: number): number {
  const steps = Math.floor(cells * STEPS_PER_CELL);
  return steps > OUTSIDE ? OUTSIDE : steps < INSIDE ? INSIDE : steps;
}

export function toCells(steps: number): number {
  return (steps + 0.5) / STEPS_PER_CELL;
}

/** `steps` is the distance to what is dug. Nothing is kept of what lay deep inside it. */
export function carveSample(brick: Brick, at: number, steps: number): void {
  if (steps >= brick[CARVE + at]) return;
  brick[CARVE + at] = steps;
  if (steps < 0) brick[MATERIAL + at] = 0;
  if (steps === INSIDE) brick[FILL + at] = OUTSIDE;
}

/** `steps` is the distance to what is filled. */
export function fillSample(brick: Brick, at: number, steps: number): void {
  if (steps < brick[FILL + at]) brick[FILL + at] = steps;
  if (~steps > brick[CARVE + at]) brick[CARVE + at] = ~steps;
}

/** `steps` is the distance to what is taken away, and below zero. */
export function unfillSample(brick: Brick, at: number, steps: number): void {
  if (~steps > brick[FILL + at]) brick[FILL + at] = ~steps;
  brick[MATERIAL + at] = 0;
}

/** The three planes, four samples at a time. */
export function wordsOf(brick: Brick): Int32Array {
  return new Int32Array(brick.buffer, brick.byteOffset, FILL_SIGNS / 4);
}

/** A brick to work in, whose planes can also be read four samples at a time. */
export class ScratchBrick {
  readonly bytes: Brick = new Int8Array(BRICK_BYTES);
  readonly words = wordsOf(this.bytes);

  /** Copying a brick takes less time than making a view of it. Returns `words`. */
  load(brick: Brick): Int32Array {
    this.bytes.set(brick);
    return this.words;
  }
}

const ours = /* @__PURE__ */ new ScratchBrick();
const theirs = /* @__PURE__ */ new ScratchBrick();

export function isSameBrick(a: Brick, b: Brick): boolean {
  if (a === b) return true;
  const left = ours.load(a);
  const right = theirs.load(b);
  for (let index = 0; index < left.length; index++) if (left[index] !== right[index]) return false;
  return true;
}

/** Gathers the sign bits of four bytes. */
function signsOf(word: number): number {
  return (Math.imul((word >>> 7) & 0x01010101, 0x01020408) >>> 24) & 15;
}

export function holdsMaterial(brick: Brick, material: number): boolean {
  return ((brick[GIVEN + (material >> 3)] >> (material & 7)) & 1) === 1;
}

function noteMaterials(brick: Brick, words: Int32Array): void {
  let bits = 0;
  for (let index = MATERIAL / 4, previous = 0; index < words.length; index++) {
    if (words[index] === previous) continue;
    previous = words[index];
    for (let rest = previous; rest !== 0; rest >>>= 8) if (rest & 0xff) bits |= 1 << (rest - 1);
  }
  for (let byte = 0; byte < 4; byte++) brick[GIVEN + byte] = bits >> (8 * byte);
}

const uniformBricks = /* @__PURE__ */ new Map<number, Brick>();

/** Writes the sign bytes. Bricks that are the same throughout are shared, so the inside of a large edit costs nothing. */
export function seal(brick: Brick): Brick {
  const words = ours.load(brick);
  for (let column = 0; column < 2 * BRICK_COLUMNS; column++) {
    brick[FILL_SIGNS + column] = signsOf(words[2 * column]) | (signsOf(words[2 * column + 1]) << 4);
  }
  noteMaterials(brick, words);
  let key = 0;
  for (let plane = FILL; plane <= MATERIAL; plane += BRICK_SAMPLES) {
    const value = brick[plane] & 0xff;
    const word = Math.imul(value, 0x01010101);
    for (let index = plane / 4; index < (plane + BRICK_SAMPLES) / 4; index++)
      if (words[index] !== word) return brick;
    key = (key << 8) | value;
  }
  if (key === ((OUTSIDE << 16) | (OUTSIDE << 8))) return EMPTY_BRICK;
  const isSaturated = (steps: number): boolean => steps === OUTSIDE || steps === INSIDE;
  if (!isSaturated(brick[FILL]) || !isSaturated(brick[CARVE])) return brick;
  if (!uniformBricks.has(key)) uniformBricks.set(key, brick.slice());
  return uniformBricks.get(key) ?? brick;
}
