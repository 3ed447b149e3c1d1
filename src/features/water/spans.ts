/** The ground as water sees it: in each column of the lattice, the spans of air between a floor and a roof. Heights are whole numbers. */
import { scaleArea } from "../../base/geometry.js";
import type { Block } from "../../ground/block.js";
import { BRICK_SIDE, PLANE_LIFT } from "../../ground/brick.js";
import type { GridRange } from "../../ground/edit-tree.js";
import type { Ground } from "../../ground/ground.js";
import { UNITS } from "../../kernels/flow.js";

/** Columns along a tile's side. */
export const SIDE = 16;
export const COLUMNS = SIDE * SIDE;
/** The roof of the topmost span. */
export const SKY = 0x7fffffff;
/** The level of a column without natural water. */
export const DRY = -SKY;

/** The generated ground of a tile, and the sea, lake or river over it. Each array has an entry for each column. */
export interface Nature {
  readonly beds: Int32Array;
  readonly levels: Int32Array;
  /** Along x and along z, in metres a second. */
  readonly flows: readonly Float32Array[];
}

/** Column by column, from the bottom up. */
export interface Spans {
  /** Of each column, and then the end of the last. */
  readonly starts: Int32Array;
  readonly floors: Int32Array;
  readonly roofs: Int32Array;
}

export function rangeOf(x: number, z: number, margin = 0): GridRange {
  const [minX, minZ] = [x * SIDE - margin, z * SIDE - margin];
  return { minX, minZ, maxX: minX + SIDE - 1 + 2 * margin, maxZ: minZ + SIDE - 1 + 2 * margin };
}

/** The range is a square whose side is a multiple of four, so the workspace's rows have no padding. */
export function surveyNature({ terrain, generated, cellSize: spacing }: Ground, range: GridRange): Nature {
  const { workspace, waters } = terrain;
  const heights = generated.heightsIn(range);
  const side = range.maxX - range.minX + 1;
  workspace.useGrid({ x: range.minX * spacing, z: range.minZ * spacing, columns: side, rows: side, spacing });
  // Only `shore` depends on the heights, and it is not read here.
  const { level, flowX, flowZ } = waters.survey(workspace, workspace.height);
  const [beds, levels] = [new Int32Array(heights.length), new Int32Array(heights.length)];
  for (let at = 0; at < heights.length; at++) {
    beds[at] = heights[at] * UNITS;
    levels[at] = level[at] > heights[at] ? Math.ceil(level[at] * UNITS) : DRY;
  }
  return { beds, levels, flows: [flowX, flowZ].map((flow) => flow.slice(0, heights.length)) };
}

/** Where rock and air take turns in a column, from the bottom up. The first is a floor. */
function crossingsOf(block: Block, x: number, z: number): number[] {
  const level = block.levelAt(x, z);
  const { bricks, firstY, endY } = block.stackAt(x, z);
  const toUnits = (y: number): number => Math.round((y * block.cellSize + PLANE_LIFT) * UNITS);
  if (bricks.length === 0) return [toUnits(level)];
  const crossings: number[] = [];
  const surface = Math.floor(level / BRICK_SIDE);
  for (let brickY = Math.min(firstY, surface); brickY <= Math.max(endY, surface + 1); brickY += 4) {
    const signs = block.signs(x, brickY, z);
    // An even count of crossings ends in rock.
    let turns = signs ^ ((signs << 1) | (~crossings.length & 1));
    for (; turns !== 0; turns &= turns - 1) {
      const y = brickY * BRICK_SIDE + 31 - Math.clz32(turns & -turns);
      const [rock, air] = crossings.length & 1 ? [y, y - 1] : [y - 1, y];
      crossings.push(toUnits(rock + (air - rock) * block.crossing(x, rock, z, x, air, z)));
    }
  }
  return crossings;
}

/** `columnAt` gives a column's floors and roofs in turn, without the sky. */
export function joinSpans(columnAt: (column: number) => readonly number[]): Spans {
  const [starts, floors, roofs]: number[][] = [[0], [], []];
  for (let column = 0; column < COLUMNS; column++) {
    const crossings = columnAt(column);
    for (let at = 0; at < crossings.length; at += 2) {
      floors.push(crossings[at]);
      roofs.push(crossings[at + 1] ?? SKY);
    }
    starts.push(floors.length);
  }
  return { starts: Int32Array.from(starts), floors: Int32Array.from(floors), roofs: Int32Array.from(roofs) };
}

export function readSpans(ground: Ground, range: GridRange, { beds }: Nature): Spans {
  if (isPlain(ground, range)) return joinSpans((column) => [beds[column]]);
  const block = ground.blockOf(range);
  return joinSpans((column) =>
    crossingsOf(block, range.minX + (column % SIDE), range.minZ + Math.floor(column / SIDE)),
  );
}

/** Whether no edit and no cave comes near. */
export function isPlain(ground: Ground, range: GridRange): boolean {
  return ground.isPlainIn(scaleArea(range, ground.cellSize));
}

/** The height that two stretches share, which is 0 or less where they are apart. */
export function overlap(low: number, high: number, otherLow: number, otherHigh: number): number {
  return Math.min(high, otherHigh) - Math.max(low, otherLow);
}

/** Whether a plane of the lattice passes through an opening. Only then does the drawn ground have a way through it. */
export function isOpen(sill: number, top: number, cellSize: number): boolean {
  const plane = Math.ceil((sill / UNITS - PLANE_LIFT) / cellSize) * cellSize + PLANE_LIFT;
  return plane * UNITS <= top;
}
