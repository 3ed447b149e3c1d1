/** Which columns of cells the height grid can no longer show, and how far up and down there is anything to march. */
import { bitsBetween, signsUnder, WORD_CELLS, type Block } from "./block.js";
import { EMPTY_BRICK } from "./brick.js";
import type { GridRange } from "./edit-tree.js";

/** Each array has an entry for each column, row by row. */
export interface Columns {
  /** 1 where a field changes a sign or a crossing in a cell that the height surface passes through. */
  readonly opened: Uint8Array;
  /** The lowest and the highest of those cells. */
  readonly lows: Int32Array;
  readonly highs: Int32Array;
  /** Words of signs from the foot of this brick take in every cell that touches a brick, and all of each opened column. */
  readonly firstY: number;
  readonly words: number;
}

/** Whether a field decides a sign or a crossing on a lattice line or on the edges that leave it, from `low` to `high`. */
function isDisturbed(
  block: Block,
  x: number,
  z: number,
  dx: number,
  dz: number,
  low: number,
  high: number,
): boolean {
  const level = block.levelAt(x, z);
  for (let brickY = low >> 3; brickY * 8 <= high; brickY += 3) {
    const differences = block.signs(x, brickY, z) ^ signsUnder(level, brickY * 8);
    if (differences & bitsBetween(low - brickY * 8, high - brickY * 8)) return true;
  }
  const top = Math.floor(level) | 0;
  block.crossing(x, top, z, x, top + 1, z);
  if (block.squareness >= 0) return true;

  const nextTop = Math.floor(block.levelAt(x + dx, z + dz)) | 0;
  for (let y = Math.min(top, nextTop) + 1; y <= Math.max(top, nextTop); y++) {
    if (top > nextTop) block.crossing(x, y, z, x + dx, y, z + dz);
    else block.crossing(x + dx, y, z + dz, x, y, z);
    if (block.squareness >= 0) return true;
  }
  return false;
}

function hasBricks(block: Block, x: number, z: number, low: number, high: number): boolean {
  for (let y = Math.max(low, block.footY) & ~7; y <= high && y < block.topY; y += 8) {
    if (
      block.brickAt(x, y, z) !== EMPTY_BRICK ||
      block.brickAt(x + 1, y, z) !== EMPTY_BRICK ||
      block.brickAt(x, y, z + 1) !== EMPTY_BRICK ||
      block.brickAt(x + 1, y, z + 1) !== EMPTY_BRICK
    ) {
      return true;
    }
  }
  return false;
}

function isOpened(block: Block, x: number, z: number, low: number, high: number): boolean {
  return (
    hasBricks(block, x, z, low, high) &&
    (isDisturbed(block, x, z, 1, 0, low, high) ||
      isDisturbed(block, x + 1, z, 0, 1, low, high) ||
      isDisturbed(block, x + 1, z + 1, -1, 0, low, high) ||
      isDisturbed(block, x, z + 1, 0, -1, low, high))
  );
}

export function surveyColumns(block: Block, cells: GridRange): Columns {
  const { levels, columns, footY, topY } = block;
  const count = (cells.maxX - cells.minX + 1) * (cells.maxZ - cells.minZ + 1);
  const ends = new Int32Array(2 * count);
  const [opened, lows, highs] = [new Uint8Array(count), ends.subarray(0, count), ends.subarray(count)];
  if (footY === topY) return { opened, lows, highs, firstY: 0, words: 0 };

  let first = footY - 1;
  let last = topY - 1;
  for (let z = cells.minZ | 0, column = 0; z <= cells.maxZ; z++) {
    for (let x = cells.minX | 0, at = block.indexOf(x, z); x <= cells.maxX; x++, at++, column++) {
      const a = Math.floor(levels[at]) | 0;
      const b = Math.floor(levels[at + 1]) | 0;
      const c = Math.floor(levels[at + columns]) | 0;
      const d = Math.floor(levels[at + columns + 1]) | 0;
      const low = (lows[column] = Math.min(a, b, c, d));
      const high = (highs[column] = Math.max(a, b, c, d));
      if (low >= topY || high + 1 < footY || !isOpened(block, x, z, low, high + 1)) continue;
      opened[column] = 1;
      first = Math.min(first, low);
      last = Math.max(last, high);
    }
  }
  const firstY = first >> 3;
  return { opened, lows, highs, firstY, words: Math.ceil((last + 1 - firstY * 8) / WORD_CELLS) };
}
