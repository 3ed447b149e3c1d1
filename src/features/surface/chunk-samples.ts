/** The heights behind a chunk, and the splat map made from them. Both are made a few rows at a time. */
import { findHook } from "../../terrain/feature.js";
import { SLOPE_STENCIL_CELLS, type Terrain } from "../../terrain/terrain.js";
import type { Plane } from "../../kernels/types.js";
import { SPLAT_SIDE } from "./chunk-layout.js";

/**
 * One sample per texel. One more before the first lets neighbours' normals match, and those after the last reach
 * as far as the slope stencil does in the finest chunks, whose texels are half a cell.
 */
export const SAMPLE_SIDE = 1 + SPLAT_SIDE + 2 * SLOPE_STENCIL_CELLS;
/** Rows are padded as the workspace pads them, so a band of rows is copied in one piece. */
export const SAMPLE_STRIDE = (SAMPLE_SIDE + 3) & ~3;

export interface ChunkSamples {
  /** The chunk's corner, in metres. */
  readonly x: number;
  readonly z: number;
  /** Metres between texels. */
  readonly spacing: number;
  readonly coarseness: number;
  readonly heights: Float32Array;
}

/** Where the height under a texel lies in `ChunkSamples.heights`. */
export function sampleIndex(column: number, row: number): number {
  return (row + 1) * SAMPLE_STRIDE + column + 1;
}

export function* fillHeights(terrain: Terrain, samples: ChunkSamples, rowsPerStep: number): Generator<void> {
  const { workspace } = terrain;
  const { x, z, spacing, heights } = samples;
  const fillFinest = findHook(terrain.recipe.features, ({ fillFinestHeights }) => fillFinestHeights);
  if (fillFinest && spacing < terrain.cellSize && (yield* fillFinest(terrain, samples, rowsPerStep))) return;
  for (let row = 0; row < SAMPLE_SIDE; row += rowsPerStep) {
    const rows = Math.min(rowsPerStep, SAMPLE_SIDE - row);
    workspace.useGrid({ x: x - spacing, z: z + (row - 1) * spacing, columns: SAMPLE_SIDE, rows, spacing });
    terrain.fromAfar(samples.coarseness, () => terrain.generateHeights());
    heights.set(workspace.height.subarray(0, workspace.count), row * SAMPLE_STRIDE);
    yield;
  }
}

/** Fills the bands that `Chunk.splat` describes. `lifts` is how much of each height is sculpted. */
export function* fillSplatMap(
  terrain: Terrain,
  { samples, splat, lifts }: { samples: ChunkSamples; splat: Uint32Array; lifts: Float32Array | undefined },
  rowsPerStep: number,
): Generator<void> {
  const { workspace } = terrain;
  const { x, z, spacing, heights } = samples;
  const stencilTexels = (SLOPE_STENCIL_CELLS * terrain.cellSize) / spacing;
  for (let row = 0; row < SPLAT_SIDE; row += rowsPerStep) {
    const rows = Math.min(rowsPerStep, SPLAT_SIDE - row);
    const copyToBand = (band: number): void => {
      const start = (band * SPLAT_SIDE + row) * SPLAT_SIDE;
      workspace.copyOut(workspace.texels, splat, { start, stride: SPLAT_SIDE, columns: SPLAT_SIDE, rows });
    };

    const load = (plane: Plane, start: number): void =>
      plane.set(heights.subarray(start, start + workspace.count));

    workspace.useAxes(SAMPLE_SIDE, rows + 2);
    load(workspace.height, sampleIndex(-1, row - 1));
    workspace.kernels.packNormals(workspace, workspace.texels, workspace.height, spacing);
    copyToBand(0);

    // The grid is wider than the band, so that its rows line up with those of the samples.
    workspace.useGrid({ x, z: z + row * spacing, columns: SAMPLE_SIDE, rows, spacing });
    load(workspace.height, sampleIndex(0, row));
    const loadStencil = (): void => {
      load(workspace.east, sampleIndex(stencilTexels, row));
      load(workspace.north, sampleIndex(0, row + stencilTexels));
    };
    // In a far chunk the stencil ends between texels, and sculpting is read along the line to the next.
    const generateStencil = (): void => {
      terrain.generateStencil();
      for (let index = 0, at = sampleIndex(0, row); lifts && index < workspace.count; index++, at++) {
        workspace.east[index] += lifts[at] + (lifts[at + 1] - lifts[at]) * stencilTexels;
        workspace.north[index] += lifts[at] + (lifts[at + SAMPLE_STRIDE] - lifts[at]) * stencilTexels;
      }
    };
    terrain.fromAfar(samples.coarseness, () =>
      terrain.weighMaterials(
        (group) => copyToBand(1 + group),
        stencilTexels >= 1 ? loadStencil : generateStencil,
      ),
    );
    yield;
  }
}
