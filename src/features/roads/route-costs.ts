/** What it costs a road to move over a grid of heights. */
import { lengthOf } from "../../base/geometry.js";
import { angleOf } from "../../base/portable.js";
import type { Progress } from "../../base/steps.js";

/** Moves reach this many samples, which gives 32 headings: enough to cross a steep hillside at a gentle grade. */
export const MOVE_REACH = 3;
/** What a metre costs beside its length: at the grade limit, for each further multiple of it, and across a hillside of 45°. */
const COSTS = { grade: 0.3, excess: 30, hillside: 1 };

export interface RouteMap {
  readonly columns: number;
  readonly rows: number;
  readonly spacing: number;
  /** Of the ground, or of the water over it. */
  readonly heights: Float32Array;
  /** 1 under water. */
  readonly wet: Uint8Array;
}

export interface Move {
  readonly across: number;
  readonly up: number;
  /** In samples. */
  readonly length: number;
  readonly angle: number;
}

export function listMoves(): Move[] {
  const moves: Move[] = [];
  for (let up = -MOVE_REACH; up <= MOVE_REACH; up++) {
    for (let across = -MOVE_REACH; across <= MOVE_REACH; across++) {
      const isMultiple = [2, 3].some((factor) => across % factor === 0 && up % factor === 0);
      if (!isMultiple)
        moves.push({ across, up, length: lengthOf(across, 0, up), angle: angleOf(up, across) });
    }
  }
  return moves;
}

function heightBetween({ columns, rows, heights }: RouteMap, column: number, row: number): number {
  const [west, south] = [Math.min(Math.floor(column), columns - 2), Math.min(Math.floor(row), rows - 2)];
  const at = south * columns + west;
  const near = heights[at] + (column - west) * (heights[at + 1] - heights[at]);
  const far = heights[at + columns] + (column - west) * (heights[at + columns + 1] - heights[at + columns]);
  return near + (row - south) * (far - near);
}

/** What a metre costs at each sample, whatever its direction. */
export function* tollsOf(map: RouteMap, waterCost: number): Progress<Float32Array> {
  const { columns, rows, spacing, heights, wet } = map;
  const tolls = new Float32Array(heights.length);
  for (let row = 0; row < rows; row++) {
    for (let column = 0, at = row * columns; column < columns; column++, at++) {
      const east = heights[column + 1 < columns ? at + 1 : at - 1] - heights[at];
      const north = heights[row + 1 < rows ? at + columns : at - columns] - heights[at];
      tolls[at] = wet[at]
        ? waterCost
        : 1 + (COSTS.hillside * (east * east + north * north)) / (spacing * spacing);
    }
    yield 0;
  }
  return tolls;
}

export function costOfMove(
  map: RouteMap,
  tolls: Float32Array,
  maxGrade: number,
  from: number,
  move: Move,
): number {
  const { columns, spacing, heights } = map;
  const steps = Math.max(Math.abs(move.across), Math.abs(move.up));
  const length = (spacing * move.length) / steps;
  let cost = 0;
  let last = heights[from];
  for (let step = 1; step <= steps; step++) {
    const column = (from % columns) + (move.across * step) / steps;
    const row = Math.floor(from / columns) + (move.up * step) / steps;
    const height = heightBetween(map, column, row);
    const share = Math.abs(height - last) / (length * maxGrade);
    const climb = share <= 1 ? COSTS.grade * share * share : COSTS.grade + COSTS.excess * (share - 1);
    cost += length * (tolls[Math.round(row) * columns + Math.round(column)] + climb);
    last = height;
  }
  return cost;
}
