/** For the edits of features that move no ground. */
import { growBox, type Vec3 } from "../base/geometry.js";
import type { Ground } from "../ground/ground.js";
import type { Measurement } from "../ground/measure.js";
import type { EditOutcome } from "./feature.js";

/** Made out here, so that it keeps no ground alive. */
function noAmounts(materials: number): Measurement["amounts"] {
  const nothing = new Array<number>(materials).fill(0);
  return () => ({ removed: nothing, added: nothing });
}

/** Of an edit that has changed something within `radius` of a point, and no ground. */
export function outcomeAt(ground: Ground, point: Vec3, radius = 0): EditOutcome {
  const bounds = growBox({ min: point, max: point }, radius);
  return { ground, measurement: { bounds, amounts: noAmounts(ground.terrain.recipe.materials.length) } };
}
