/** What becomes of smoke when its ground is edited, or water rises. It stays where there is still air, and the rest is pushed to the air around. */
import { BRICK_SAMPLES } from "../../ground/brick.js";
import type { Ground } from "../../ground/ground.js";
import {
  byPlace,
  isAtSide,
  keyOf,
  Marks,
  MAX_AMOUNT,
  SIDES,
  stepFrom,
  type Sample,
  type SmokeBrick,
} from "./brick.js";
import { isByFlow, kindsOf } from "./flooding.js";
import type { SmokeGrid } from "./grid.js";
import { ROCK, surveyBrick } from "./survey.js";

const SAMPLES_PER_SLICE = 256;
/** Smoke whose pocket of air is flooded looks through so many samples for other air. */
const BUBBLE_SAMPLES = 4096;

/** The kinds that bricks are about to get. */
type Changes = Map<SmokeBrick, Uint8Array>;

/** Whether a brick's survey and the water give it other kinds than it has now. Returns those. */
export function newKindsOf(grid: SmokeGrid, brick: SmokeBrick): Uint8Array | undefined {
  const now = kindsOf(grid.water(), brick, brick.survey);
  for (let at = 0; at < BRICK_SAMPLES; at++) if (now[at] !== brick.kinds[at]) return now;
  return undefined;
}

function resurvey(grid: SmokeGrid, ground: Ground, brick: SmokeBrick): Uint8Array | undefined {
  brick.survey = surveyBrick(ground, brick.x, brick.y, brick.z);
  return newKindsOf(grid, brick);
}

/** In equal parts, as far as whole units allow. */
function* share(grid: SmokeGrid, takers: readonly Sample[], amount: number): Generator<void> {
  let left = amount;
  for (const [index, { brick, at }] of takers.entries()) {
    const part = Math.floor(left / (takers.length - index));
    brick.amounts[at] = Math.min(brick.amounts[at] + part, MAX_AMOUNT);
    left -= part;
    grid.disturb(brick);
    if ((index + 1) % SAMPLES_PER_SLICE === 0) yield;
  }
}

/** The sample on one side of another. A brick that is made for it joins the changes. */
function sampleBeside(
  grid: SmokeGrid,
  ground: Ground,
  changes: Changes,
  { brick, at }: Sample,
  side: number,
): Sample | undefined {
  const { size } = grid.all;
  const other = isAtSide(at, side) ? grid.ensureBeside(brick, side) : brick;
  if (other && grid.all.size > size) changes.set(other, resurvey(grid, ground, other) ?? other.kinds);
  return other && { brick: other, at: stepFrom(at, side) };
}

/** The nearest air that bubbles can reach from a sample under water. */
function* bubble(
  grid: SmokeGrid,
  ground: Ground,
  changes: Changes,
  first: Sample,
): Generator<void, Sample[]> {
  const [queue, marks] = [[first], new Marks()];
  marks.add(first.brick, first.at);
  for (let index = 0; index < Math.min(queue.length, BUBBLE_SAMPLES); index++) {
    const [{ brick, at }, { size }] = [queue[index], grid.all];
    if (brick.survey.dry[at] === ROCK) continue;
    if ((changes.get(brick) ?? brick.kinds)[at] !== ROCK) return [queue[index]];
    for (let side = 0; side < SIDES.length; side++) {
      const next = sampleBeside(grid, ground, changes, queue[index], side);
      if (next && marks.add(next.brick, next.at)) queue.push(next);
    }
    if (grid.all.size > size || (index + 1) % SAMPLES_PER_SLICE === 0) yield;
  }
  return [];
}

/**
 * Gathers the buried smoke that is joined to one sample, and gives it to the nearest air that is left. It follows the ways that the
 * old ground had, so no smoke crosses rock. Smoke that has no air left is gone, unless it can bubble out of water.
 */
function* displace(grid: SmokeGrid, ground: Ground, changes: Changes, first: Sample): Generator<void> {
  const [queue, takers, marks] = [[first], [] as Sample[], new Marks()];
  marks.add(first.brick, first.at);
  let amount = 0;
  for (const [index, sample] of queue.entries()) {
    const [{ brick, at }, { size }] = [sample, grid.all];
    if ((index + 1) % SAMPLES_PER_SLICE === 0) yield;
    if (brick.amounts[at] === 0 && takers.length > 0) continue;
    amount += brick.amounts[at];
    brick.amounts[at] = 0;
    for (let side = 0; side < SIDES.length; side++) {
      const next = sampleBeside(grid, ground, changes, sample, side);
      if (!next || next.brick.kinds[next.at] === ROCK || !marks.add(next.brick, next.at)) continue;
      const isBuried = changes.get(next.brick)?.[next.at] === ROCK;
      (isBuried ? queue : takers).push(next);
    }
    if (grid.all.size > size) yield;
  }
  yield* share(grid, takers.length > 0 ? takers : yield* bubble(grid, ground, changes, first), amount);
}

/** Those whose water may have moved since the last look. */
function bricksByFlow(grid: SmokeGrid): SmokeBrick[] {
  const [water, wasByFlow] = [grid.water(), grid.isByFlow];
  grid.isByFlow = Boolean(water?.awake.size);
  if (!wasByFlow && !grid.isByFlow) return [];
  return [...grid.all.values()].filter((brick) => {
    const was = brick.isByFlow;
    return (brick.isByFlow = isByFlow(water, brick)) || was;
  });
}

/** Brings all bricks up to that ground and to the water, and wakes those that change. */
export function* look(grid: SmokeGrid, ground: Ground): Generator<void> {
  const { unseen, ground: before } = grid;
  if (before && before.edits !== ground.edits) {
    const stacks = new Set(ground.edits.changesFrom(before.edits).map(({ x, z }) => keyOf(x, z)));
    for (const brick of grid.all.values()) if (stacks.has(brick.stackKey)) unseen.add(brick);
  }
  const changes: Changes = new Map();
  for (const brick of [...new Set([...unseen, ...bricksByFlow(grid)])].sort(byPlace)) {
    const kinds = unseen.has(brick) ? resurvey(grid, ground, brick) : newKindsOf(grid, brick);
    if (kinds) changes.set(brick, kinds);
    yield;
  }
  for (const [brick, kinds] of changes) {
    for (let at = 0; at < BRICK_SAMPLES; at++)
      if (kinds[at] === ROCK && brick.amounts[at] > 0) yield* displace(grid, ground, changes, { brick, at });
    yield;
  }
  for (const [brick, kinds] of changes) {
    brick.kinds = kinds;
    grid.disturb(brick);
  }
  unseen.clear();
  grid.ground = ground;
}
