/** Fits a road to the land: its heights, its banking, and where it is a bridge or a tunnel. */
import { WorldError } from "../../base/errors.js";
import { clamp } from "../../base/geometry.js";
import { smoothStep, tangentOf } from "../../base/portable.js";
import type { Terrain } from "../../terrain/terrain.js";
import type { Joins } from "./joins.js";
import {
  BRIDGE,
  DECK_FREEBOARD,
  FREEBOARD,
  OPEN,
  runsOf,
  TUNNEL,
  type LaidRoad,
  type Surface,
} from "./laid.js";
import { blendAnchors, type Plan } from "./plan.js";
import { fitProfile, type Pin } from "./profile.js";
import type { ResolvedRoad } from "./schema.js";
import { isOverChannel, sidesOf, surveySections, type Sections } from "./sides.js";
import { smoothAlong, sweep } from "./track.js";

/** A curve of this radius, or a tighter one, leans by the road's whole `bank`. */
const FULL_BANK_RADIUS = 80;
/** Metres over which banking comes and goes. */
const RUNOFF = 20;
/** A point's `y` may differ by this much from the surface that the road joins there, and then gives way. */
const PIN_TOLERANCE = 0.25;
/** A threshold makes no shorter tunnel, and leaves no shorter gap between two bridges or tunnels. */
const LEAST_SPAN = 12;
/** A bridge or a tunnel that a threshold makes passes another road if it is this far above or below it. */
const OVERPASS = 5;

type Pins = (Pin | undefined)[];

interface Job {
  readonly road: ResolvedRoad;
  readonly path: string;
  readonly plan: Plan;
  readonly sections: Sections;
}

function isOnGround(kinds: Uint8Array, station: number): boolean {
  return kinds[station] === OPEN || kinds[station - 1] === OPEN;
}

function withPointPins({ plan, path }: Job, joined: Pins): Pins {
  const pins = [...joined];
  for (const { y, index, station } of plan.anchors) {
    if (y === undefined) continue;
    const name = `${path}.points[${index}]`;
    const other = (pins[station] ??= { y, name });
    if (Math.abs(other.y - y) <= PIN_TOLERANCE) continue;
    throw new WorldError(
      "invalid-definition",
      `${name}.y must be the height of ${other.name}, which the road meets there: ${Number(other.y.toFixed(2))}, got ${y}. Leave it out, or pass by a bridge or a tunnel.`,
    );
  }
  return pins;
}

function crossfallsOf({ plan, road }: Job, pins: Pins): Float64Array {
  const { anchors, places, curvature } = plan;
  const leans = curvature.map((bend) => -road.bank * clamp(bend * FULL_BANK_RADIUS, -1, 1));
  const crossfalls = smoothAlong(plan, leans, RUNOFF / 2).map((lean, at) => {
    const place = Math.floor(places[at]) + smoothStep(places[at] % 1);
    return tangentOf(blendAnchors(anchors, place, ({ roll = lean }) => roll));
  });
  const gaps = crossfalls.map((_, at) => (pins[at]?.crossfall === undefined ? Infinity : 0));
  const joined = crossfalls.map((_, at) => pins[at]?.crossfall ?? 0);
  sweep(plan, (from, to, length) => {
    if (gaps[from] + length >= gaps[to]) return;
    gaps[to] = gaps[from] + length;
    joined[to] = joined[from];
  });
  const blended = crossfalls.map(
    (own, at) => joined[at] + (own - joined[at]) * smoothStep(gaps[at] / RUNOFF),
  );
  // Between two joins that lie close, the tilts of both meet in a step.
  const eased = smoothAlong(plan, blended.slice(), RUNOFF / 4);
  return blended.map((own, at) =>
    gaps[at] < RUNOFF ? own + (eased[at] - own) * hump(gaps[at] / RUNOFF) : own,
  );
}

/** 0 at both 0 and 1, and 1 over the middle. */
function hump(value: number): number {
  return smoothStep(8 * Math.min(value, 1 - value));
}

/** Adds the bridges and tunnels that the road's thresholds ask for. */
function kindsOf({ plan, road, sections }: Job, y: Float64Array, pins: Pins): Uint8Array {
  const { bridgeAbove = Infinity, tunnelBelow = Infinity } = road;
  const [{ heights, levels }, left, right] = sections;
  const kindAt = (at: number): number => {
    if (pins[at]?.crossfall !== undefined) return OPEN;
    // A tunnel needs cover over its whole width.
    if (Math.min(heights[at], left.heights[at], right.heights[at]) - y[at] > tunnelBelow) return TUNNEL;
    if (isOverChannel(sections, at)) return BRIDGE;
    return y[at] - heights[at] > bridgeAbove || (bridgeAbove < Infinity && levels[at] > heights[at])
      ? BRIDGE
      : OPEN;
  };
  const kinds = plan.kinds.map((asked, at) => asked || kindAt(at) || kindAt(at + 1));
  const isShort = (first: number, last: number): boolean =>
    plan.distance[last] - plan.distance[first] < LEAST_SPAN;
  for (const [first, last] of runsOf(kinds, OPEN)) {
    const isMade = !plan.kinds[first - 1] || !plan.kinds[last];
    const isFree = !pins.slice(first, last).some((pin) => pin?.crossfall !== undefined);
    if (first > 0 && kinds[first - 1] === kinds[last] && isMade && isFree && isShort(first, last))
      kinds.fill(kinds[last], first, last);
  }
  for (const [first, last] of runsOf(kinds, TUNNEL))
    if (isShort(first, last)) kinds.set(plan.kinds.subarray(first, last), first);
  return kinds;
}

