/** Takes those cells out of a chunk's water that simulated water is drawn over. A patch is as large as a finest chunk. */
import { CHUNK_SIDE } from "../../src/features/surface/chunk-layout.js";
import { SIDE } from "../../src/features/water/spans.js";
import { CELL_TRIANGLES } from "../../src/ground/cell.js";
import type { ChunkMesh } from "../surface/chunk-mesh.js";
import { PATCH_TILES, type Patch } from "./patch.js";

/** Indices in a cell, and the step from the cell's first vertex to its first index. */
const CELL = CELL_TRIANGLES.length;
const FIRST = CELL_TRIANGLES[0][1] * CHUNK_SIDE + CELL_TRIANGLES[0][0];

export function hideCovered({ water, drawn: { level, x, z } }: ChunkMesh, patches: Iterable<Patch>): void {
  if (!water || water.isDisposed()) return;
  const { triangles } = water;
  // For each cell, by its first vertex: the share of it that is covered.
  let covered: Float32Array | undefined;
  const cellsPerTile = SIDE / 2 ** level;
  for (const patch of patches) {
    if (patch.x >> level !== x || patch.z >> level !== z) continue;
    covered ??= new Float32Array(CHUNK_SIDE * CHUNK_SIDE);
    for (let at = 0; at < PATCH_TILES * PATCH_TILES; at++) {
      if (!(patch.cover & (1 << at))) continue;
      const left = ((patch.x - (x << level)) * PATCH_TILES + (at % PATCH_TILES)) * cellsPerTile;
      const top = ((patch.z - (z << level)) * PATCH_TILES + Math.floor(at / PATCH_TILES)) * cellsPerTile;
      for (let row = Math.floor(top); row < top + cellsPerTile; row++) {
        for (let column = Math.floor(left); column < left + cellsPerTile; column++)
          covered[row * CHUNK_SIDE + column] += Math.min(cellsPerTile, 1) ** 2;
      }
    }
  }
  if (!covered && water.subMeshes[0].indexCount === triangles.length) return;
  water.showOnly(triangles.filter((_, at) => (covered?.[triangles[at - (at % CELL)] - FIRST] ?? 0) < 1));
}
