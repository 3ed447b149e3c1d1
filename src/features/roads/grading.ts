/**
 * What roads do to the ground. Each segment allows the heights between a cone that rises from it and one that falls from it, and the
 * ground is brought between the lowest of the first and the highest of the second. That has no seam in any bend or junction.
 */
import { clamp, distanceToArea } from "../../base/geometry.js";
import { areaOf, Gauge } from "./gauge.js";
import { BRIDGE, OPEN, TUNNEL, UNDER_DECK, type LaidRoad } from "./laid.js";
import { Plots, type Plot } from "./plots.js";

const SEGMENTS_PER_STRETCH = 4;
/** Metres over which a shoulder's edge rolls into its slope. */
const ROUNDING = 0.7;
/** Metres of height over which a slope rolls into the land. */
const EASING = 1;
/** How many times steeper than its sides a cut ends at a tunnel, and a fill at a bridge. */
const HEADWALL = 2.5;
/** The same for the walls where two roads lie too close for their slopes. */
const RETAINING_WALL = 3;

/** A few segments of a road: those from station `first` to station `last`. */
export interface Stretch extends Plot {
  readonly road: LaidRoad;
  readonly first: number;
  readonly last: number;
  /** Bounds on its surface, its slopes, and how far it moves the ground. */
  readonly lowest: number;
  readonly highest: number;
  readonly gentlest: number;
  readonly depth: number;
}

function stretchOf(road: LaidRoad, first: number, last: number): Stretch {
  let [reach, depth, spread, crossfall] = [0, 0, 0, 0];
  let [lowest, highest, gentlest] = [Infinity, -Infinity, Infinity];
  for (let at = first; at <= last; at++) {
    reach = Math.max(reach, road.reach[at] + ROUNDING);
    depth = Math.max(depth, road.depth[at]);
    spread = Math.max(spread, road.halfWidth[at] + road.shoulder);
    crossfall = Math.max(crossfall, Math.abs(road.crossfall[at]));
    lowest = Math.min(lowest, road.y[at]);
    highest = Math.max(highest, road.y[at]);
    gentlest = Math.min(gentlest, road.cutSlope[at], road.fillSlope[at]);
  }
  lowest -= spread * crossfall + UNDER_DECK;
  highest += spread * crossfall;
  return { road, first, last, area: areaOf(road, first, last), reach, depth, lowest, highest, gentlest };
}

export function stretchesOf(roads: readonly LaidRoad[]): Plots<Stretch> {
  const stretches: Stretch[] = [];
  for (const road of roads) {
    for (let first = 0; first < road.kinds.length; first += SEGMENTS_PER_STRETCH)
      stretches.push(stretchOf(road, first, Math.min(first + SEGMENTS_PER_STRETCH, road.kinds.length)));
  }
  return new Plots(stretches);
}

/** The lesser of two, rounded where they lie within `easing` of each other. */
function easedMin(a: number, b: number, easing: number): number {
  const overlap = easing - Math.abs(a - b);
  return Math.min(a, b) - (overlap > 0 ? (overlap * overlap) / (4 * easing) : 0);
}

function sinkAt({ kinds }: LaidRoad, station: number): number {
  return kinds[station] === BRIDGE && kinds[station - 1] === BRIDGE ? UNDER_DECK : 0;
}

export class Grader {
  /** How many segments it has looked at. */
  work = 0;
  readonly #gauge = new Gauge();
  #gaps = new Float64Array(0);
  #ceiling = 0;
  #floor = 0;
  /** Of the nearest segment that lies on the ground: its distance, and the heights that walls would allow. */
  #nearest = 0;
  #wallTop = 0;
  #wallFoot = 0;

  /** The result does not depend on stretches that are out of reach. */
  grade(stretches: readonly Stretch[], x: number, z: number, ground: number): number {
    let isMoved = false;
    let closest = stretches[0];
    let least = Infinity;
    if (this.#gaps.length < stretches.length) this.#gaps = new Float64Array(2 * stretches.length);
    const gaps = this.#gaps;
    for (let index = 0; index < stretches.length; index++) {
      const stretch = stretches[index];
      const gap = (gaps[index] = distanceToArea(x, z, stretch.area));
      if (gap >= stretch.reach) continue;
      const room = stretch.gentlest * (gap - ROUNDING) - EASING;
      isMoved ||= ground > stretch.lowest + room || ground < stretch.highest - room;
      if (gap >= least) continue;
      least = gap;
      closest = stretch;
    }
    this.#ceiling = this.#nearest = this.#wallTop = Infinity;
    this.#floor = this.#wallFoot = -Infinity;
    if (!isMoved) return ground;

    // The closest rules most others out. Where two are as close, it is the earlier road, whose surface comes first.
    this.#narrowTo(closest, x, z);
    for (let index = 0; index < stretches.length; index++) {
      if (this.#nearest === 0) return this.#wallTop;
      const stretch = stretches[index];
      const gap = gaps[index];
      if (stretch === closest || gap >= stretch.reach) continue;
      const rise = stretch.gentlest * (gap - ROUNDING);
      const narrows = stretch.lowest + rise < this.#ceiling || stretch.highest - rise > this.#floor;
      if (narrows || gap - ROUNDING < this.#nearest) this.#narrowTo(stretch, x, z);
    }
    const ceiling = this.#ceiling;
    const floor = this.#floor;
    if (floor >= ceiling) return clamp((floor + ceiling) / 2, this.#wallFoot, this.#wallTop);
    const easing = Math.min((ceiling - floor) / 2, EASING);
    return -easedMin(-easedMin(ground, ceiling, easing), -floor, easing);
  }

  #narrowTo({ road, first, last }: Stretch, x: number, z: number): void {
    const gauge = this.#gauge;
    this.work += last - first;
    for (let segment = first; segment < last; segment++) {
      const { before, after, offset, halfWidth, share } = gauge.read(road, segment, x, z);
      const spread = halfWidth + road.shoulder;
      const beside = Math.max(Math.abs(offset) - spread, 0);
      const across = (beside * beside) / (beside + ROUNDING);
      const beyond = Math.max(before - road.roomBehind[segment], after - road.roomAhead[segment], 0);
      const along = Math.max(before, after);
      const distance = Math.sqrt(along * along + across * across);
      const out = distance / gauge.between(road.reach);
      if (out >= 1) continue;

      // A slope steepens without bound toward the end of its reach, so it meets any land.
      const run = (distance + (HEADWALL - 1) * beyond) / (1 - out * out * out * out);
      const sink = sinkAt(road, segment) * (1 - share) + sinkAt(road, segment + 1) * share;
      const y = gauge.heightOn(road, spread) - sink;
      const rise = run * gauge.between(road.cutSlope);
      const fall = run * gauge.between(road.fillSlope);
      const work = road.works[segment];
      if (work !== TUNNEL && y + rise < this.#ceiling) this.#ceiling = y + rise;
      if (work !== BRIDGE && y - fall > this.#floor) this.#floor = y - fall;
      if (work !== OPEN || distance >= this.#nearest) continue;
      this.#nearest = distance;
      this.#wallTop = y + RETAINING_WALL * rise;
      this.#wallFoot = y - RETAINING_WALL * fall;
    }
  }
}
