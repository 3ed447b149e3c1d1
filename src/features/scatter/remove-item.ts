/** The `removeScatter` edit. */
import { describe, WorldError } from "../../base/errors.js";
import { checkPoint } from "../../ground/edit-limits.js";
import type { Ground } from "../../ground/ground.js";
import type { Measurement } from "../../ground/measure.js";
import { mayChangeAt } from "../../terrain/zones.js";
import type { EditOutcome } from "../feature.js";
import { findPlant, noteRemoved } from "./uproot.js";

/** Made out here, so that it keeps no ground alive. */
function noAmounts(materials: number): Measurement["amounts"] {
  const nothing = new Array<number>(materials).fill(0);
  return () => ({ removed: nothing, added: nothing });
}

export function removeItem(ground: Ground, { id }: { id: string }, path: string): EditOutcome | undefined {
  const { recipe } = ground.terrain;
  const item = findPlant(ground, id);
  if (item === undefined) {
    throw new WorldError(
      "invalid-edit",
      `${path}.id must be the id of one of this world's scatter items, as scatterIn gives it, got ${describe(id)}.`,
    );
  }
  if (!item || !mayChangeAt(recipe, item.position)) return undefined;
  checkPoint(`The position of the item ${path}.id`, item.position, true);
  const bounds = { min: item.position, max: item.position };
  return {
    ground: noteRemoved(ground, [item]),
    measurement: { bounds, amounts: noAmounts(recipe.materials.length) },
  };
}
