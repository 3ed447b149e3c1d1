/** Finds the ground that an edit has cut loose: the pieces that hang in the air, among those that have lost a neighbour. */
import { BRICK_COLUMNS, BRICK_SIDE, CARVE_SIGNS, EMPTY_BRICK, FILL_SIGNS } from "../../ground/brick.js";
import type { Ground } from "../../ground/ground.js";
import { NO_STACK, spanOf, type Stack } from "../../ground/stack.js";
import { Flood } from "./flood.js";
import { SIDES_X, SIDES_Z, type Columns } from "./runs.js";
import { SolidColumns } from "./solid-columns.js";

const mayHaveLost = /* @__PURE__ */ new Uint8Array(BRICK_COLUMNS);

/** Writes `mayHaveLost` for two states of a stack. */
function markLosses(was: Stack, is: Stack): void {
  mayHaveLost.fill(0);
  for (let column = 0; was.offsets !== is.offsets && column < BRICK_COLUMNS; column++)
    if ((is.offsets?.[column] ?? 0) < (was.offsets?.[column] ?? 0)) mayHaveLost[column] = 1;
  const { firstY, length } = spanOf(was, is);
  for (let y = firstY; y < firstY + length; y++) {
    const [old, now] = [was.brickAt(y) ?? EMPTY_BRICK, is.brickAt(y) ?? EMPTY_BRICK];
    for (let column = 0; old !== now && column < BRICK_COLUMNS; column++) {
      mayHaveLost[column] |=
        (old[FILL_SIGNS + column] & ~now[FILL_SIGNS + column]) |
        (now[CARVE_SIGNS + column] & ~old[CARVE_SIGNS + column]);
    }
  }
}

/** Plain heights have no overhang, so a large height brush needs no search. */
function isNearBricks(ground: Ground, x: number, z: number): boolean {
  const hasBricks = (x: number, z: number): boolean => ground.stackAt(x, z).bricks.length > 0;
  return hasBricks(x, z) || SIDES_X.some((dx, side) => hasBricks(x + dx, z + SIDES_Z[side]));
}

/** Floods from all that touches the samples which a column has lost. */
function floodAroundLosses(flood: Flood, before: Columns, after: Columns, x: number, z: number): void {
  const runs = after.runsAt(x, z);
  let hasOverhang = runs.length > 1;
  for (let side = 0; side < 4 && !hasOverhang; side++)
    hasOverhang = after.runsAt(x + SIDES_X[side], z + SIDES_Z[side]).length > 1;
  if (!hasOverhang) return;

  for (const old of before.runsAt(x, z)) {
    for (let above = 1; above <= runs.length; above++) {
      const foot = Math.max(old.foot, runs[above - 1].end);
      const end = Math.min(old.end, above < runs.length ? runs[above].foot : Infinity);
      if (foot >= end) continue;
      flood.from(x, z, foot - 1, end + 1);
      for (let side = 0; side < 4; side++) flood.from(x + SIDES_X[side], z + SIDES_Z[side], foot, end);
    }
  }
}

/** Its pieces are those of `after` that touch a sample which was solid in `before` and is no longer, and have `maxSamples` at most. */
export function findLoose(before: Ground, after: SolidColumns, maxSamples: number): Flood {
  const { ground } = after;
  const flood = new Flood(after, maxSamples);
  const earlier = new SolidColumns(before);
  for (const [ours, theirs] of ground.edits.differencesFrom(before.edits)) {
    const { x, z } = ours === NO_STACK ? theirs : ours;
    if (!isNearBricks(ground, x, z)) continue;
    markLosses(before.stackAt(x, z), ground.stackAt(x, z));
    for (let column = 0; column < BRICK_COLUMNS; column++) {
      if (mayHaveLost[column])
        floodAroundLosses(
          flood,
          earlier,
          after,
          x * BRICK_SIDE + (column & 7),
          z * BRICK_SIDE + (column >> 3),
        );
    }
  }
  return flood;
}
