/** How dark the plants in caves are. It follows edits, so it is found on the main thread. */
import type { Ground } from "../../../ground/ground.js";
import { shelterAt } from "../../../ground/shelter.js";
import { INSTANCE_FLOATS, RANK_STEPS, rankAt, type FoliageCell } from "./foliage-cell.js";

const PLANTS_PER_STEP = 8;

/** Writes it into the ranks of the instances that have a height of their own. */
export function* writeShelters(
  ground: Ground,
  { origin, instances }: Pick<FoliageCell, "origin" | "instances">,
): Generator<void> {
  for (let at = 0, count = 0; at < instances.length; at += INSTANCE_FLOATS) {
    const step = (instances[at + 11] % 1) * RANK_STEPS;
    if (step % 1 !== 0) continue;
    const root = {
      x: origin.x + instances[at],
      y: origin.y + instances[at + 1],
      z: origin.z + instances[at + 2],
    };
    instances[at + 11] = Math.floor(instances[at + 11]) + rankAt(step, true, shelterAt(ground, root));
    if (++count % PLANTS_PER_STEP === 0) yield;
  }
}
