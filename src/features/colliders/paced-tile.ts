/** A tile's heightfield is sampled in one step, which is too long where each sample calls one of the game's operators. */
import { GeneratedGround, PATCH_CELLS } from "../../ground/generated-ground.js";
import type { Terrain } from "../../terrain/terrain.js";
import { COLLIDER_CELLS, layOutTile, type TileLayout } from "./collider-tile.js";
import type { KnownHeights } from "../../terrain/known-heights.js";

function* generateTile(terrain: Terrain, tile: { x: number; z: number }): Generator<undefined, KnownHeights> {
  const generated = GeneratedGround.of(terrain);
  const [minX, minZ] = [tile.x * COLLIDER_CELLS, tile.z * COLLIDER_CELLS];
  const [maxX, maxZ] = [minX + COLLIDER_CELLS, minZ + COLLIDER_CELLS];
  // Friction and volumes read the same patches, and so find them cached.
  for (let z = Math.floor(minZ / PATCH_CELLS); z * PATCH_CELLS <= maxZ; z++) {
    for (let x = Math.floor(minX / PATCH_CELLS); x * PATCH_CELLS <= maxX; x++) {
      generated.highestInPatch(x, z);
      yield;
    }
  }
  return { minX, minZ, side: COLLIDER_CELLS + 1, heights: generated.heightsIn({ minX, minZ, maxX, maxZ }) };
}

const heightsByLayout = /* @__PURE__ */ new WeakMap<TileLayout, KnownHeights>();

/** `layOutTile`, but a tile's heights are made first, a patch at a time, and are kept for later edits. */
export function* layOutInPatches(...order: Parameters<typeof layOutTile>): ReturnType<typeof layOutTile> {
  const [{ terrain }, tile, old] = order;
  const known = (old && heightsByLayout.get(old.layout)) ?? (yield* generateTile(terrain, tile));
  const steps = layOutTile(...order);
  for (;;) {
    const progress = terrain.knowing(known, () => steps.next());
    if (progress.done) {
      heightsByLayout.set(progress.value, known);
      return progress.value;
    }
    yield progress.value;
  }
}
