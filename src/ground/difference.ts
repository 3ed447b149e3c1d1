/** Where two states of the ground differ. Each place is read from the stacks' contents, so a loaded save compares too. */
import { joinBoxes, type Box } from "../base/geometry.js";
import { lowestBit } from "../kernels/lattice.js";
import {
  BRICK_COLUMNS,
  BRICK_SAMPLES,
  BRICK_SIDE,
  EMPTY_BRICK,
  MATERIAL,
  ScratchBrick,
  CARVE,
  type Brick,
} from "./brick.js";
import type { GridRange } from "./edit-tree.js";
import type { Ground } from "./ground.js";
import { NO_STACK, spanOf, type Stack } from "./stack.js";

/** The columns of one stack that differ, in lattice coordinates. */
export interface Difference extends GridRange {
  /** The samples that differ. `minY` is above `maxY` where no brick does. */
  readonly minY: number;
  readonly maxY: number;
  readonly isSculpted: boolean;
  /** The paint on the height surface differs. */
  readonly isCovered: boolean;
  /** A sample's material does. */
  readonly isPainted: boolean;
}

const ourBrick = /* @__PURE__ */ new ScratchBrick();
const theirBrick = /* @__PURE__ */ new ScratchBrick();

/** From the lowest up, bits for where two bricks differ: 8 for x, 8 for z, 2 for the lower and the upper half, and 1 for a material. */
export function compareBricks(ours: Brick, theirs: Brick): number {
  const left = ourBrick.load(ours);
  const right = theirBrick.load(theirs);
  let found = 0;
  for (let at = 0; at < BRICK_SAMPLES / 4; at++) {
    const fields = (left[at] ^ right[at]) | (left[CARVE / 4 + at] ^ right[CARVE / 4 + at]);
    const materials = left[MATERIAL / 4 + at] ^ right[MATERIAL / 4 + at];
    if ((fields | materials) === 0) continue;
    found |= (1 << ((at >> 1) & 7)) | (0x100 << (at >> 4)) | (0x10000 << (at & 1)) | (materials && 0x40000);
  }
  return found;
}

/** `ground` is any state of the world that the two stacks are from. */
export function compareStacks(ground: Ground, ours: Stack, theirs: Stack): Difference | undefined {
  const { x, z } = ours === NO_STACK ? theirs : ours;
  // A bit for each x, and for each z, at which something differs.
  let [xs, zs, minY, maxY] = [0, 0, Infinity, -Infinity];
  const differs = (a: ArrayLike<number> | undefined, b: ArrayLike<number> | undefined): boolean => {
    let isDifferent = false;
    for (let column = 0; a !== b && column < BRICK_COLUMNS; column++) {
      if ((a?.[column] ?? 0) === (b?.[column] ?? 0)) continue;
      xs |= 1 << (column & 7);
      zs |= 1 << (column >> 3);
      isDifferent = true;
    }
    return isDifferent;
  };
  const isSculpted = differs(ours.offsets, theirs.offsets);
  const isCovered = differs(ours.cover, theirs.cover);
  let isPainted = false;

  const { firstY, length } = spanOf(ours, theirs);
  for (let y = firstY; y < firstY + length; y++) {
    const [a, b] = [ours.brickAt(y), theirs.brickAt(y)];
    if (a === b) continue;
    const generated = (a && b) ?? ground.generated.stackAt(x, z).brickAt(y) ?? EMPTY_BRICK;
    const found = compareBricks(a ?? generated, b ?? generated);
    const halves = (found >> 16) & 3;
    xs |= found & 0xff;
    zs |= (found >> 8) & 0xff;
    isPainted ||= found >> 18 !== 0;
    if (halves === 0) continue;
    minY = Math.min(minY, y * BRICK_SIDE + (halves & 1 ? 0 : 4));
    maxY = y * BRICK_SIDE + (halves & 2 ? 7 : 3);
  }
  if (xs === 0) return undefined;

  const highestBit = (bits: number): number => 31 - Math.clz32(bits);
  return {
    minX: x * BRICK_SIDE + lowestBit(xs),
    minZ: z * BRICK_SIDE + lowestBit(zs),
    maxX: x * BRICK_SIDE + highestBit(xs),
    maxZ: z * BRICK_SIDE + highestBit(zs),
    minY,
    maxY,
    isSculpted,
    isCovered,
    isPainted,
  };
}

const STACKS_PER_STEP = 32;

/** `within` counts stacks. */
export function* findDifferences(
  a: Ground,
  b: Ground,
  within?: GridRange,
): Generator<undefined, Difference[]> {
  const differences: Difference[] = [];
  let compared = 0;
  for (const [ours, theirs] of a.edits.differencesFrom(b.edits, within)) {
    const difference = compareStacks(a, ours, theirs);
    if (difference) differences.push(difference);
    if (++compared % STACKS_PER_STEP === 0) yield;
  }
  return differences;
}

/** Joins differences into one box of samples for each square of `side` columns, after widening them by `before`. */
export function groupDifferences(differences: readonly Difference[], side: number, before: number): Box[] {
  const boxes = new Map<string, Box>();
  for (const { minX, minY, minZ, maxX, maxY, maxZ } of differences) {
    for (let z = Math.floor((minZ - before) / side) * side; z <= maxZ; z += side) {
      for (let x = Math.floor((minX - before) / side) * side; x <= maxX; x += side) {
        const box = {
          min: { x: Math.max(minX - before, x), y: minY - before, z: Math.max(minZ - before, z) },
          max: { x: Math.min(maxX, x + side - 1), y: maxY, z: Math.min(maxZ, z + side - 1) },
        };
        const key = `${x} ${z}`;
        boxes.set(key, joinBoxes(box, boxes.get(key) ?? box));
      }
    }
  }
  return [...boxes.values()];
}
