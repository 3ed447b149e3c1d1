/** From an id to its item. */
import {
  areaAround,
  distanceToArea,
  growArea,
  MAX_COORDINATE,
  squareOf,
  type Area,
} from "../../base/geometry.js";
import type { Ground } from "../../ground/ground.js";
import { standsIn, type ScatterItem, type Stand } from "./items.js";
import { Scatter, type PlantName } from "./scatter.js";
import { addedStandOf } from "./state/additions.js";
import { ADDED } from "./state/addition-row.js";

/** Where a generated item lies, if the definition makes it. */
export function homeOf({ plan }: Scatter, { origin, cellX, cellZ }: PlantName): Area {
  const { cellSize, reach } = plan.origins[origin];
  return growArea(squareOf(cellX, cellZ, cellSize), reach);
}

/** An area that holds an item, found without generating anything. */
export function areaOfItem(ground: Ground, id: string): Area | undefined {
  const added = addedStandOf(ground, id)?.points.columns;
  if (added) return areaAround(added.x[0], added.z[0], 0);
  const scatter = Scatter.of(ground.terrain);
  const name = scatter.parseId(id);
  return name && homeOf(scatter, name);
}

function locate(ground: Ground, id: string): [stand: Stand, at: number] | undefined {
  const added = addedStandOf(ground, id);
  if (added) return [added, 0];
  const scatter = Scatter.of(ground.terrain);
  const name = scatter.parseId(id);
  if (!name) return undefined;
  const area = homeOf(scatter, name);
  if (distanceToArea(0, 0, area) > 2 * MAX_COORDINATE) return undefined;

  for (const stand of standsIn(scatter, name.layer, area)) {
    const at = stand.points.columns.ordinal.findIndex(
      (ordinal, at) => ordinal === name.ordinal && stand.idOf(at) === id,
    );
    if (at >= 0) return [stand, at];
  }
  return undefined;
}

/** Null where that item does not stand. */
export function findItem(ground: Ground, id: string): ScatterItem | null {
  const found = locate(ground, id);
  if (!found) return null;
  const [stand, at] = found;
  const y = stand.rootOn(ground, at);
  return Number.isNaN(y) ? null : stand.itemOf(ground, at, y);
}

/** Whether an edit has added an item of that id, or a layer could have made one. */
export function isKnownId({ terrain, edits }: Ground, id: string): boolean {
  return edits.table(ADDED).get(id) !== undefined || Scatter.of(terrain).parseId(id) !== undefined;
}
