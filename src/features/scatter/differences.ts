/** The items that differ between two states of a world. */
import { growArea, intersectAreas, isInArea, joinAreas, squareOf, type Area } from "../../base/geometry.js";
import { differsAsJson } from "../../base/plain-json.js";
import { finish } from "../../base/steps.js";
import type { Ground } from "../../ground/ground.js";
import { NO_STACK, type Stack } from "../../ground/stack.js";
import type { ScatterAsset } from "./assets.js";
import { clearedBetween } from "./cleared.js";
import { findItem } from "./find-item.js";
import { standOf, type ScatterItem } from "./items.js";
import { SAMPLER_CELL } from "./nodes/samplers.js";
import { hasMoved, reachOf } from "./roots.js";
import { Scatter, squaresUnder } from "./scatter.js";
import { addedStandsIn } from "./state/additions.js";
import { changedIds, widestFootprint } from "./state/changed.js";
import { noteRemoved } from "./state/removals.js";

interface Search {
  /** The items that do not stand in the other state, or those that stand there at another height. */
  readonly wanted: "missing" | "moved";
  readonly matters: (asset: ScatterAsset) => boolean;
  readonly counts: (ours: Stack, theirs: Stack) => boolean;
}

/** The tiles in which the ground under items, or the structures on it, may differ between two states, and where in each. */
function changedTiles(ours: Ground, theirs: Ground, { counts }: Search) {
  const tiles = new Map<string, { x: number; z: number; area: Area }>();
  const margin = widestFootprint(ours);
  const edited = ours.edits
    .differencesFrom(theirs.edits)
    .filter(([one, other]) => counts(one, other))
    .map(([one, other]) => growArea(reachOf(one === NO_STACK ? other : one, ours), margin));
  for (const reach of [...edited, ...clearedBetween(theirs, ours)]) {
    for (const [x, z] of squaresUnder(reach, SAMPLER_CELL)) {
      const area = intersectAreas(reach, squareOf(x, z, SAMPLER_CELL));
      tiles.set(`${x} ${z}`, { x, z, area: joinAreas(area, tiles.get(`${x} ${z}`)?.area ?? area) });
    }
  }
  return [...tiles.values()];
}

/** What differs because the ground does, as it stands in `ours`. */
function searchGround(ours: Ground, theirs: Ground, search: Search): ScatterItem[] {
  const { wanted, matters } = search;
  const scatter = Scatter.of(ours.terrain);
  const { layers, assets } = scatter.plan;
  const searched = [...layers.keys()].filter((layer) =>
    layers[layer].assets.some((asset) => matters(assets[asset])),
  );
  const tiles = searched.length > 0 ? changedTiles(ours, theirs, search) : [];
  return searched.flatMap((layer) =>
    tiles.flatMap((tile) =>
      [finish(standOf(scatter, layer, tile.x, tile.z)), ...addedStandsIn(ours, layer, tile.area)].flatMap(
        (stand) => {
          const { x, z } = stand.points.columns;
          // One state is read after the other, because the two share one cache of triangles.
          const candidates: [at: number, theirY: number][] = [];
          for (let at = 0; at < x.length; at++) {
            if (!isInArea(x[at], z[at], tile.area) || !matters(stand.assetOf(at))) continue;
            const theirY = stand.rootOn(theirs, at);
            if (Number.isNaN(theirY) === (wanted === "missing")) candidates.push([at, theirY]);
          }
          return candidates.flatMap(([at, theirY]) => {
            const y = stand.rootOn(ours, at);
            return (wanted === "missing" ? !Number.isNaN(y) : hasMoved(y, theirY))
              ? stand.itemOf(ours, at, y)
              : [];
          });
        },
      ),
    ),
  );
}

function differsInShape(ours: Stack, theirs: Stack): boolean {
  const isShaped = ({ offsets, bricks }: Stack): boolean => offsets !== undefined || bricks.length > 0;
  return (isShaped(ours) || isShaped(theirs)) && !ours.digest.equals(theirs.digest);
}

function searchAll(ours: Ground, theirs: Ground, wanted: Search["wanted"]): ScatterItem[] {
  const ids = new Set(changedIds(ours, theirs, wanted === "moved"));
  const others = searchGround(ours, theirs, { wanted, matters: () => true, counts: differsInShape });
  // Sorted ids come cell by cell, so each cell is generated once.
  const named = [...ids].sort().flatMap((id) => {
    const item = findItem(ours, id);
    const other = item && findItem(theirs, id);
    return item && (wanted === "missing" ? !other : other && differsAsJson(item, other)) ? item : [];
  });
  return [...others.filter(({ id }) => !ids.has(id)), ...named];
}

/** Those that stood before and do not after, as they stood. */
export function itemsLost(before: Ground, after: Ground): ScatterItem[] {
  return searchAll(before, after, "missing");
}

/** Those that stand in both, but have moved or have another state, as they are after. */
export function itemsChanged(before: Ground, after: Ground): ScatterItem[] {
  return searchAll(after, before, "moved");
}

/**
 * The ground after a brush, with a note of the trees and solid things that it has cost. So those stay gone when the hole is
 * levelled, and grass grows back.
 */
export function uproot(before: Ground, after: Ground): Ground {
  const lost = searchGround(before, after, {
    wanted: "missing",
    matters: ({ onEdit, kind, collider }) =>
      onEdit === "remove" && (kind === "tree" || collider !== undefined),
    counts: (ours, theirs) => ours.bricks.length + theirs.bricks.length > 0,
  });
  return noteRemoved(after, lost);
}
