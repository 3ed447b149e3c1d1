/** A draught clears a cavity that has a way to the sky. Without it, traces would hang in each hollow of the roof for ever. */
import { BRICK_SAMPLES } from "../../ground/brick.js";
import { FULL, isAtSide, Marks, SIDES, stepFrom, type SmokeBrick } from "./brick.js";
import { ROCK, SHAFT } from "./survey.js";

/** What each sample there loses in a second. */
const DRAUGHT = Math.round(0.002 * FULL);
const BRICKS_PER_SLICE = 4;

/** Visits the air of one brick that is joined to the samples in `queue`, and notes where that goes on in other bricks. Returns whether it met smoke. */
function airBrick(
  brick: SmokeBrick,
  queue: number[],
  marks: Marks,
  enter: (brick: SmokeBrick, at: number) => void,
): boolean {
  const { amounts, neighbours } = brick;
  const own = marks.of(brick);
  let hasThinned = false;
  for (const at of queue) {
    hasThinned ||= amounts[at] > 0;
    amounts[at] = Math.max(amounts[at] - DRAUGHT, 0);
    for (let side = 0; side < SIDES.length; side++) {
      const other = isAtSide(at, side) ? neighbours[side] : brick;
      const next = stepFrom(at, side);
      // Air under the sky is in the queues from the start.
      if (!other || other.kinds[next] === ROCK || other.kinds[next] >= SHAFT) continue;
      if (other !== brick) {
        enter(other, next);
      } else if (!own[next]) {
        own[next] = 1;
        queue.push(next);
      }
    }
  }
  return hasThinned;
}

/** One second of it. It adds the bricks that have lost smoke to `restless`. */
export function* air(bricks: readonly SmokeBrick[], restless: Set<SmokeBrick>): Generator<void> {
  const marks = new Marks();
  const queues = new Map<SmokeBrick, number[]>();
  const enter = (brick: SmokeBrick, at: number): void => {
    if (!marks.add(brick, at)) return;
    if (!queues.get(brick)?.push(at)) queues.set(brick, [at]);
  };
  let count = 0;
  for (const brick of bricks) {
    for (let at = 0; at < BRICK_SAMPLES; at++) if (brick.kinds[at] >= SHAFT) enter(brick, at);
    if (++count % BRICKS_PER_SLICE === 0) yield;
  }
  for (const [brick, queue] of queues) {
    queues.delete(brick);
    if (airBrick(brick, queue, marks, enter)) restless.add(brick);
    if (++count % BRICKS_PER_SLICE === 0) yield;
  }
}
