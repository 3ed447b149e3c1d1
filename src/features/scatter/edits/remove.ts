/** The edits `removeScatter` and `restoreScatter`. */
import { checkPoint } from "../../../ground/edit-limits.js";
import type { Ground } from "../../../ground/ground.js";
import { mayChangeAt } from "../../../terrain/zones.js";
import type { EditOutcome } from "../../feature.js";
import { findItem } from "../find-item.js";
import type { ScatterItem } from "../items.js";
import { clearRemoved, noteRemoved } from "../state/removals.js";
import { ADDED } from "../state/addition-row.js";
import { STATES } from "../state/states.js";
import { outcomeAt } from "../../outcome.js";
import { checkId, type EditOf } from "./outcome.js";

/** Removes items that stand, and keeps only what keeps them away: the ids of the generated ones. */
export function forgetItems(ground: Ground, items: readonly ScatterItem[]): Ground {
  const added = ground.edits.table(ADDED);
  const rows = items.map(({ id }) => [id, undefined] as const);
  const generated = items.filter(({ id }) => added.get(id) === undefined);
  return noteRemoved(ground.with(ground.edits.withRows(ADDED, rows).withRows(STATES, rows)), generated);
}

export function removeItem(
  ground: Ground,
  { id, forget }: EditOf<"removeScatter">,
  path: string,
): EditOutcome | undefined {
  checkId(ground, id, path);
  const item = findItem(ground, id);
  if (!item || !mayChangeAt(ground.terrain.recipe, item.position)) return undefined;
  checkPoint(`The position of the item ${path}.id`, item.position, true);
  return outcomeAt(forget ? forgetItems(ground, [item]) : noteRemoved(ground, [item]), item.position);
}

export function restoreItem(
  ground: Ground,
  { id }: EditOf<"restoreScatter">,
  path: string,
): EditOutcome | undefined {
  checkId(ground, id, path);
  const restored = clearRemoved(ground, [id]);
  const item = restored !== ground && findItem(restored, id);
  return item && mayChangeAt(ground.terrain.recipe, item.position)
    ? outcomeAt(restored, item.position)
    : undefined;
}
