/** A road's heights: as near to the ground as its grade, its vertical curves, its pins and the water allow. */
import { solveProgram, type Term } from "../../base/banded-program.js";
import { WorldError } from "../../base/errors.js";
import { clamp } from "../../base/geometry.js";
import { OPEN } from "./laid.js";
import type { Plan } from "./plan.js";
import type { ResolvedRoad } from "./schema.js";
import { sweep } from "./track.js";

/** Beside a metre of road that is a metre off the ground. Each gives way to those before it. */
const WEIGHTS = { pin: 1e10, grade: 1e10, water: 1e5, curve: 1e9, spanned: 1e-4 };
/** Heights are rounded, and triangles cut corners, so the profile keeps under the limit by this share and this grade. */
const GRADE_SHARE = 0.985;
const GRADE_MARGIN = 0.002;
/** How many times harder a bridge or a tunnel is to bend than the road. Without it, a deck sags to carry on the slopes at its ends. */
const SPAN_STIFFNESS = 1000;
/** On another road or a site it takes the slope that is there, up to this. */
const STEEPEST_JOIN = 0.6;
const SLACK = 1e-6;

export interface Pin {
  readonly y: number;
  /** What asks for it, such as `roads[0].points[2]` or `sites[1]`. */
  readonly name: string;
  /** Of the surface that the road joins there. A point's pin has none. */
  readonly crossfall?: number;
}

/** For each station. */
export interface Demands {
  readonly ground: Float64Array;
  /** The least height that keeps it dry. */
  readonly floor: Float64Array;
  readonly pins: readonly (Pin | undefined)[];
}

/** The most that each segment may rise. */
function risesOf({ distance }: Plan, pins: Demands["pins"], maxGrade: number): Float64Array {
  return distance.slice(1).map((end, at) => {
    const [from, to, length] = [pins[at], pins[at + 1], end - distance[at]];
    const isJoined = from?.crossfall !== undefined && to?.crossfall !== undefined;
    return Math.max(
      maxGrade * length,
      isJoined ? Math.min(Math.abs(to.y - from.y), STEEPEST_JOIN * length) : 0,
    );
  });
}

const metres = (value: number): string => `${Number(value.toFixed(2))} m`;

/** Each pin within reach of the next is enough. */
function checkPins(
  { distance, closed }: Plan,
  pins: Demands["pins"],
  rises: Float64Array,
  subject: Subject,
): void {
  let last: { pin: Pin; room: number; run: number } | undefined;
  for (let step = 0; step <= (closed ? 2 : 1) * rises.length; step++) {
    const at = closed ? step % rises.length : step;
    const pin = pins[at];
    if (pin && last && Math.abs(pin.y - last.pin.y) > last.room + SLACK) {
      const grade = Number((Math.abs(pin.y - last.pin.y) / last.run).toPrecision(3));
      throw new WorldError(
        "invalid-definition",
        `${subject.path} cannot get from ${last.pin.name} at a height of ${metres(last.pin.y)} to ${pin.name} at ${metres(pin.y)}: over ${metres(last.run)} that is a grade of ${grade}, and its maxGrade is ${subject.road.maxGrade}. Lengthen the way, raise maxGrade, or change a height.`,
      );
    }
    if (pin) last = { pin, room: 0, run: 0 };
    if (!last || at === rises.length) continue;
    last.room += rises[at];
    last.run += distance[at + 1] - distance[at];
  }
}

interface Subject {
  readonly road: ResolvedRoad;
  readonly path: string;
}

function* fit(
  plan: Plan,
  { ground, floor, pins }: Demands,
  road: ResolvedRoad,
): Generator<void, Float64Array> {
  const { distance, kinds, closed } = plan;
  const segments = kinds.length;
  const unknowns = closed ? segments : segments + 1;
  // Bumps much shorter than the root of the radius are ironed out.
  const stiffness = (road.verticalRadius * road.verticalRadius) / 8;
  const grade = Math.max(GRADE_SHARE * road.maxGrade - GRADE_MARGIN, road.maxGrade / 2);
  const datum = ground[0];
  const [targets, bounds]: Term[][] = [[], []];
  const limit = (first: number, factors: number[], value: number, weight: number): void => {
    bounds.push(
      { first, factors, value, weight },
      { first, factors: factors.map((factor) => -factor), value, weight },
    );
  };
  const lengthOf = (segment: number): number =>
    distance[(segment % segments) + 1] - distance[segment % segments];
  for (let first = 0; first < unknowns; first++) {
    if (first % 1024 === 0) yield;
    const [pin, length] = [pins[first], lengthOf(Math.min(first, segments - 1))];
    const isOnGround =
      kinds[first] === OPEN || kinds[first - 1] === OPEN || first === 0 || first === segments;
    const weight = pin ? WEIGHTS.pin : length * (isOnGround ? 1 : WEIGHTS.spanned);
    targets.push({
      first,
      factors: [1],
      value: (pin?.y ?? Math.max(ground[first], floor[first])) - datum,
      weight,
    });
    if (!pin && floor[first] > -Infinity)
      bounds.push({ first, factors: [-1], value: datum - floor[first], weight: WEIGHTS.water });
    if (first === segments) continue;
    if (!pin || !pins[first + 1]) limit(first, [-1 / length, 1 / length], grade, WEIGHTS.grade);
    if (!closed && first + 1 === segments) continue;
    const next = lengthOf(first + 1);
    const mean = (length + next) / 2;
    // The change of grade over the vertical radius.
    const factors = [1 / length, -1 / length - 1 / next, 1 / next].map(
      (factor) => (factor * road.verticalRadius) / mean,
    );
    const perSquare = mean / (road.verticalRadius * road.verticalRadius);
    const isSpan = kinds[first] !== OPEN && kinds[(first + 1) % segments] !== OPEN;
    targets.push({ first, factors, value: 0, weight: stiffness * perSquare * (isSpan ? SPAN_STIFFNESS : 1) });
    limit(first, factors, 1, WEIGHTS.curve * perSquare);
  }
  const solved = yield* solveProgram({ unknowns, targets, bounds });
  return distance.map((_, at) => datum + solved[at % unknowns]);
}

/** The fit's bounds are soft. This makes the pins and the grade exact. */
function enforce(plan: Plan, heights: Float64Array, pins: Demands["pins"], rises: Float64Array): void {
  const lows = heights.map((_, at) => pins[at]?.y ?? -Infinity);
  const highs = heights.map((_, at) => pins[at]?.y ?? Infinity);
  const spread = (): void =>
    sweep(plan, (from, to, length) => {
      const rise = length && rises[Math.min(from, to)];
      lows[to] = Math.max(lows[to], lows[from] - rise);
      highs[to] = Math.min(highs[to], highs[from] + rise);
    });
  spread();
  lows[0] = highs[0] = heights[0] = clamp(heights[0], lows[0], highs[0]);
  spread();
  rises.forEach((rise, at) => {
    const near = clamp(heights[at + 1], heights[at] - rise, heights[at] + rise);
    heights[at + 1] = pins[at + 1]?.y ?? clamp(near, lows[at + 1], highs[at + 1]);
  });
}

export function* fitProfile(plan: Plan, demands: Demands, subject: Subject): Generator<void, Float64Array> {
  const rises = risesOf(plan, demands.pins, subject.road.maxGrade);
  checkPins(plan, demands.pins, rises, subject);
  const heights = yield* fit(plan, demands, subject.road);
  enforce(plan, heights, demands.pins, rises);
  return heights;
}
