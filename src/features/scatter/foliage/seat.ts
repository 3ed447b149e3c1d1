/** Where edits have put the plants of a cell, and which of them are drawn. */
import { growArea, intersectAreas, joinAreas, type Area, type Vec3 } from "../../../base/geometry.js";
import { EditTree } from "../../../ground/edit-tree.js";
import type { Ground } from "../../../ground/ground.js";
import { materialInGround } from "../../../ground/materials.js";
import { NO_STACK } from "../../../ground/stack.js";
import type { ScatterAsset } from "../assets.js";
import { clearedBetween, isCleared, mayClear } from "../cleared.js";
import { mayHaveMoved, seatOn } from "../footing.js";
import { reachOf, stacksNear } from "../roots.js";
import { Scatter } from "../scatter.js";
import { widestFootprint } from "../state/changed.js";
import { INSTANCE_FLOATS, type FoliageModel } from "./foliage-cell.js";
import type { FoliageGrid } from "./grids.js";
import type { GrownFoliage } from "./grow.js";
import { changedRemovalsIn, removedFingerprintsIn } from "./removed-plants.js";

/** Counted in plants that are passed over. One on edited ground counts for 1,000. */
const WORK_PER_STEP = 6000;

export interface Cell {
  readonly grid: FoliageGrid;
  readonly area: Area;
  readonly models: readonly FoliageModel[];
  readonly grown: GrownFoliage;
}

/** The height of each plant's root above the cell's origin, or NaN where it is gone, and the state that this follows. */
export interface Roots {
  readonly heights: Float32Array;
  /** None for the plants as they were grown. */
  readonly ground?: Ground;
}

/** The heights are those of `before` itself unless a plant has moved, come or gone. */
export function* followEdits(
  { grid, area, models, grown }: Cell,
  ground: Ground,
  before: Roots,
): Generator<void, Roots> {
  const { instances, roots, lifts, fingerprints, materials, originY } = grown;
  const layers = grid.order.layers.map(({ layer }) => layer);
  const margin = widestFootprint(ground);
  const changed = ground.edits
    .differencesFrom(before.ground?.edits ?? new EditTree(), stacksNear(growArea(area, margin), ground))
    .map(([ours, theirs]) => growArea(reachOf(ours === NO_STACK ? theirs : ours, ground), margin))
    .concat(
      changedRemovalsIn(area, layers, before.ground, ground),
      clearedBetween(before.ground, ground, area),
    );
  if (changed.length === 0) return { ...before, ground };

  const reach = changed.reduce(joinAreas);
  const removed = removedFingerprintsIn(intersectAreas(reach, area), layers, ground);
  const soils = layers.flatMap((layer) => Scatter.of(ground.terrain).plan.layers[layer].materials);
  const assetOf = (at: number): ScatterAsset =>
    models[Math.floor(instances[at * INSTANCE_FLOATS + 11])].asset;
  const scaleOf = (at: number): number => instances[at * INSTANCE_FLOATS + 3];
  const liftOf = (at: number): number => (lifts.length > 0 ? lifts[at] : 0);
  const homeOf = (at: number, x: number, z: number): Vec3 => ({
    x,
    y: originY + roots[at] - (liftOf(at) || 0),
    z,
  });
  const rootOf = (at: number, x: number, z: number): number => {
    const asset = assetOf(at);
    const y = seatOn(ground, homeOf(at, x, z), asset, scaleOf(at), liftOf(at));
    // Grass is not drawn on a road that has been painted through it, or on rock that sculpting has laid bare.
    const soil =
      asset.kind === "cover" && !Number.isNaN(y - liftOf(at))
        ? materialInGround(ground, { x, y: y - liftOf(at), z })
        : undefined;
    return soil === undefined || soil === materials[at] || soils.includes(soil)
      ? Math.fround(y - originY)
      : NaN;
  };

  const hasStructures = mayClear(ground);
  let { heights } = before;
  for (let at = 0, work = 0; at < roots.length; at++) {
    if (++work > WORK_PER_STEP) yield void (work = 0);
    const x = area.minX + instances[at * INSTANCE_FLOATS];
    const z = area.minZ + instances[at * INSTANCE_FLOATS + 2];
    if (x < reach.minX || x > reach.maxX || z < reach.minZ || z > reach.maxZ) continue;
    const isGone =
      removed.has(fingerprints[at]) ||
      (hasStructures && isCleared(ground, homeOf(at, x, z), assetOf(at), scaleOf(at)));
    const isEdited = !isGone && mayHaveMoved(ground, x, z, assetOf(at), scaleOf(at));
    const height = isGone ? NaN : isEdited ? rootOf(at, x, z) : roots[at];
    work += isEdited ? 1000 : hasStructures ? 50 : 10;
    if (Object.is(height, heights[at])) continue;
    if (heights === before.heights) heights = heights.slice();
    heights[at] = height;
  }
  return { heights, ground };
}

