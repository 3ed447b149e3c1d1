import { clamp, growArea, HEIGHT_STEPS_PER_METRE } from "../../base/geometry.js";
import type { Ground } from "../ground.js";
import { findTop, type Shaping } from "./sculpt.js";

const MAX_BLUR_CELLS = 16;
/** How far from a column the ground can count. */
export const SMOOTHING_REACH_CELLS = 2 * MAX_BLUR_CELLS;

/**
 * Sums each run of `2 * reach + 1` values along the rows, and returns the result turned on its side. The values are whole
 * numbers, so a sum is exact wherever its tile began.
 */
function sumAndTurn(values: Float64Array, columns: number, reach: number): Float64Array {
  const rows = values.length / columns;
  const sums = new Float64Array((columns - 2 * reach) * rows);
  for (let row = 0; row < rows; row++) {
    for (let column = 0, sum = 0; column < columns; column++) {
      sum += values[row * columns + column];
      if (column < 2 * reach) continue;
      sums[(column - 2 * reach) * rows + row] = sum;
      sum -= values[row * columns + column - 2 * reach];
    }
  }
  return sums;
}

/** Draws each column toward a tent-weighted average of those within half the brush's radius. */
export function smoothing(start: Ground, radius: number): Shaping {
  const reach = clamp(Math.round(radius / start.cellSize / 4), 1, MAX_BLUR_CELLS);
  const width = 2 * reach + 1;
  return {
    targetsIn(tile) {
      const block = start.blockOf(growArea(tile, 2 * reach));
      const { range } = block;
      const top = { height: 0, solidY: 0, openY: 0, isHeightSurface: true };
      let values: Float64Array = new Float64Array(block.heights.length);
      for (let z = range.minZ, at = 0; z <= range.maxZ; z++) {
        for (let x = range.minX; x <= range.maxX; x++) {
          values[at++] = Math.round(findTop(block, x, z, top).height * HEIGHT_STEPS_PER_METRE);
        }
      }
      let { columns } = block;
      for (let pass = 0; pass < 4; pass++) {
        const rows = values.length / columns;
        values = sumAndTurn(values, columns, reach);
        columns = rows;
      }
      const divisor = width * width * width * width * HEIGHT_STEPS_PER_METRE;
      return (x, z) => values[(z - tile.minZ) * columns + x - tile.minX] / divisor;
    },
  };
}
