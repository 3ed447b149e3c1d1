/** The drawn instances of the items that edits have added. They are made on the main thread, and merged with those that grew. */
import type { Ground } from "../../../ground/ground.js";
import { materialInGround } from "../../../ground/materials.js";
import type { Stand } from "../items.js";
import { GIVE, surfaceAt } from "../roots.js";
import { Scatter } from "../scatter.js";
import { addedStandsIn } from "../state/additions.js";
import { INSTANCE_FLOATS, RANK_STEPS, rankAt, type FoliageCell } from "./foliage-cell.js";
import type { FoliageGrid } from "./grids.js";
import { GroundTints } from "./ground-tints.js";
import type { Cell } from "./seat.js";

const ITEMS_PER_STEP = 32;
const NONE = /* @__PURE__ */ new Float32Array(0);

type Packed = Pick<FoliageCell, "instances" | "minY" | "maxY">;

/** What a grid sorts an instance by. */
function sortKeyOf({ order }: FoliageGrid, instances: ArrayLike<number>, start: number): number {
  return order.sortsByModel ? instances[start + 11] : instances[start + 11] % 1;
}

/** Undefined for an item that the cell does not draw. */
function instanceOf(
  { grid, area, grown }: Cell,
  ground: Ground,
  stand: Stand,
  at: number,
  density: number,
): Float32Array | undefined {
  const { order, tier } = grid;
  const asset = stand.assetOf(at);
  const firstModel = order.firstModels[stand.column("asset")[at]];
  const y = firstModel >= 0 && order.kinds.includes(asset.kind) ? stand.rootOn(ground, at) : NaN;
  if (Number.isNaN(y)) return undefined;

  const [x, z] = [stand.points.columns.x[at], stand.points.columns.z[at]];
  const give = GIVE * ground.cellSize;
  // A tree in a cave cannot be seen from afar.
  if (tier === "far" && ground.heightAt(x, z) > y + asset.height) return undefined;
  const step = Math.min(Math.floor(stand.column("rank")[at] * RANK_STEPS), RANK_STEPS - 1);
  const rank = rankAt(step, Math.abs(y - surfaceAt(ground, x, z)) > give);
  if (rank < order.minRank || rank >= order.maxRank) return undefined;
  if (rank >= density && !(tier === "near" && asset.collider)) return undefined;

  const turn = stand.rotationOf(at);
  const place = [x - area.minX, y - grown.originY, z - area.minZ, stand.column("scale")[at]];
  return Float32Array.of(
    ...place,
    turn.x,
    turn.y,
    turn.z,
    turn.w,
    1,
    1,
    1,
    firstModel + stand.variantOf(at) + rank,
  );
}

/** Sorted as the cell's own are. */
export function* addedInstancesOf(
  cell: Cell,
  ground: Ground,
  density: number,
): Generator<void, Float32Array> {
  const { grid, area, grown } = cell;
  const stands = grid.order.layers.flatMap(({ layer }) => addedStandsIn(ground, layer, area));
  if (stands.length === 0) return NONE;
  const tints = new GroundTints(Scatter.of(ground.terrain));
  const weights = new Uint8Array(ground.terrain.recipe.materials.length);
  const drawn: Float32Array[] = [];
  for (const stand of stands) {
    const { x, z } = stand.points.columns;
    for (let at = 0; at < x.length; at++) {
      if (at % ITEMS_PER_STEP === 0) yield;
      const instance = instanceOf(cell, ground, stand, at, density);
      if (!instance) continue;
      drawn.push(instance);
      if (stand.assetOf(at).groundTint === 0) continue;
      weights.fill(0)[materialInGround(ground, { x: x[at], y: grown.originY + instance[1], z: z[at] })] = 255;
      tints.match(weights, 0, stand.column("asset")[at], instance, 8);
    }
  }
  drawn.sort((a, b) => sortKeyOf(grid, a, 0) - sortKeyOf(grid, b, 0) || a[0] - b[0] || a[2] - b[2]);
  const instances = new Float32Array(drawn.length * INSTANCE_FLOATS);
  drawn.forEach((instance, index) => instances.set(instance, index * INSTANCE_FLOATS));
  return instances;
}

/** Merges two sorted lists. */
export function withAdded(packed: Packed, added: Float32Array, grid: FoliageGrid): Packed {
  if (added.length === 0) return packed;
  const own = packed.instances;
  const instances = new Float32Array(own.length + added.length);
  let { minY, maxY } = own.length > 0 ? packed : { minY: Infinity, maxY: -Infinity };
  let taken = 0;
  for (let start = 0; start < added.length; start += INSTANCE_FLOATS) {
    const [first, key] = [taken, sortKeyOf(grid, added, start)];
    while (taken < own.length && sortKeyOf(grid, own, taken) < key) taken += INSTANCE_FLOATS;
    instances.set(own.subarray(first, taken), first + start);
    instances.set(added.subarray(start, start + INSTANCE_FLOATS), taken + start);
    minY = Math.min(minY, added[start + 1]);
    maxY = Math.max(maxY, added[start + 1]);
  }
  instances.set(own.subarray(taken), taken + added.length);
  return { instances, minY, maxY };
}
