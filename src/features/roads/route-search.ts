/**
 * The cheapest way over a grid of heights, by A* (Hart, Nilsson and Raphael, "A Formal Basis for the Heuristic Determination of
 * Minimum Cost Paths", 1968). A state is a sample and a heading, so that turns can be limited and cost something: without that, a
 * route climbs in a saw of tiny zigzags and not in a few long legs.
 */
import { lengthOf } from "../../base/geometry.js";
import { Heap } from "../../base/heap.js";
import { angleOf } from "../../base/portable.js";
import type { Progress } from "../../base/steps.js";

/** Moves reach this many samples, which gives 32 headings: enough to cross a steep hillside at a gentle grade. */
const MOVE_REACH = 3;
/** What a metre costs beside its length: at the grade limit, for each further multiple of it, and across a hillside of 45°. */
const COSTS = { grade: 0.3, excess: 30, hillside: 1 };
/** A turn of one radian costs as much as this many times the tightest radius. */
const TURN_COST = 1.5;
const STATES_PER_STEP = 512;
/** As the heading that came before a route's first move. */
const NONE = 255;

export interface RouteMap {
  readonly columns: number;
  readonly rows: number;
  readonly spacing: number;
  /** Of the ground, or of the water over it. */
  readonly heights: Float32Array;
  /** 1 under water. */
  readonly wet: Uint8Array;
}

export interface RouteRules {
  readonly maxGrade: number;
  readonly turnRadius: number;
  readonly waterCost: number;
}

interface Move {
  readonly across: number;
  readonly up: number;
  /** In samples. */
  readonly length: number;
  readonly angle: number;
}

function listMoves(): Move[] {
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

/** The moves that may follow one, with what each turn costs. The least turn is always allowed. */
function turnsFrom(from: Move, moves: readonly Move[], spacing: number, radius: number) {
  return moves.flatMap((to, heading) => {
    const apart = Math.abs(to.angle - from.angle);
    const angle = Math.min(apart, 2 * Math.PI - apart);
    const most = Math.min((spacing * (from.length + to.length)) / 2 / radius, Math.PI / 2);
    return angle <= Math.max(most, 1 / MOVE_REACH)
      ? { heading, cost: TURN_COST * radius * angle * angle }
      : [];
  });
}

function heightBetween({ columns, rows, heights }: RouteMap, column: number, row: number): number {
  const [west, south] = [Math.min(Math.floor(column), columns - 2), Math.min(Math.floor(row), rows - 2)];
  const at = south * columns + west;
  const near = heights[at] + (column - west) * (heights[at + 1] - heights[at]);
  const far = heights[at + columns] + (column - west) * (heights[at + columns + 1] - heights[at + columns]);
  return near + (row - south) * (far - near);
}

/** What a metre costs at each sample, whatever its direction. */
function* tollsOf(map: RouteMap, { waterCost }: RouteRules): Progress<Float32Array> {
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

function costOfMove(map: RouteMap, tolls: Float32Array, maxGrade: number, from: number, move: Move): number {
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

/** The samples from `start` to `goal`, or undefined where the grid leaves no room to turn toward it. */
export function* searchRoute(
  map: RouteMap,
  start: number,
  goal: number,
  rules: RouteRules,
): Progress<number[] | undefined> {
  const { columns, rows, spacing } = map;
  const moves = listMoves();
  const headings = moves.length;
  const turns = moves.map((move) => turnsFrom(move, moves, spacing, rules.turnRadius));
  const tolls = yield* tollsOf(map, rules);
  // A state is the sample that a move ends on, times the headings, plus that move's heading. 0 stands for a cost not yet known.
  const [totals, moveCosts] = [0, 1].map(() => new Float32Array(columns * rows * headings));
  const [earlier, isSettled] = [0, 1].map(() => new Uint8Array(totals.length));
  const open = new Heap();
  const [goalColumn, goalRow] = [goal % columns, Math.floor(goal / columns)];

  const offer = (from: number, before: number, heading: number, spent: number): void => {
    const move = moves[heading];
    const column = (from % columns) + move.across;
    const row = Math.floor(from / columns) + move.up;
    if (column < 0 || row < 0 || column >= columns || row >= rows) return;
    const state = (row * columns + column) * headings + heading;
    if (isSettled[state]) return;
    const total = spent + (moveCosts[state] ||= costOfMove(map, tolls, rules.maxGrade, from, move));
    if (totals[state] > 0 && total >= totals[state]) return;
    totals[state] = total;
    earlier[state] = before;
    open.push(state, total + spacing * lengthOf(column - goalColumn, 0, row - goalRow));
  };

  for (let heading = 0; heading < headings; heading++) offer(start, NONE, heading, 0);
  for (let settled = 0; open.size > 0;) {
    const state = open.pop();
    if (isSettled[state]) continue;
    isSettled[state] = 1;
    const [sample, last] = [Math.floor(state / headings), state % headings];
    if (sample === goal) return traceBack(goal, last, { earlier, moves, columns });
    for (const { heading, cost } of turns[last]) offer(sample, last, heading, totals[state] + cost);
    if (++settled % STATES_PER_STEP === 0) yield settled / totals.length;
  }
  return undefined;
}

function traceBack(
  goal: number,
  last: number,
  { earlier, moves, columns }: { earlier: Uint8Array; moves: readonly Move[]; columns: number },
): number[] {
  const samples = [goal];
  for (let sample = goal, heading = last; heading !== NONE;) {
    const { across, up } = moves[heading];
    heading = earlier[sample * moves.length + heading];
    samples.push((sample -= up * columns + across));
  }
  return samples.reverse();
}
