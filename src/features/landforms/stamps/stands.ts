/** What kind of place a stamp would stand on, judged from the heights on a ring around it. */
import { clamp } from "../../../base/geometry.js";
import type { Stand } from "./schema.js";

const DIAGONAL = Math.SQRT1_2;
/** Of radius 1. Probe `n + 4` lies opposite probe `n`. */
export const RING_X = [1, DIAGONAL, 0, -DIAGONAL, -1, -DIAGONAL, 0, DIAGONAL];
export const RING_Z = [0, DIAGONAL, 1, DIAGONAL, 0, -DIAGONAL, -1, -DIAGONAL];

/** Ground that rises this much a metre is a slope in full. */
const STEEP = 0.25;
/** Relief under this much a metre is hardly any. */
const FAINT = 0.02;

/** Each from 0 to 1. `falls` are how far the ground drops toward each probe, per metre. */
export function scoreStands(falls: readonly number[]): Record<Stand, number> {
  let [bulge, riseX, riseZ] = [0, 0, 0];
  falls.forEach((fall, probe) => {
    bulge += fall / 8;
    riseX += (fall * RING_X[probe]) / 4;
    riseZ += (fall * RING_Z[probe]) / 4;
  });
  const steepest = falls.indexOf(Math.max(...falls));
  const rise = Math.sqrt(riseX * riseX + riseZ * riseZ);
  const steepness = Math.min(rise / STEEP, 1);
  // From -1 in a pit, over 0 on a plane, to 1 on a summit.
  const crown = bulge / (Math.abs(bulge) + rise + FAINT);
  return {
    top: Math.max(crown, 0),
    shoulder: clamp(4 * crown * (1 - crown), 0, 1) * steepness,
    slope: steepness * (1 - Math.abs(crown)),
    lowland: ((1 - steepness) * (1 - crown)) / 2,
    // The ground drops away on one side, and is level on the other.
    edge: clamp((falls[steepest] - 3 * Math.abs(falls[(steepest + 4) % 8])) / STEEP, 0, 1),
  };
}
