/**
 * What edits do to plants. Any plant goes when its ground does. Trees and solid things are also noted as removed, so that
 * they stay gone when the hole is levelled; grass grows back.
 */
import type { Ground } from "../../ground/ground.js";
import { NO_STACK, Stack } from "../../ground/stack.js";
import {
  MAX_COORDINATE,
  distanceToArea,
  growArea,
  joinAreas,
  squareOf,
  type Area,
} from "../../base/geometry.js";
import { finish } from "../../base/steps.js";
import type { ScatterAsset } from "./assets.js";
import { standOf, standsIn, type ScatterItem } from "./items.js";
import { SAMPLER_CELL } from "./nodes/samplers.js";
import { isInArea } from "./points.js";
import { reachOf, stackIndex } from "./roots.js";
import { Scatter, squaresUnder } from "./scatter.js";

function staysGone({ kind, collider }: ScatterAsset): boolean {
  return kind === "tree" || collider !== undefined;
}

/** The tiles in which plants may differ between two states, and where in each. */
function changedTiles(before: Ground, after: Ground, counts: (ours: Stack, theirs: Stack) => boolean) {
  const tiles = new Map<string, { x: number; z: number; area: Area }>();
  for (const [ours, theirs] of before.edits.differencesFrom(after.edits)) {
    if (!counts(ours, theirs)) continue;
    const area = reachOf(ours === NO_STACK ? theirs : ours, before);
    for (const [x, z] of squaresUnder(area, SAMPLER_CELL)) {
      const key = `${x} ${z}`;
      tiles.set(key, { x, z, area: joinAreas(area, tiles.get(key)?.area ?? area) });
    }
  }
  return [...tiles.values()];
}

function lostPlants(
  before: Ground,
  after: Ground,
  matters: (asset: ScatterAsset) => boolean,
  counts: (ours: Stack, theirs: Stack) => boolean,
): ScatterItem[] {
  const scatter = Scatter.of(before.terrain);
  const { layers, assets } = scatter.plan;
  const wanted = [...layers.keys()].filter((layer) =>
    layers[layer].assets.some((asset) => matters(assets[asset])),
  );
  const tiles = wanted.length > 0 ? changedTiles(before, after, counts) : [];
  return wanted.flatMap((layer) =>
    tiles.flatMap((tile) => {
      const stand = finish(standOf(scatter, layer, tile.x, tile.z));
      const { x, z } = stand.points.columns;
      const lost: ScatterItem[] = [];
      for (let at = 0; at < x.length; at++) {
        if (!isInArea(x[at], z[at], tile.area) || !matters(stand.assetOf(at))) continue;
        const y = Number.isNaN(stand.rootOn(after, at)) ? stand.rootOn(before, at) : NaN;
        if (!Number.isNaN(y)) lost.push(stand.itemOf(at, y));
      }
      return lost;
    }),
  );
}

/** Those that stood before and do not after, as they stood. */
export function plantsLost(before: Ground, after: Ground): ScatterItem[] {
  return lostPlants(
    before,
    after,
    () => true,
    (ours, theirs) => !ours.digest.equals(theirs.digest),
  );
}

export function noteRemoved(ground: Ground, items: readonly ScatterItem[]): Ground {
  const groups = new Map<string, { x: number; z: number; ids: string[] }>();
  for (const { id, position } of items) {
    const [x, z] = [stackIndex(position.x, ground), stackIndex(position.z, ground)];
    const group = groups.get(`${x} ${z}`) ?? { x, z, ids: [] };
    groups.set(`${x} ${z}`, group);
    group.ids.push(id);
  }
  const stacks = [...groups.values()].map(({ x, z, ids }) => {
    const old = ground.edits.stackAt(x, z);
    return new Stack(x, z, { ...old, removed: [...(old.removed ?? []), ...ids].sort() });
  });
  return ground.with(ground.edits.with(stacks));
}

/** The ground after an edit, with a note of the trees and solid things that it has cost. */
export function uproot(before: Ground, after: Ground): Ground {
  const hasFields = (ours: Stack, theirs: Stack): boolean => ours.bricks.length + theirs.bricks.length > 0;
  return noteRemoved(after, lostPlants(before, after, staysGone, hasFields));
}

/** Null where that plant does not stand, and undefined for an id that no layer could have made. */
export function findPlant(ground: Ground, id: string): ScatterItem | null | undefined {
  const scatter = Scatter.of(ground.terrain);
  const name = scatter.parseId(id);
  if (!name) return undefined;
  const { cellSize, reach } = scatter.plan.origins[name.origin];
  const area = growArea(squareOf(name.cellX, name.cellZ, cellSize), reach);
  if (distanceToArea(0, 0, area) > 2 * MAX_COORDINATE) return null;

  for (const stand of standsIn(scatter, name.layer, area)) {
    const at = stand.points.columns.ordinal.findIndex(
      (ordinal, at) => ordinal === name.ordinal && stand.idOf(at) === id,
    );
    const y = at < 0 ? NaN : stand.rootOn(ground, at);
    if (!Number.isNaN(y)) return stand.itemOf(at, y);
  }
  return null;
}
