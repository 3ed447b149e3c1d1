/** The smoke in 8³ samples of the lattice. They are laid out as the ground's bricks are, and each holds a whole number of units. */
import { BRICK_SAMPLES, BRICK_SIDE } from "../../ground/brick.js";
import type { Survey } from "./survey.js";

export const STEPS_PER_SECOND = 15;
/** The units in a sample of the thickest smoke. A fill can squeeze more into one. */
export const FULL = 65536;
export const MAX_AMOUNT = 1 << 28;

/** The step to the brick on each side. `side ^ 1` is the opposite side. */
export const SIDES = [
  [1, 0, 0],
  [-1, 0, 0],
  [0, 1, 0],
  [0, -1, 0],
  [0, 0, 1],
  [0, 0, -1],
] as const;
export const [EAST, UP, NORTH] = [0, 2, 4];
/** From a sample's index to that of the next on each side, within one brick. */
export const STRIDES = [8, -8, 1, -1, 64, -64] as const;
export const LAST = BRICK_SIDE - 1;

/** Whether a sample lies in a brick's outermost layer on that side. */
export function isAtSide(at: number, side: number): boolean {
  const mask = LAST * STRIDES[side & ~1];
  return (at & mask) === (side & 1 ? 0 : mask);
}

/** The index of the next sample on that side, in whichever brick it lies. */
export function stepFrom(at: number, side: number): number {
  return at + (isAtSide(at, side) ? -LAST : 1) * STRIDES[side];
}

/** The indices in each of those layers. */
const LAYERS = /* @__PURE__ */ SIDES.map((_, side) =>
  Uint16Array.from({ length: BRICK_SAMPLES }, (_, at) => at).filter((at) => isAtSide(at, side)),
);

/** Takes coordinates that count bricks. */
export function keyOf(...place: number[]): string {
  return place.join(" ");
}

export class SmokeBrick {
  /** These count bricks from the origin. */
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly key: string;
  readonly stackKey: string;
  /** As the ground and the water were at the last look. A change replaces the array. */
  kinds: Uint8Array;
  /** Of the ground at the last look. */
  survey: Survey;
  /** Whether the water around it was awake at the last look. */
  isByFlow = false;
  readonly amounts = new Int32Array(BRICK_SAMPLES);
  /** What went from each sample to the next in the last step: to the east, and to the north. */
  readonly flows = [new Int32Array(BRICK_SAMPLES), new Int32Array(BRICK_SAMPLES)] as const;
  readonly neighbours: (SmokeBrick | undefined)[] = SIDES.map(() => undefined);
  isAwake = false;
  /** Seconds that it has been awake since it was last disturbed. */
  age = 0;
  /** It is true of every brick with smoke, and only saves work: no result depends on it. */
  mayHaveSmoke = false;

  constructor(x: number, y: number, z: number, kinds: Uint8Array, survey: Survey) {
    this.x = x;
    this.y = y;
    this.z = z;
    this.key = keyOf(x, y, z);
    this.stackKey = keyOf(x, z);
    this.kinds = kinds;
    this.survey = survey;
  }

  hasSmokeAt(side: number): boolean {
    const { amounts } = this;
    const layer = LAYERS[side];
    if (!this.mayHaveSmoke) return false;
    for (let index = 0; index < layer.length; index++) if (amounts[layer[index]] > 0) return true;
    return false;
  }
}

/** One sample. */
export interface Sample {
  readonly brick: SmokeBrick;
  readonly at: number;
}

/** From the top down. Wherever order counts, it is this one, which does not depend on how the bricks came to be. */
export function byPlace(a: SmokeBrick, b: SmokeBrick): number {
  return b.y - a.y || a.z - b.z || a.x - b.x;
}

/** A set of samples. */
export class Marks {
  readonly #marks = new Map<SmokeBrick, Uint8Array>();

  of(brick: SmokeBrick): Uint8Array {
    let marks = this.#marks.get(brick);
    if (!marks) this.#marks.set(brick, (marks = new Uint8Array(BRICK_SAMPLES)));
    return marks;
  }

  /** Returns whether it is new. */
  add(brick: SmokeBrick, at: number): boolean {
    const marks = this.of(brick);
    if (marks[at]) return false;
    marks[at] = 1;
    return true;
  }
}
