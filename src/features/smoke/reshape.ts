/** What becomes of smoke when its ground is edited. It stays where there is still air, and the rest is pushed to the air around. */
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
import type { SmokeGrid } from "./grid.js";
import { ROCK, surveyBrick } from "./survey.js";

const SAMPLES_PER_SLICE = 256;

/** The kinds that bricks are about to get. */
type Changes = Map<SmokeBrick, Uint8Array>;

/** Whether the ground has other kinds for a brick than it has now. Returns those. */
export function resurvey(ground: Ground, { x, y, z, kinds }: SmokeBrick): Uint8Array | undefined {
  const now = surveyBrick(ground, x, y, z);
  for (let at = 0; at < BRICK_SAMPLES; at++) if (now[at] !== kinds[at]) return now;
  return undefined;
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

/**
 * Gathers the buried smoke that is joined to one sample, and gives it to the nearest air that is left. It follows the ways that the
 * old ground had, so no smoke crosses rock. Smoke that has no air left at all is gone.
 */
function* displace(grid: SmokeGrid, ground: Ground, changes: Changes, first: Sample): Generator<void> {
  const [queue, takers, marks] = [[first], [] as Sample[], new Marks()];
  marks.add(first.brick, first.at);
  let amount = 0;
  for (const [index, { brick, at }] of queue.entries()) {
    if ((index + 1) % SAMPLES_PER_SLICE === 0) yield;
    if (brick.amounts[at] === 0 && takers.length > 0) continue;
    amount += brick.amounts[at];
    brick.amounts[at] = 0;
    for (let side = 0; side < SIDES.length; side++) {
      const { size } = grid.all;
      const other = isAtSide(at, side) ? grid.ensureBeside(brick, side) : brick;
      if (!other) continue;
      if (grid.all.size > size) {
        changes.set(other, resurvey(ground, other) ?? other.kinds);
        yield;
      }
      const next = stepFrom(at, side);
      if (other.kinds[next] === ROCK || !marks.add(other, next)) continue;
      const isBuried = changes.get(other)?.[next] === ROCK;
      (isBuried ? queue : takers).push({ brick: other, at: next });
    }
  }
  yield* share(grid, takers, amount);
}

/** Brings all bricks up to that ground, and wakes those that it changes. */
export function* look(grid: SmokeGrid, ground: Ground): Generator<void> {
  const { unseen, ground: before } = grid;
  if (before && before.edits !== ground.edits) {
    const stacks = new Set(ground.edits.changesFrom(before.edits).map(({ x, z }) => keyOf(x, z)));
    for (const brick of grid.all.values()) if (stacks.has(brick.stackKey)) unseen.add(brick);
  }
  const changes: Changes = new Map();
  for (const brick of [...unseen].sort(byPlace)) {
    const kinds = resurvey(ground, brick);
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
