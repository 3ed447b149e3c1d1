/** The edit `addScatter`. */
import { Digest } from "../../../base/digest.js";
import { describe, WorldError } from "../../../base/errors.js";
import { clamp } from "../../../base/geometry.js";
import type { Rotation } from "../../../base/solids.js";
import { digestOf } from "../../../base/table.js";
import { checkPoint } from "../../../ground/edit-limits.js";
import type { Ground } from "../../../ground/ground.js";
import { mayChangeAt } from "../../../terrain/zones.js";
import type { EditOutcome } from "../../feature.js";
import { findItem } from "../find-item.js";
import { footingAt, footprintOf } from "../footing.js";
import { Scatter } from "../scatter.js";
import { clearRemoved } from "../state/removals.js";
import { ADDED, type AdditionRow } from "../state/addition-row.js";
import { STATES, textOfState } from "../state/states.js";
import { outcomeAt } from "../../outcome.js";
import { layerOf, type EditOf } from "./outcome.js";

export interface NewItem {
  readonly id: string;
  readonly row: AdditionRow;
  readonly state?: string | undefined;
}

/** Each takes the place of any earlier item of its id. */
export function withItems(ground: Ground, items: readonly NewItem[]): Ground {
  const { edits } = clearRemoved(
    ground,
    items.map(({ id }) => id),
  );
  const rows = items.map(({ id, row }) => [id, JSON.stringify(row)] as const);
  const states = items.filter(({ id, state }) => state !== edits.table(STATES).get(id));
  return ground.with(
    edits.withRows(ADDED, rows).withRows(
      STATES,
      states.map(({ id, state }) => [id, state]),
    ),
  );
}

export function unitOf({ x, y, z, w }: Rotation): AdditionRow["rotation"] {
  const length = Math.sqrt(x * x + y * y + z * z + w * w);
  const part = (value: number): number => clamp(value / length, -1, 1);
  return [part(x), part(y), part(z), part(w)];
}

/** A hash of the edit, so that it does not depend on what other players add meanwhile. Only a repeated edit needs more. */
function newId({ edits }: Ground, edit: EditOf<"addScatter">): string {
  const added = edits.table(ADDED);
  const digest = new Digest().addText(JSON.stringify(edit));
  const idOf = (): string => `${edit.layer}:added:${digest.toString()}`;
  while (added.root && added.get(idOf()) !== undefined) digest.add(digestOf(added.root));
  return idOf();
}

function checkFreeId(ground: Ground, id: string, path: string): string {
  const isGenerated = Scatter.of(ground.terrain).parseId(id) !== undefined;
  if (!isGenerated && !findItem(ground, id)) return id;
  const fault = isGenerated
    ? "is the id of a generated item. Bring one back with restoreScatter, or choose another id"
    : "is the id of an item that stands. Remove that item first, or choose another id";
  throw new WorldError("invalid-edit", `${path}.id ${describe(id)} ${fault}.`);
}

export function addItem(ground: Ground, edit: EditOf<"addScatter">, path: string): EditOutcome | undefined {
  const { layer, asset, position, rotation, scale } = edit;
  const { assets } = layerOf(ground, edit, path);
  checkPoint(`${path}.position`, position, false);
  const state = textOfState(edit.state, path);
  const id = edit.id === undefined ? newId(ground, edit) : checkFreeId(ground, edit.id, path);
  if (!mayChangeAt(ground.terrain.recipe, position)) return undefined;
  const row: AdditionRow = {
    layer,
    asset,
    position: [position.x, position.y, position.z],
    rotation: rotation && unitOf(rotation),
    scale,
    footing: footingAt(ground, position, footprintOf(assets[0], scale ?? 1)),
  };
  return outcomeAt(withItems(ground, [{ id, row, state }]), position);
}
