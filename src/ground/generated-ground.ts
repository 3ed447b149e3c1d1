import { GridCache } from "../base/grid-cache.js";
import { requireHook } from "../terrain/feature.js";
import type { Terrain } from "../terrain/terrain.js";
import type { CellCorners } from "./cell.js";
import type { GridRange } from "./edit-tree.js";
import { NO_STACK, type Stack } from "./stack.js";

/** Queries generate a patch at a time. 16 samples a side fill the SIMD lanes, and are cheap enough for a lone query. */
export const PATCH_CELLS = 15;
const PATCH_SIDE = PATCH_CELLS + 1;
/** About 5 MB, and more than a ray of the default range crosses. */
const CACHED_PATCHES = 4096;
/** About 15 MB where all of them hold a tunnel. */
const CACHED_STACKS = 2048;

interface Patch {
  readonly x: number;
  readonly z: number;
  readonly heights: Float32Array;
  readonly highest: number;
}

const groundsByTerrain = /* @__PURE__ */ new WeakMap<Terrain, GeneratedGround>();

/** The ground as the definition gives it, made on demand and cached. */
export class GeneratedGround {
  readonly terrain: Terrain;
  readonly #patches = new GridCache<Patch>(CACHED_PATCHES);
  readonly #stacksByLevel: GridCache<Stack>[] = [];

  private constructor(terrain: Terrain) {
    this.terrain = terrain;
  }

  /** One for each terrain, so that a world and the jobs on its thread share their caches. */
  static of(terrain: Terrain): GeneratedGround {
    const ground = groundsByTerrain.get(terrain) ?? new GeneratedGround(terrain);
    groundsByTerrain.set(terrain, ground);
    return ground;
  }

  readCorners(cellX: number, cellZ: number, into: CellCorners): void {
    const { x, z, heights } = this.#patch(Math.floor(cellX / PATCH_CELLS), Math.floor(cellZ / PATCH_CELLS));
    const index = (cellZ - z * PATCH_CELLS) * PATCH_SIDE + (cellX - x * PATCH_CELLS);
    into.h00 = heights[index];
    into.h10 = heights[index + 1];
    into.h01 = heights[index + PATCH_SIDE];
    into.h11 = heights[index + PATCH_SIDE + 1];
  }

  /** Row-major, for a range of lattice columns. */
  heightsIn({ minX, minZ, maxX, maxZ }: GridRange): Float32Array {
    const columns = maxX - minX + 1;
    const into = new Float32Array(columns * (maxZ - minZ + 1));
    for (let patchZ = Math.floor(minZ / PATCH_CELLS); patchZ * PATCH_CELLS <= maxZ; patchZ++) {
      for (let patchX = Math.floor(minX / PATCH_CELLS); patchX * PATCH_CELLS <= maxX; patchX++) {
        const { heights } = this.#patch(patchX, patchZ);
        const [firstX, firstZ] = [patchX * PATCH_CELLS, patchZ * PATCH_CELLS];
        const fromX = Math.max(firstX, minX);
        const count = Math.min(firstX + PATCH_CELLS - 1, maxX) - fromX + 1;
        for (let z = Math.max(firstZ, minZ); z < firstZ + PATCH_CELLS && z <= maxZ; z++) {
          const from = ((z - firstZ) * PATCH_SIDE + fromX - firstX) | 0;
          const to = ((z - minZ) * columns + fromX - minX) | 0;
          for (let step = 0; step < count; step++) into[to + step] = heights[from + step];
        }
      }
    }
    return into;
  }

  highestInPatch(patchX: number, patchZ: number): number {
    return this.#patch(patchX, patchZ).highest;
  }

  /** The caves and rocks in a stack of the lattice, or of every 2ⁿth sample of it. */
  stackAt(x: number, z: number, level = 0): Stack {
    const { terrain } = this;
    if (terrain.volumes.isEmpty) return NO_STACK;
    const stacks = (this.#stacksByLevel[level] ??= new GridCache(
      level === 0 ? CACHED_STACKS : CACHED_STACKS / 4,
    ));
    const known = stacks.get(x, z);
    if (known) return known;
    const generate = requireHook(
      terrain.recipe.features,
      "generateStack",
      ({ generateStack }) => generateStack,
    );
    return stacks.add(generate(terrain, x, z, terrain.cellSize * (1 << level)));
  }

  #patch(x: number, z: number): Patch {
    return this.#patches.get(x, z) ?? this.#patches.add(this.#generatePatch(x, z));
  }

  #generatePatch(x: number, z: number): Patch {
    const { terrain } = this;
    const size = PATCH_CELLS * terrain.cellSize;
    terrain.workspace.useGrid({
      x: x * size,
      z: z * size,
      columns: PATCH_SIDE,
      rows: PATCH_SIDE,
      spacing: terrain.cellSize,
    });
    const heights = terrain.generateHeights().slice(0, PATCH_SIDE * PATCH_SIDE);
    let highest = -Infinity;
    for (let index = 0; index < heights.length; index++)
      if (heights[index] > highest) highest = heights[index];
    return { x, z, heights, highest };
  }
}
