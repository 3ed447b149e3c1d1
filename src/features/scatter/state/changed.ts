/** Where the items of two states may differ, found without generating any. */
import { growArea, touches, type Area } from "../../../base/geometry.js";
import type { Ground } from "../../../ground/ground.js";
import { NO_STACK } from "../../../ground/stack.js";
import type { LayerRunner } from "../../../streaming/layer-runner.js";
import { clearedBetween } from "../cleared.js";
import { areaOfItem } from "../find-item.js";
import { footprintOf } from "../footing.js";
import { reachOf } from "../roots.js";
import { Scatter } from "../scatter.js";
import { additionsOf } from "./additions.js";
import { removalsBetween, removalsOf } from "./removals.js";
import { ADDED } from "./addition-row.js";
import { STATES } from "./states.js";

/** With more changes than this, it is cheaper to look at every tile again. */
const MAX_AREAS = 256;

/** The items that have been added, removed or restored, and perhaps those with another state. An id may come twice. */
export function* changedIds(before: Ground, after: Ground, countsState: boolean): Generator<string> {
  for (const [id] of removalsBetween(removalsOf(after), removalsOf(before))) yield id;
  for (const name of countsState ? [ADDED, STATES] : [ADDED])
    for (const [id] of after.edits.table(name).changesFrom(before.edits.table(name))) yield id;
}

/** No item follows ground that is further than this from its root. */
export function widestFootprint(ground: Ground): number {
  const { plan } = Scatter.of(ground.terrain);
  let widest = additionsOf(ground).largestFootprint;
  for (const { assets, largest } of plan.layers)
    for (const asset of assets) widest = Math.max(widest, footprintOf(plan.assets[asset], largest));
  return widest;
}

function* changedAreas(before: Ground, after: Ground, countsState: boolean): Generator<Area | undefined> {
  for (const id of changedIds(before, after, countsState))
    yield* [areaOfItem(before, id), areaOfItem(after, id)];
  yield* clearedBetween(before, after);
  const margin = widestFootprint(after);
  if (margin === 0) return;
  for (const [now, was] of after.edits.differencesFrom(before.edits))
    yield growArea(reachOf(now === NO_STACK ? was : now, after), margin);
}

/** For a layer's `spoiledBetween`: the tiles whose items may differ although the ground in them does not. */
export function spoiledTiles(
  runner: Pick<LayerRunner, "keys" | "tileOf">,
  before: Ground,
  after: Ground,
  countsState: boolean,
): string[] {
  const areas: Area[] = [];
  let count = 0;
  for (const area of changedAreas(before, after, countsState)) {
    if (++count > MAX_AREAS) return runner.keys;
    if (area) areas.push(area);
  }
  if (areas.length === 0) return [];
  return runner.keys.filter((key) => {
    const tile = runner.tileOf(key);
    return tile && areas.some((area) => touches(area, tile.area));
  });
}