function* surfaceOf(job: Job, joined: Pins): Generator<void, Surface> {
  const { plan, sections, road } = job;
  const { x, z, towardX, towardZ, distance, halfWidth, shoulder } = plan;
  const pins = withPointPins(job, joined);
  const crossfall = crossfallsOf(job, pins);
  const floor = x.map((_, at) => {
    if (plan.kinds[at] === TUNNEL && plan.kinds[at - 1] === TUNNEL) return -Infinity;
    const water = Math.max(...sections.slice(0, 3).map(({ levels }) => levels[at]));
    const freeboard = isOverChannel(sections, at) ? DECK_FREEBOARD : FREEBOARD;
    return water + freeboard + Math.abs(crossfall[at]) * (halfWidth[at] + shoulder);
  });
  // A bank may hold water for less than the way between two stations.
  const floors = floor.map((own, at) => Math.max(own, floor[at - 1] ?? own, floor[at + 1] ?? own));
  const y = yield* fitProfile(
    plan,
    { ground: sections[0].heights, floor: floors, pins },
    { road, path: job.path },
  );
  return {
    x,
    z,
    towardX,
    towardZ,
    distance,
    halfWidth,
    shoulder,
    y,
    crossfall,
    kinds: kindsOf(job, y, pins),
  };
}

/** Drops each run of joins that the road, left to itself, would pass well over or under. */
function withoutOverpasses(joined: Pins, { y, kinds }: Surface): Pins {
  const kept = [...joined];
  const isJoined = Uint8Array.from(joined, (pin) => (pin ? 1 : 0));
  for (const [first, last] of runsOf(isJoined, 1)) {
    const passes = joined
      .slice(first, last)
      .every(
        (pin, at) => !isOnGround(kinds, first + at) && Math.abs(y[first + at] - (pin as Pin).y) > OVERPASS,
      );
    if (passes) kept.fill(undefined, first, last);
  }
  return kept;
}

/** Both ways through a place where the road crosses itself are levelled at their mean height. */
function withCrossings({ plan, path }: Job, joined: Pins, crossings: Pins, { y, kinds }: Surface): Pins {
  const pins = [...joined];
  const { x, z, halfWidth, shoulder } = plan;
  const crosses = Uint8Array.from(crossings, (pin, at) =>
    pin && !joined[at] && isOnGround(kinds, at) ? 1 : 0,
  );
  for (const [first, last] of runsOf(crosses, 1)) {
    const middle = (first + last) >> 1;
    const level = {
      y: (y[middle] + (crossings[middle] as Pin).y) / 2,
      crossfall: 0,
      name: `a crossing of ${path}`,
    };
    const radius = (plan.distance[last - 1] - plan.distance[first]) / 2 + halfWidth[middle] + shoulder;
    x.forEach((_, at) => {
      const [dx, dz] = [x[at] - x[middle], z[at] - z[middle]];
      if (dx * dx + dz * dz <= radius * radius && isOnGround(kinds, at)) pins[at] ??= level;
    });
  }
  return pins;
}

function checkDry({ sections, path, plan }: Job, { y, kinds }: Surface, seaLevel: number): void {
  const { levels } = sections[0];
  const at = y.findIndex((own, at) => isOnGround(kinds, at) && levels[at] > Math.max(own, seaLevel));
  if (at < 0) return;
  const { index } = plan.anchors[Math.round(plan.places[at])];
  throw new WorldError(
    "invalid-definition",
    `${path} is held under a lake or a river near its points[${index}]: at a height of ${y[at].toFixed(2)}, with the water at ${levels[at].toFixed(2)}. Raise its pins or its maxGrade, or make that stretch a tunnel.`,
  );
}

/** `terrain` has the sites, and no road. */
export function* layRoad(
  { road, path, plan }: Omit<Job, "sections">,
  terrain: Terrain,
  joins: Joins,
): Generator<void, Omit<LaidRoad, "material">> {
  const job = { road, path, plan, sections: yield* surveySections(terrain, plan) };
  let joined = (yield* joins.pinsOf(plan)).map((pin, at) => (isOnGround(plan.kinds, at) ? pin : undefined));
  if ((road.bridgeAbove ?? road.tunnelBelow) && joined.some(Boolean))
    joined = withoutOverpasses(joined, yield* surfaceOf(job, []));
  let surface = yield* surfaceOf(job, joined);
  const crossings = yield* joins.crossingsOf(plan, surface, path);
  if (crossings.some(Boolean))
    surface = yield* surfaceOf(job, withCrossings(job, joined, crossings, surface));
  checkDry(job, surface, terrain.waters.seaLevel);
  joins.add(surface, path);
  const { closed, tunnelHeight, clearance } = road;
  return { ...surface, ...sidesOf(plan, surface, job.sections, road), closed, tunnelHeight, clearance };
}
