/** Which columns of cells the height grid can no longer show, and how far up and down there is anything to march. */
import { WORD_CELLS, type ColumnStates } from "../kernels/lattice.js";
import { threadKernels } from "../kernels/thread-kernels.js";
import type { Block } from "./block.js";
import type { GridRange } from "./edit-tree.js";

export interface Columns extends ColumnStates {
  /** Words of signs from the foot of this brick take in every cell that touches a brick, and all of each opened column. */
  readonly firstY: number;
  readonly words: number;
}

/** Writes `lows` and `highs`, and marks as opened each column that lies at the height of any brick. Returns whether one does. */
function findCandidates(block: Block, cells: GridRange, { opened, lows, highs }: ColumnStates): boolean {
  const { levels, columns, footY, topY } = block;
  const [width, depth] = [(cells.maxX - cells.minX + 1) | 0, (cells.maxZ - cells.minZ + 1) | 0];
  let hasAny = false;
  for (let row = 0, column = 0; row < depth; row++) {
    let at = block.indexOf(cells.minX, cells.minZ + row) | 0;
    let a = Math.floor(levels[at]) | 0;
    let c = Math.floor(levels[at + columns]) | 0;
    for (const end = column + width; column < end; column++) {
      const b = Math.floor(levels[++at]) | 0;
      const d = Math.floor(levels[at + columns]) | 0;
      const low = (lows[column] = Math.min(a, b, c, d));
      const high = (highs[column] = Math.max(a, b, c, d));
      a = b;
      c = d;
      if (low >= topY || high + 1 < footY) continue;
      opened[column] = 1;
      hasAny = true;
    }
  }
  return hasAny;
}

export function surveyColumns(block: Block, cells: GridRange, kernels = threadKernels()): Columns {
  const { footY, topY } = block;
  const count = (cells.maxX - cells.minX + 1) * (cells.maxZ - cells.minZ + 1);
  const buffer = new ArrayBuffer(9 * count);
  const lows = new Int32Array(buffer, 0, count);
  const highs = new Int32Array(buffer, 4 * count, count);
  const opened = new Uint8Array(buffer, 8 * count);
  if (footY === topY) return { opened, lows, highs, firstY: 0, words: 0 };

  const columns = { opened, lows, highs };
  let first = footY - 1;
  let last = topY - 1;
  if (findCandidates(block, cells, columns)) {
    kernels.openColumns({ lattice: block, range: cells, columns, firstY: footY >> 3, endY: topY >> 3 });
    for (let column = 0; column < count; column++) {
      if (!opened[column]) continue;
      first = Math.min(first, lows[column]);
      last = Math.max(last, highs[column]);
    }
  }
  const firstY = first >> 3;
  return { opened, lows, highs, firstY, words: Math.ceil((last + 1 - firstY * 8) / WORD_CELLS) };
}
