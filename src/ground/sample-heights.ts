/** Heights on a whole grid, generated a block at a time and never cached. */
import type { SampleGrid } from "../kernels/workspace.js";
import { clamp } from "../base/geometry.js";
import type { Terrain } from "../terrain/terrain.js";
import { heightInCell, type CellCorners } from "./cell.js";
import type { GridRange } from "./edit-tree.js";
import type { Ground } from "./ground.js";

/** A block's plane stays within a processor's first-level cache. */
const BLOCK_COLUMNS = 128;
const BLOCK_ROWS = 64;

/** Off the lattice each sample needs two lattice lines on each axis. */
const LOOSE_BLOCK = 64;
const EDITED_BLOCK = 8;

/** Each layer and mask reads the regions under a block again. Within this many metres, they are all still cached. */
const BLOCK_SIDE = 16_384;

function samplesPerBlock(most: number, spacing: number): number {
  return clamp(4 * Math.floor(BLOCK_SIDE / spacing / 4), 4, most);
}

/** For each sample on one axis: its first lattice line among those generated, and its fraction of the cell. */
interface AxisCells {
  readonly lines: number;
  readonly line: Int32Array;
  readonly fraction: Float64Array;
}

/** Generated heights alone. */
export function sampleOnLattice(terrain: Terrain, grid: SampleGrid, into: Float32Array): void {
  const { workspace } = terrain;
  const { spacing } = grid;
  const [blockColumns, blockRows] = [BLOCK_COLUMNS, BLOCK_ROWS].map((most) => samplesPerBlock(most, spacing));
  for (let row = 0; row < grid.rows; row += blockRows) {
    for (let column = 0; column < grid.columns; column += blockColumns) {
      workspace.useGrid({
        x: grid.x + column * spacing,
        z: grid.z + row * spacing,
        columns: Math.min(blockColumns, grid.columns - column),
        rows: Math.min(blockRows, grid.rows - row),
        spacing,
      });
      const start = row * grid.columns + column;
      workspace.copyOut(terrain.generateHeights(), into, { start, stride: grid.columns });
    }
  }
}

/** Writes the lattice lines on both sides of each rising position to `axis`, each line once. */
function locate(positions: readonly number[], cellSize: number, axis: Float64Array): AxisCells {
  const line = new Int32Array(positions.length);
  const fraction = new Float64Array(positions.length);
  let lines = 0;
  let lastLine = -Infinity;
  positions.forEach((position, index) => {
    const cell = Math.floor(position / cellSize);
    for (let next = Math.max(cell, lastLine + 1); next <= cell + 1; next++) axis[lines++] = next * cellSize;
    lastLine = cell + 1;
    line[index] = lines - 2;
    fraction[index] = position / cellSize - cell;
  });
  return { lines, line, fraction };
}

function sampleOffLattice(terrain: Terrain, grid: SampleGrid, into: Float32Array): void {
  const { workspace, cellSize } = terrain;
  const block = samplesPerBlock(LOOSE_BLOCK, grid.spacing);
  const corners: CellCorners = { h00: 0, h10: 0, h01: 0, h11: 0 };
  const positions = (origin: number, first: number, count: number): number[] =>
    Array.from(
      { length: Math.min(block, count - first) },
      (_, index) => origin + (first + index) * grid.spacing,
    );

  for (let firstRow = 0; firstRow < grid.rows; firstRow += block) {
    const rows = locate(positions(grid.z, firstRow, grid.rows), cellSize, workspace.zs);
    for (let firstColumn = 0; firstColumn < grid.columns; firstColumn += block) {
      const columns = locate(positions(grid.x, firstColumn, grid.columns), cellSize, workspace.xs);
      workspace.useAxes(columns.lines, rows.lines);
      const heights = terrain.generateHeights();
      const { stride } = workspace;

      for (let row = 0; row < rows.line.length; row++) {
        const start = (firstRow + row) * grid.columns + firstColumn;
        for (let column = 0; column < columns.line.length; column++) {
          const index = rows.line[row] * stride + columns.line[column];
          corners.h00 = heights[index];
          corners.h10 = heights[index + 1];
          corners.h01 = heights[index + stride];
          corners.h11 = heights[index + stride + 1];
          into[start + column] = heightInCell(corners, columns.fraction[column], rows.fraction[row]);
        }
      }
    }
  }
}

/** Halves a part of the grid until it is plain, or small enough to ask for each sample. */
function resampleEdited(ground: Ground, grid: SampleGrid, part: GridRange, into: Float32Array): void {
  const { x, z, spacing } = grid;
  const { minX, minZ, maxX, maxZ } = part;
  const area = {
    minX: x + minX * spacing,
    minZ: z + minZ * spacing,
    maxX: x + maxX * spacing,
    maxZ: z + maxZ * spacing,
  };
  if (ground.isPlainIn(area)) return;
  if (maxX - minX >= Math.max(maxZ - minZ, EDITED_BLOCK)) {
    const middle = (minX + maxX) >> 1;
    resampleEdited(ground, grid, { ...part, maxX: middle }, into);
    resampleEdited(ground, grid, { ...part, minX: middle + 1 }, into);
  } else if (maxZ - minZ >= EDITED_BLOCK) {
    const middle = (minZ + maxZ) >> 1;
    resampleEdited(ground, grid, { ...part, maxZ: middle }, into);
    resampleEdited(ground, grid, { ...part, minZ: middle + 1 }, into);
  } else {
    for (let row = minZ; row <= maxZ; row++) {
      for (let column = minX; column <= maxX; column++) {
        into[row * grid.columns + column] = ground.heightAt(x + column * spacing, z + row * spacing);
      }
    }
  }
}

/** Generated heights alone: between the lattice's points, those of its triangles. */
export function sampleGenerated(terrain: Terrain, grid: SampleGrid, into: Float32Array): void {
  const isOnLattice = [grid.x, grid.z, grid.spacing].every((value) => value % terrain.cellSize === 0);
  (isOnLattice ? sampleOnLattice : sampleOffLattice)(terrain, grid, into);
}

/** Fills `into` with what `heightAt` gives at each sample, rounded to float32. */
export function sampleHeights(ground: Ground, grid: SampleGrid, into: Float32Array): void {
  sampleGenerated(ground.terrain, grid, into);
  resampleEdited(ground, grid, { minX: 0, minZ: 0, maxX: grid.columns - 1, maxZ: grid.rows - 1 }, into);
}
