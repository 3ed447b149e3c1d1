/**
 * Finds the ground that an edit has cut loose. It is a flood fill over upright runs of samples, from those that have lost a
 * neighbour. Most searches end at once, at a run that goes all the way down.
 */
import { BRICK_COLUMNS, BRICK_SIDE, CARVE_SIGNS, EMPTY_BRICK, FILL_SIGNS } from "../../ground/brick.js";
import type { Ground } from "../../ground/ground.js";
import { NO_STACK, spanOf, type Stack } from "../../ground/stack.js";
import { SolidColumns, type Run } from "./solid-columns.js";

const SIDES_X = [-1, 1, 0, 0];
const SIDES_Z = [0, 0, -1, 1];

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

class Search {
  readonly pieces: Run[][] = [];
  readonly #before: SolidColumns;
  readonly #after: SolidColumns;
  readonly #maxSamples: number;
  /** For each run that a flood has reached, the run that it started from. */
  readonly #reachedFrom = new Map<Run, Run>();

  constructor(before: Ground, after: Ground, maxSamples: number) {
    this.#before = new SolidColumns(before);
    this.#after = new SolidColumns(after);
    this.#maxSamples = maxSamples;
  }

  /** Floods from all that touches the samples which a column has lost. */
  aroundLossesIn(x: number, z: number): void {
    const runs = this.#after.runsAt(x, z);
    let hasOverhang = runs.length > 1;
    for (let side = 0; side < 4 && !hasOverhang; side++)
      hasOverhang = this.#after.runsAt(x + SIDES_X[side], z + SIDES_Z[side]).length > 1;
    if (!hasOverhang) return;

    for (const old of this.#before.runsAt(x, z)) {
      for (let above = 1; above <= runs.length; above++) {
        const foot = Math.max(old.foot, runs[above - 1].end);
        const end = Math.min(old.end, above < runs.length ? runs[above].foot : Infinity);
        if (foot >= end) continue;
        this.#floodFrom(runs, foot - 1, end + 1);
        for (let side = 0; side < 4; side++)
          this.#floodFrom(this.#after.runsAt(x + SIDES_X[side], z + SIDES_Z[side]), foot, end);
      }
    }
  }

  #floodFrom(runs: readonly Run[], foot: number, end: number): void {
    for (let index = 1; index < runs.length; index++) {
      const run = runs[index];
      if (run.foot >= end || run.end <= foot || this.#reachedFrom.has(run)) continue;
      const piece = this.#flood(run);
      if (piece) this.pieces.push(piece);
    }
  }

  /** All that is joined to a run, unless that is too much. An earlier flood that it meets must have stopped for being too much. */
  #flood(first: Run): Run[] | undefined {
    const piece = [first];
    let samples = 0;
    this.#reachedFrom.set(first, first);
    for (const { x, z, foot, end } of piece) {
      if ((samples += end - foot) > this.#maxSamples) return undefined;
      for (let side = 0; side < 4; side++) {
        for (const next of this.#after.runsAt(x + SIDES_X[side], z + SIDES_Z[side])) {
          if (next.foot >= end || next.end <= foot) continue;
          if (next.foot === -Infinity) return undefined;
          const reachedFrom = this.#reachedFrom.get(next);
          if (reachedFrom === first) continue;
          if (reachedFrom) return undefined;
          this.#reachedFrom.set(next, first);
          piece.push(next);
        }
      }
    }
    return piece;
  }
}

/** The pieces of `after` that touch a sample which was solid in `before` and is no longer, and that have `maxSamples` at most. */
export function findLoose(before: Ground, after: Ground, maxSamples: number): Run[][] {
  const search = new Search(before, after, maxSamples);
  for (const [ours, theirs] of after.edits.differencesFrom(before.edits)) {
    const { x, z } = ours === NO_STACK ? theirs : ours;
    if (!isNearBricks(after, x, z)) continue;
    markLosses(before.stackAt(x, z), after.stackAt(x, z));
    for (let column = 0; column < BRICK_COLUMNS; column++) {
      if (mayHaveLost[column])
        search.aroundLossesIn(x * BRICK_SIDE + (column & 7), z * BRICK_SIDE + (column >> 3));
    }
  }
  return search.pieces;
}
