/** Where edits have put the plants of a cell, and which of them are drawn. */
import { joinAreas, type Area } from "../../../base/geometry.js";
import type { Ground } from "../../../ground/ground.js";
import { materialInGround } from "../../../ground/materials.js";
import { NO_STACK } from "../../../ground/stack.js";
import { isEditedAt, reachOf, rootOn, stacksNear } from "../roots.js";
import { Scatter } from "../scatter.js";
import { INSTANCE_FLOATS, type FoliageModel } from "./foliage-cell.js";
import type { FoliageGrid } from "./grids.js";
import type { GrownFoliage } from "./grow.js";

/** Counted in plants that are passed over. One on edited ground counts for 1,000. */
const WORK_PER_STEP = 6000;

export interface Cell {
  readonly grid: FoliageGrid;
  readonly area: Area;
  readonly models: readonly FoliageModel[];
  readonly grown: GrownFoliage;
}

/** The height of each plant's root above the cell's origin, or NaN where it is gone, and the edits that this follows. */
export interface Roots {
  readonly heights: Float32Array;
  readonly edits: Ground["edits"];
}

/** The heights are those of `before` itself unless a plant has moved, come or gone. */
export function* followEdits(
  { grid, area, models, grown }: Cell,
  ground: Ground,
  before: Roots,
): Generator<void, Roots> {
  const { instances, roots, fingerprints, materials, originY } = grown;
  const { edits } = ground;
  const changed = edits
    .differencesFrom(before.edits, stacksNear(area, ground))
    .map(([ours, theirs]) => reachOf(ours === NO_STACK ? theirs : ours, ground));
  if (changed.length === 0) return { ...before, edits };

  const reach = changed.reduce(joinAreas);
  const scatter = Scatter.of(ground.terrain);
  const removed = new Set<number>();
  for (const id of edits.stacksIn(stacksNear(reach, ground)).flatMap((stack) => stack.removed ?? [])) {
    const name = scatter.parseId(id);
    if (name) removed.add(scatter.fingerprintOf(name));
  }
  const soils = grid.order.layers.flatMap(({ layer }) => scatter.plan.layers[layer].materials);
  const rootOf = (at: number, x: number, z: number): number => {
    const { asset } = models[Math.floor(instances[at * INSTANCE_FLOATS + 11])];
    const y = rootOn(ground, x, z, asset);
    // Grass is not drawn on a road that has been painted through it, or on rock that sculpting has laid bare.
    const soil =
      asset.kind === "cover" && !Number.isNaN(y) ? materialInGround(ground, { x, y, z }) : undefined;
    return soil === undefined || soil === materials[at] || soils.includes(soil)
      ? Math.fround(y - originY)
      : NaN;
  };

  let { heights } = before;
  for (let at = 0, work = 0; at < roots.length; at++) {
    if (++work > WORK_PER_STEP) yield void (work = 0);
    const x = area.minX + instances[at * INSTANCE_FLOATS];
    const z = area.minZ + instances[at * INSTANCE_FLOATS + 2];
    if (x < reach.minX || x > reach.maxX || z < reach.minZ || z > reach.maxZ) continue;
    const isGone = removed.has(fingerprints[at]);
    const isEdited = !isGone && isEditedAt(ground, x, z);
    const height = isGone ? NaN : isEdited ? rootOf(at, x, z) : roots[at];
    work += isEdited ? 1000 : 10;
    if (Object.is(height, heights[at])) continue;
    if (heights === before.heights) heights = heights.slice();
    heights[at] = height;
  }
  return { heights, edits };
}

/** The instances of the plants that stand in the clip, and are within the density. `into` has room for all. */
export function* packInstances(
  { grid, area, models, grown: { instances } }: Cell,
  { heights }: Roots,
  { density, clip }: { density: number; clip: Area },
  into: Float32Array,
): Generator<void, { instances: Float32Array; minY: number; maxY: number }> {
  let [length, runStart, minY, maxY] = [0, 0, Infinity, -Infinity];
  const endRun = (end: number): void => {
    // A view costs more than copying a few floats.
    if (end - runStart > 8 * INSTANCE_FLOATS) into.set(instances.subarray(runStart, end), length);
    else for (let at = runStart; at < end; at++) into[length + at - runStart] = instances[at];
    length += end - runStart;
    runStart = end + INSTANCE_FLOATS;
  };
  for (let at = 0, start = 0; at < heights.length; at++, start += INSTANCE_FLOATS) {
    if (at % WORK_PER_STEP === WORK_PER_STEP - 1) yield;
    const y = (instances[start + 1] = heights[at]);
    const model = Math.floor(instances[start + 11]);
    // What can be walked into is drawn nearby at any density.
    const isDrawn =
      instances[start + 11] - model < density || (grid.tier === "near" && models[model].asset.collider);
    const x = area.minX + instances[start];
    const z = area.minZ + instances[start + 2];
    if (!isDrawn || Number.isNaN(y) || x < clip.minX || x > clip.maxX || z < clip.minZ || z > clip.maxZ) {
      endRun(start);
      continue;
    }
    if (y < minY) minY = y;
    if (y > maxY) maxY = y;
  }
  const bounds = minY <= maxY ? { minY, maxY } : { minY: 0, maxY: 0 };
  if (runStart === 0) return { ...bounds, instances };
  endRun(instances.length);
  return { ...bounds, instances: into.subarray(0, length) };
}
