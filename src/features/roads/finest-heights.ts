/**
 * The heights behind a finest chunk near a road or a site. Three quarters of those lie between the columns of the lattice, and only
 * shade the picture. Grading is dear, so where it has moved the ground, they are blended from the columns around them.
 */
import { areaAround } from "../../base/geometry.js";
import { generateLayers } from "../../terrain/layers.js";
import type { Terrain } from "../../terrain/terrain.js";
import { SAMPLE_SIDE, SAMPLE_STRIDE, type ChunkSamples } from "../surface/chunk-samples.js";

/** Columns of the lattice, from the one before the first sample. */
const SIDE = SAMPLE_SIDE / 2 + 1;

interface Lattice {
  readonly heights: Float32Array;
  readonly isMoved: Uint8Array;
}

function* gradeLattice(
  terrain: Terrain,
  { x, z }: ChunkSamples,
  rowsPerStep: number,
): Generator<void, Lattice> {
  const { workspace, cellSize: spacing } = terrain;
  const [heights, isMoved] = [new Float32Array(SIDE * SIDE), new Uint8Array(SIDE * SIDE)];
  for (let row = 0; row < SIDE; row += rowsPerStep) {
    const rows = Math.min(rowsPerStep, SIDE - row);
    workspace.useGrid({ x: x - spacing, z: z + (row - 1) * spacing, columns: SIDE, rows, spacing });
    // SIDE is a multiple of four, so the workspace's rows have no padding.
    const [{ height, count }, first] = [workspace, row * SIDE];
    generateLayers(terrain.layers, workspace, height);
    heights.set(height.subarray(0, count), first);
    terrain.earthworks?.apply(workspace, height, terrain.waters);
    for (let at = 0; at < count; at++) isMoved[first + at] = Number(height[at] !== heights[first + at]);
    workspace.kernels.snapHeights(workspace, height);
    heights.set(height.subarray(0, count), first);
    yield;
  }
  return { heights, isMoved };
}

function blendInto(samples: Float32Array, { heights, isMoved }: Lattice, row: number): void {
  const [south, north] = [((row + 1) >> 1) * SIDE, ((row + 2) >> 1) * SIDE];
  for (let column = 0; column < SAMPLE_SIDE; column++) {
    const west = (column + 1) >> 1;
    const east = (column + 2) >> 1;
    if (isMoved[south + west] | isMoved[south + east] | isMoved[north + west] | isMoved[north + east]) {
      samples[row * SAMPLE_STRIDE + column] =
        (heights[south + west] + heights[south + east] + heights[north + west] + heights[north + east]) / 4;
    }
  }
}

/** Returns false, and writes nothing, where no road or site is near. */
export function* fillFinestHeights(
  terrain: Terrain,
  samples: ChunkSamples,
  rowsPerStep: number,
): Generator<void, boolean> {
  const { workspace } = terrain;
  const { x, z, spacing, heights } = samples;
  const half = (SAMPLE_SIDE * spacing) / 2;
  if (!terrain.earthworks?.clearingIn(areaAround(x + half, z + half, half + 2 * spacing))) return false;
  const lattice = yield* gradeLattice(terrain, samples, rowsPerStep);
  for (let row = 0; row < SAMPLE_SIDE; row += rowsPerStep) {
    const rows = Math.min(rowsPerStep, SAMPLE_SIDE - row);
    workspace.useGrid({ x: x - spacing, z: z + (row - 1) * spacing, columns: SAMPLE_SIDE, rows, spacing });
    generateLayers(terrain.layers, workspace, workspace.height);
    workspace.kernels.snapHeights(workspace, workspace.height);
    heights.set(workspace.height.subarray(0, workspace.count), row * SAMPLE_STRIDE);
    for (let own = row; own < row + rows; own++) blendInto(heights, lattice, own);
    yield;
  }
  return true;
}
