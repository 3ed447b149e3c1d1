/** A map's sea, lakes and rivers. */
import type { SampleGrid } from "../../kernels/workspace.js";
import { clamp } from "../../base/geometry.js";
import type { Terrain } from "../../terrain/terrain.js";

/** The side of what fits the workspace. */
const BLOCK = 128;
/** In pixels. A narrower river would break up into dots, so it is drawn this wide. */
const LEAST_HALF_WIDTH = 0.4;

/** For each pixel of a grid. */
export interface MapWater {
  /** How much of it is water, from 0 to 1. */
  readonly covers: Float32Array;
  readonly depths: Float32Array;
}

export function surveyWater(terrain: Terrain, grid: SampleGrid): MapWater {
  const { workspace, waters } = terrain;
  const { spacing } = grid;
  const [covers, depths] = [0, 1].map(() => new Float32Array(grid.columns * grid.rows));
  for (let near = 0; near < grid.rows && !waters.isEmpty; near += BLOCK) {
    for (let left = 0; left < grid.columns; left += BLOCK) {
      const [columns, rows] = [Math.min(BLOCK, grid.columns - left), Math.min(BLOCK, grid.rows - near)];
      workspace.useGrid({ x: grid.x + left * spacing, z: grid.z + near * spacing, columns, rows, spacing });
      const heights = terrain.generateHeights();
      const { level, offRiver, halfWidth } = waters.survey(workspace, heights);
      for (let index = 0; index < columns * rows; index++) {
        const [column, row] = [index % columns, Math.floor(index / columns)];
        const [at, pixel] = [row * workspace.stride + column, (near + row) * grid.columns + left + column];
        const isThin = offRiver[at] < Infinity && halfWidth[at] < spacing;
        const line = Math.max(halfWidth[at] / spacing, LEAST_HALF_WIDTH) + 0.5 - offRiver[at] / spacing;
        depths[pixel] = Math.max(level[at] - heights[at], 0);
        covers[pixel] = depths[pixel] > 0 ? 1 : isThin ? clamp(line, 0, 1) : 0;
      }
    }
  }
  return { covers, depths };
}