interface Choice {
  readonly density: number;
  readonly clip: Area;
}

/** Plants that are drawn, as they are gathered. */
class Packing {
  minY = Infinity;
  maxY = -Infinity;
  /** In floats: how much has been copied, and where the run of drawn plants that has not been starts. */
  length = 0;
  runStart = 0;
  readonly #instances: Float32Array;
  readonly #into: Float32Array;

  constructor(instances: Float32Array, into: Float32Array) {
    this.#instances = instances;
    this.#into = into;
  }

  /** Takes a step's worth of plants, from `first` on. */
  add({ grid, area, models }: Cell, heights: Float32Array, { density, clip }: Choice, first: number): void {
    const instances = this.#instances;
    const end = Math.min(first + WORK_PER_STEP, heights.length);
    for (let at = first, start = first * INSTANCE_FLOATS; at < end; at++, start += INSTANCE_FLOATS) {
      const y = (instances[start + 1] = heights[at]);
      const model = Math.floor(instances[start + 11]);
      // What can be walked into is drawn nearby at any density.
      const isDrawn =
        instances[start + 11] - model < density || (grid.tier === "near" && models[model].asset.collider);
      const x = area.minX + instances[start];
      const z = area.minZ + instances[start + 2];
      if (!isDrawn || Number.isNaN(y) || x < clip.minX || x > clip.maxX || z < clip.minZ || z > clip.maxZ) {
        this.endRun(start);
        continue;
      }
      if (y < this.minY) this.minY = y;
      if (y > this.maxY) this.maxY = y;
    }
  }

  endRun(end: number): void {
    const { length, runStart } = this;
    // A view costs more than copying a few floats.
    if (end - runStart > 8 * INSTANCE_FLOATS) this.#into.set(this.#instances.subarray(runStart, end), length);
    else for (let at = runStart; at < end; at++) this.#into[length + at - runStart] = this.#instances[at];
    this.length += end - runStart;
    this.runStart = end + INSTANCE_FLOATS;
  }
}

/** The instances of the plants that stand in the clip, and are within the density. `into` has room for all. */
export function* packInstances(
  cell: Cell,
  { heights }: Roots,
  choice: Choice,
  into: Float32Array,
): Generator<void, { instances: Float32Array; minY: number; maxY: number }> {
  const { instances } = cell.grown;
  const packing = new Packing(instances, into);
  for (let first = 0; first < heights.length; first += WORK_PER_STEP) {
    if (first > 0) yield;
    packing.add(cell, heights, choice, first);
  }
  const { minY, maxY } = packing;
  const bounds = minY <= maxY ? { minY, maxY } : { minY: 0, maxY: 0 };
  if (packing.runStart === 0) return { ...bounds, instances };
  packing.endRun(instances.length);
  return { ...bounds, instances: into.subarray(0, packing.length) };
}
