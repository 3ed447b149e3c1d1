/** The meshes of a tree with public options. */
import { pliancyOf } from "../plants/grow.js";
import type { PlantMesh } from "../plants/shape.js";
import { buildTree } from "../plants/tree.js";
import { planTree } from "./plan.js";
import type { TreeSettings } from "./schema.js";

/** One level of detail. Its leaves' triangles come before its wood's. */
export interface PlantLevel {
  readonly mesh: PlantMesh;
  readonly leafTriangles: number;
  /** Its leaves have no transparency. */
  readonly isSolid: boolean;
}

/** The wood's triangles at a coarser level, from those at the finest. It always has room for the trunk. */
export const coarseWood = (finest: number, lod: number) => Math.max(finest / (lod === 1 ? 4 : 28), 100 / lod);

/** The levels that `lods` names, in order. */
export function* buildTreeLevels(
  settings: TreeSettings,
  lods: readonly number[],
): Generator<void, PlantLevel[]> {
  const { tree, canopy } = yield* planTree(settings);
  const { shape, habit } = tree;
  const levels: PlantLevel[] = [];
  let [top, finestWood, leafTriangles] = [0, 0, 0];
  // The finest level gives the others their fit to the height.
  for (const lod of new Set([0, ...lods])) {
    const builder = yield* buildTree(tree, canopy.leaves, lod, (used) => {
      leafTriangles = used;
      if (lod === 0) return settings.woodTriangles ?? Infinity;
      return Math.max(coarseWood(finestWood, lod), (habit.triangles[lod] ?? 0) - used);
    });
    if (lod === 0) [top, finestWood] = [builder.top, builder.triangleCount - leafTriangles];
    if (!lods.includes(lod)) continue;
    const mesh = yield* builder.finish(
      shape.height,
      shape.height / top,
      pliancyOf(shape.recipe),
      leafTriangles,
    );
    levels.push({ mesh, leafTriangles, isSolid: canopy.isSolid ?? false });
  }
  return levels;
}
