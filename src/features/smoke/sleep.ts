/** Smoke that has stopped changing sleeps, and bricks that no smoke needs are dropped. */
import { BRICK_SAMPLES } from "../../ground/brick.js";
import type { SmokeBrick } from "./brick.js";
import type { SmokeGrid } from "./grid.js";
import { CAVE, CEILING } from "./survey.js";

/** A brick is calm if no sample changes by more units in a step. */
const CALM = 3;
/** Rounding can keep a few units moving for ever, so that grows by one unit in this many seconds. */
const PATIENCE = 20;
const BRICKS_PER_SLICE = 32;

/** `before` holds its amounts one step ago. */
export function isCalm({ amounts, age }: SmokeBrick, before: Int32Array): boolean {
  const most = CALM + Math.floor(age / PATIENCE);
  for (let at = 0; at < BRICK_SAMPLES; at++) if (Math.abs(amounts[at] - before[at]) > most) return false;
  return true;
}

function isNeeded({ amounts, mayHaveSmoke, neighbours }: SmokeBrick): boolean {
  if (mayHaveSmoke) for (let at = 0; at < BRICK_SAMPLES; at++) if (amounts[at] > 0) return true;
  return neighbours.some((other, side) => other?.hasSmokeAt(side ^ 1));
}

function hasRoof(brick: SmokeBrick | undefined): boolean {
  return brick !== undefined && (brick.kinds.includes(CEILING) || brick.kinds.includes(CAVE));
}

/** The draught may come through it, so it stays for as long as it is awake. */
function isPassage(brick: SmokeBrick): boolean {
  return hasRoof(brick) || brick.neighbours.some(hasRoof);
}

/** Ends a second. All that no restless brick is joined to falls asleep. */
export function* sleep(grid: SmokeGrid, restless: Set<SmokeBrick>): Generator<void> {
  let count = 0;
  for (const brick of grid.awake) {
    if (!isNeeded(brick) && !isPassage(brick)) {
      grid.remove(brick);
      restless.delete(brick);
    }
    if (++count % BRICKS_PER_SLICE === 0) yield;
  }
  for (const brick of restless) {
    for (const other of brick.neighbours) if (other) restless.add(other);
    if (++count % (8 * BRICKS_PER_SLICE) === 0) yield;
  }
  for (const brick of grid.awake) {
    brick.isAwake = restless.has(brick);
    brick.age = brick.isAwake ? brick.age + 1 : 0;
    if (!brick.isAwake) {
      for (const flows of brick.flows) flows.fill(0);
      if (grid.all.has(brick.key) && !isNeeded(brick)) grid.remove(brick);
    }
    if (++count % BRICKS_PER_SLICE === 0) yield;
  }
  grid.awake = grid.awake.filter(({ isAwake }) => isAwake);
}
