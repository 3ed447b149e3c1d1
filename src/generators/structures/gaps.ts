/** The stretches of a structure that have been breached: how they are found, and what they leave of a bay. */
import { cross, distanceBetween, distanceToSpan, dot, lengthOf, type Vec3 } from "../../base/geometry.js";
import { add, lerp, unit } from "../vector.js";
import { indexBefore, stationAlong, stationBetween, type Layout } from "./layout.js";
import type { Bay, Floors, Gap } from "./recipe.js";

/** A breach is tested at steps of at most this length. */
const STEP = 0.125;
/** A piece that is shorter than this does not stay standing. */
const LEAST_REMAINS = 0.3;
/** A structure counts as reaching this far under its path, and a rope as being this thick. */
const DEPTH = 0.5;
const LINE_RADIUS = 0.1;

/** A bay, cut where gaps start and end. `gaps` are in order. */
export function partsOfBay(layout: Layout, index: number, floors: Floors, gaps: readonly Gap[]): Bay[] {
  const whole = layout.bayAt(index, floors);
  if (gaps.length === 0) return [whole];
  const { from, to } = whole;
  const cuts = gaps.flat().filter((distance) => distance > from.distance && distance < to.distance);
  const stations = [from, ...cuts.map((distance) => stationAlong(whole, distance)), to];
  return stations.slice(1).map((end, part) => {
    const start = stations[part];
    const before = gaps.filter((gap) => gap[0] <= start.distance).at(-1)?.[1] ?? -Infinity;
    const after = gaps.find((gap) => gap[0] >= end.distance)?.[0] ?? Infinity;
    return {
      ...layout.bayBetween(index, start, end, floors),
      isGap: before > start.distance,
      standing: [before, after],
    };
  });
}

/** The gaps that a stretch of the path can show. On a closed path, those beyond its ends come round. */
export function gapsNear({ path }: Layout, gaps: readonly Gap[], [start, end]: Gap): Gap[] {
  const laps = path.definition.closed ? [-path.length, 0, path.length] : [0];
  return laps.flatMap((lap) =>
    gaps
      .filter(([from, to]) => to + lap >= start && from + lap <= end)
      .map(([from, to]): Gap => [from + lap, to + lap]),
  );
}

function distanceToCut(layout: Layout, bay: Bay, share: number, point: Vec3): number {
  const line = layout.recipe.lineAt?.(bay, share);
  if (line) return distanceBetween(line, point) - LINE_RADIUS;
  const station = stationBetween(bay.from, bay.to, share);
  const offset = add(point, station.position, -1);
  const [right, up] = [unit(station.right), unit(station.up)];
  return lengthOf(
    dot(offset, cross(right, up)),
    distanceToSpan(dot(offset, right), -station.width / 2, station.width / 2),
    distanceToSpan(dot(offset, up), -DEPTH, bay.style.height),
  );
}

/** The stretches of a bay that a ball touches. They may touch each other. */
export function gapsInBall(layout: Layout, bay: Bay, center: Vec3, radius: number): Gap[] {
  const { from, to } = bay;
  const steps = Math.ceil((to.distance - from.distance) / STEP);
  const distanceAt = (step: number): number =>
    step === steps ? to.distance : lerp(from.distance, to.distance, step / steps);
  const gaps: Gap[] = [];
  for (let step = 0; step < steps; step++) {
    if (distanceToCut(layout, bay, (step + 0.5) / steps, center) <= radius)
      gaps.push([distanceAt(step), distanceAt(step + 1)]);
  }
  return gaps;
}

/** In order, and apart. What could not stand by itself goes too: a sliver, a piece between two posts, or the rest of a rope's span. */
export function joinGaps({ path, recipe, distances }: Layout, gaps: readonly Gap[]): Gap[] {
  const [stops, reach] = recipe.hangs ? [path.distances, Infinity] : [distances, LEAST_REMAINS];
  const joined: [number, number][] = [];
  // Another definition may have made the path shorter.
  for (const gap of gaps.filter(([from]) => from < path.length).sort((a, b) => a[0] - b[0])) {
    const [first, last] = gap.map((distance) => indexBefore(stops, distance));
    const [before, after] = [stops[first], stops[last] === gap[1] ? gap[1] : stops[last + 1]];
    const [from, to] = [gap[0] - before < reach ? before : gap[0], after - gap[1] < reach ? after : gap[1]];
    const latest = joined.at(-1);
    if (latest && (from - latest[1] < LEAST_REMAINS || latest[1] > before))
      latest[1] = Math.max(latest[1], to);
    else joined.push([from, to]);
  }
  return joined;
}
