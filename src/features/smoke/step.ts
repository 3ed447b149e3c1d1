/** One step of all smoke that is awake, in slices. */
import type { Ground } from "../../ground/ground.js";
import { air } from "./airing.js";
import { SIDES, STEPS_PER_SECOND, type SmokeBrick } from "./brick.js";
import { lift, pass, push, ratesFor } from "./flow.js";
import { MAX_BRICKS, type SmokeGrid } from "./grid.js";
import { look } from "./reshape.js";
import { isCalm, sleep } from "./sleep.js";

const BRICKS_PER_SLICE = 16;

function* eachOf(
  bricks: readonly SmokeBrick[],
  work: (brick: SmokeBrick, index: number) => void,
): Generator<void> {
  for (let index = 0; index < bricks.length; index++) {
    work(bricks[index], index);
    if ((index + 1) % BRICKS_PER_SLICE === 0) yield;
  }
}

/** Gives a brick to each side that smoke has reached. One of solid rock is kept too, so that a dig there wakes the smoke. */
function* spread(grid: SmokeGrid): Generator<void> {
  let count = 0;
  for (const brick of grid.listAwake()) {
    for (let side = 0; side < SIDES.length && grid.all.size < MAX_BRICKS; side++) {
      if (brick.neighbours[side] || !brick.hasSmokeAt(side)) continue;
      grid.ensureBeside(brick, side);
      yield;
    }
    if (++count % (8 * BRICKS_PER_SLICE) === 0) yield;
  }
}

/** It first looks at the ground. The last step of each second also airs the caves, and lets calm smoke sleep. */
export function* step(grid: SmokeGrid, ground: Ground): Generator<void> {
  yield* look(grid, ground);
  if (grid.awake.length === 0) return;
  yield* spread(grid);
  const [bricks, rates] = [grid.listAwake(), ratesFor(ground.cellSize)];
  const endsSecond = ++grid.steps === STEPS_PER_SECOND;
  const before: Int32Array[] = [];
  yield* eachOf(bricks, (brick) => {
    if (endsSecond) before.push(brick.amounts.slice());
    push(brick, rates);
  });
  yield* eachOf(bricks, pass);
  yield* eachOf(bricks, (brick) => lift(brick, rates));
  if (endsSecond) {
    const restless = new Set<SmokeBrick>();
    yield* eachOf(bricks, (brick, index) => isCalm(brick, before[index]) || restless.add(brick));
    yield* air(bricks, restless);
    yield* sleep(grid, restless);
    grid.steps = 0;
  }
  yield* eachOf(bricks, grid.onChange);
  if (grid.all.size === 0) grid.ground = undefined;
}
