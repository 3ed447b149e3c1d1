/**
 * The cheapest way over a grid of heights, by A* (Hart, Nilsson and Raphael, "A Formal Basis for the Heuristic Determination of
 * Minimum Cost Paths", 1968). A state is a sample and a heading, so that turns can be limited and cost something: without that, a
 * route climbs in a saw of tiny zigzags and not in a few long legs.
 */
import { lengthOf } from "../../base/geometry.js";
import { Heap } from "../../base/heap.js";
import type { Progress } from "../../base/steps.js";
import { costOfMove, listMoves, MOVE_REACH, tollsOf, type Move, type RouteMap } from "./route-costs.js";

/** A turn of one radian costs as much as this many times the tightest radius. */
const TURN_COST = 1.5;
const STATES_PER_STEP = 512;
/** As the heading that came before a route's first move. */
const NONE = 255;

export interface RouteRules {
  readonly maxGrade: number;
  readonly turnRadius: number;
  readonly waterCost: number;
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
  const tolls = yield* tollsOf(map, rules.waterCost);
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
