import { BoundedCache } from "../math/bounded-cache.js";
import type { Area, Vec3 } from "../math/geometry.js";
import { MATERIALS_PER_TEXEL } from "../terrain/materials.js";
import type { Terrain } from "../terrain/terrain.js";
import { heightInCell, normalInCell, type CellCorners } from "./cell.js";

/** Queries generate a patch at a time. 16 samples a side fill the SIMD lanes, and are cheap enough for a lone query. */
export const PATCH_CELLS = 15;
const PATCH_SIDE = PATCH_CELLS + 1;
/** About 5 MB, and more than a ray of the default range crosses. */
const CACHED_PATCHES = 4096;

interface Patch {
  readonly x: number;
  readonly z: number;
  readonly heights: Float32Array;
  readonly highest: number;
}

/** Point queries on the triangles of the lattice. Arguments are trusted. */
export class Ground {
  readonly terrain: Terrain;
  readonly cellSize: number;
  readonly #patches = new BoundedCache<number, Patch>(CACHED_PATCHES);
  readonly #corners: CellCorners = { h00: 0, h10: 0, h01: 0, h11: 0 };
  #latest: Patch | undefined;

  constructor(terrain: Terrain) {
    this.terrain = terrain;
    this.cellSize = terrain.cellSize;
  }

  /** The result is reused by the next call. */
  cornersOf(cellX: number, cellZ: number): CellCorners {
    const { x, z, heights } = this.#patch(Math.floor(cellX / PATCH_CELLS), Math.floor(cellZ / PATCH_CELLS));
    const index = (cellZ - z * PATCH_CELLS) * PATCH_SIDE + (cellX - x * PATCH_CELLS);
    const corners = this.#corners;
    corners.h00 = heights[index];
    corners.h10 = heights[index + 1];
    corners.h01 = heights[index + PATCH_SIDE];
    corners.h11 = heights[index + PATCH_SIDE + 1];
    return corners;
  }

  heightAt(x: number, z: number): number {
    const cellX = Math.floor(x / this.cellSize);
    const cellZ = Math.floor(z / this.cellSize);
    return heightInCell(this.cornersOf(cellX, cellZ), x / this.cellSize - cellX, z / this.cellSize - cellZ);
  }

  normalAt(x: number, z: number): Vec3 {
    const { cellSize } = this;
    const cellX = Math.floor(x / cellSize);
    const cellZ = Math.floor(z / cellSize);
    return normalInCell(this.cornersOf(cellX, cellZ), x / cellSize - cellX, z / cellSize - cellZ, cellSize);
  }

  /** The name of the material with the most weight at the nearest lattice point. */
  materialAt(x: number, z: number): string {
    const { terrain, cellSize } = this;
    const snap = (value: number): number => Math.round(value / cellSize) * cellSize;
    terrain.workspace.useGrid({ x: snap(x), z: snap(z), columns: 1, rows: 1, spacing: cellSize });
    terrain.generateHeights();

    let heaviest = 0;
    let mostWeight = 0;
    terrain.weighMaterials((group) => {
      for (let channel = 0; channel < MATERIALS_PER_TEXEL; channel++) {
        const weight = (terrain.workspace.texels[0] >>> (channel * 8)) & 0xff;
        if (weight <= mostWeight) continue;
        mostWeight = weight;
        heaviest = group * MATERIALS_PER_TEXEL + channel;
      }
    });
    return terrain.recipe.materials[heaviest].name;
  }

  highestInPatch(patchX: number, patchZ: number): number {
    return this.#patch(patchX, patchZ).highest;
  }

  /** Whether the ground may reach `height` in `area`. It errs toward yes, by up to a patch. */
  mayReach(area: Area, height: number): boolean {
    if (height > this.terrain.ceiling) return false;
    const size = PATCH_CELLS * this.cellSize;
    for (let z = Math.floor(area.minZ / size); z * size <= area.maxZ; z++) {
      for (let x = Math.floor(area.minX / size); x * size <= area.maxX; x++) {
        if (this.highestInPatch(x, z) >= height) return true;
      }
    }
    return false;
  }

  #patch(x: number, z: number): Patch {
    if (this.#latest?.x === x && this.#latest.z === z) return this.#latest;
    // The key is a small integer, which maps look up fastest. Patches far apart may share one.
    const key = ((x & 0x7fff) << 15) | (z & 0x7fff);
    let patch = this.#patches.get(key);
    if (patch?.x !== x || patch.z !== z) {
      patch = this.#generatePatch(x, z);
      this.#patches.set(key, patch);
    }
    return (this.#latest = patch);
  }

  #generatePatch(x: number, z: number): Patch {
    const { terrain, cellSize } = this;
    const size = PATCH_CELLS * cellSize;
    terrain.workspace.useGrid({
      x: x * size,
      z: z * size,
      columns: PATCH_SIDE,
      rows: PATCH_SIDE,
      spacing: cellSize,
    });
    const heights = terrain.generateHeights().slice(0, PATCH_SIDE * PATCH_SIDE);
    let highest = -Infinity;
    for (let index = 0; index < heights.length; index++)
      if (heights[index] > highest) highest = heights[index];
    return { x, z, heights, highest };
  }
}
