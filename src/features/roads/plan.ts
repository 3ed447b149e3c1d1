/** A road as it is seen from above: its stations, with the corners rounded that are too tight for its width. */
import { WorldError } from "../../base/errors.js";
import { clamp, lengthOf } from "../../base/geometry.js";
import { gapBetween, type Vec2 } from "../../base/polygon.js";
import { splineOf, type Spline } from "../../base/splines/spline.js";
import { BRIDGE, OPEN, TUNNEL, type Line } from "./laid.js";
import { APRON_CELLS } from "./pads.js";
import type { ResolvedRoad, RoadPoint } from "./schema.js";

/** The most and the least metres between stations. */
const STEP = 2;
const LEAST_STEP = 0.4;
const MAX_LENGTH = 50_000;
const MAX_ROUNDS = 2000;
/** The tightest bend, in half widths with the shoulder. */
const LEAST_RADIUS = 1.3;

interface Station {
  x: number;
  z: number;
  /** Whole at the points that the road passes through. */
  readonly place: number;
}

/** A point that the road passes through, with its index in the definition. */
interface Anchor extends RoadPoint {
  readonly index: number;
  readonly station: number;
}

export interface Plan extends Line {
  readonly closed: boolean;
  /** A closed road's first comes again at the end. */
  readonly anchors: readonly Anchor[];
  /** Of each station: the anchor before it, plus the share of the way to the next. */
  readonly places: Float64Array;
  /** In 1/m, and above 0 toward the right. */
  readonly curvature: Float64Array;
  /** As its points ask. */
  readonly kinds: Uint8Array;
}

/** The direction that halves the turn at a station, and the curvature there. */
function turnAt(behind: Vec2, at: Vec2, ahead: Vec2): { x: number; z: number; curvature: number } {
  const [back, forth] = [gapBetween(behind, at), gapBetween(at, ahead)];
  const [inX, inZ] = [(at.x - behind.x) / back, (at.z - behind.z) / back];
  const [outX, outZ] = [(ahead.x - at.x) / forth, (ahead.z - at.z) / forth];
  // Each leg counts by the other's length, which is exact on a circle.
  const [x, z] = [inX * forth + outX * back, inZ * forth + outZ * back];
  const length = lengthOf(x, 0, z);
  const turn = lengthOf(outX - inX, 0, outZ - inZ) * (inZ * outX - inX * outZ < 0 ? -1 : 1);
  return { x: x / length, z: z / length, curvature: (2 * turn) / (back + forth) };
}

/** The spline through a road's points on the map. It refuses one that is degenerate or too long. */
export function courseOf({ points, kind, closed }: ResolvedRoad, path: string): Spline {
  points.forEach(({ bridge, tunnel }, index) => {
    if (bridge && tunnel)
      throw new WorldError(
        "invalid-definition",
        `${path}.points[${index}] must be a bridge or a tunnel, not both.`,
      );
  });
  const course = splineOf(
    { points: points.map(({ x, z }) => ({ x, z })), kind, closed },
    { code: "invalid-definition", path },
  );
  if (course.length > MAX_LENGTH)
    throw new WorldError(
      "limit-exceeded",
      `${path} must be ${MAX_LENGTH} m long at most, got ${Math.round(course.length)}. Split it in two.`,
    );
  return course;
}

function* stationsOn(course: Spline): Generator<void, Station[]> {
  const { distances } = course;
  const stations: Station[] = [];
  for (let piece = 0; piece + 1 < distances.length; piece++) {
    const length = distances[piece + 1] - distances[piece];
    const steps = Math.ceil(length / STEP);
    for (let step = 0; step < steps; step++) {
      const { x, z } = course.pointAt(distances[piece] + (length * step) / steps);
      if (stations.push({ x, z, place: piece + step / steps }) % 256 === 0) yield;
    }
  }
  const { x, z } = course.pointAt(course.length);
  return [...stations, { x, z, place: distances.length - 1 }];
}

function thin(stations: readonly Station[]): Station[] {
  const [kept, end] = [[stations[0]], stations[stations.length - 1]];
  for (const station of stations.slice(1, -1))
    if (gapBetween(station, kept[kept.length - 1]) >= LEAST_STEP) kept.push(station);
  if (kept.length > 1 && gapBetween(end, kept[kept.length - 1]) < LEAST_STEP) kept.pop();
  return [...kept, end];
}

/** Draws each station of a bend that is too tight toward its neighbours. Undefined where that leaves no road. */
function* roundCorners(
  all: readonly Station[],
  closed: boolean,
  radiusAt: (place: number) => number,
): Generator<void, Station[] | undefined> {
  let stations = thin(all);
  let suspects = new Set(stations);
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const last = stations.length - 1;
    if (closed ? last < 6 : last === 1 && gapBetween(stations[0], stations[1]) < LEAST_STEP) break;
    const moved = new Set<Station>();
    for (let at = closed ? 0 : 1; at < last; at++) {
      const station = stations[at];
      if (!suspects.has(station)) continue;
      const [behind, ahead] = [stations[(at || last) - 1], stations[at + 1]];
      if (Math.abs(turnAt(behind, station, ahead).curvature) * radiusAt(station.place) <= 1) continue;
      station.x = (behind.x + 2 * station.x + ahead.x) / 4;
      station.z = (behind.z + 2 * station.z + ahead.z) / 4;
      if (at === 0) Object.assign(stations[last], { x: station.x, z: station.z });
      for (let near = -3; near <= 3; near++) moved.add(stations[(at + near + 3 * last) % last]);
    }
    if (moved.size === 0) return stations;
    suspects = moved;
    stations = thin(stations);
    yield;
  }
  return undefined;
}

function extended(end: Station, inner: Station, length: number): Station {
  const share = length / gapBetween(end, inner);
  return { x: end.x + share * (end.x - inner.x), z: end.z + share * (end.z - inner.z), place: end.place };
}

/** A value of the anchors, at a place between them. */
export function blendAnchors<Point>(
  anchors: readonly Point[],
  place: number,
  valueOf: (anchor: Point) => number,
): number {
  const first = Math.min(Math.floor(place), anchors.length - 2);
  const from = valueOf(anchors[first]);
  return from + (place - first) * (valueOf(anchors[first + 1]) - from);
}

export function* planRoad(
  road: ResolvedRoad,
  course: Spline,
  cellSize: number,
  path: string,
): Generator<void, Plan> {
  const { closed } = road;
  const shoulder = Math.max(road.shoulder, APRON_CELLS * cellSize);
  const points = course.distances.map((_, anchor, { length }) => {
    const index = closed && anchor === length - 1 ? 0 : anchor * (road.kind === "bezier" ? 3 : 1);
    return { ...road.points[index], index };
  });
  const halfWidthAt = (place: number): number =>
    blendAnchors(points, place, ({ width = road.width }) => width / 2);
  const radiusAt = (place: number): number => LEAST_RADIUS * (halfWidthAt(place) + shoulder);
  const own = yield* roundCorners(yield* stationsOn(course), closed, radiusAt);
  if (!own)
    throw new WorldError(
      "invalid-definition",
      `${path} is too short, or turns too tightly, for its width of ${road.width} m. Move its points apart, or narrow it.`,
    );
  const ends = [
    extended(own[0], own[1], shoulder),
    extended(own[own.length - 1], own[own.length - 2], shoulder),
  ];
  const stations = closed ? own : [ends[0], ...own, ends[1]];
  const last = stations.length - 1;
  const turns = stations.map((_, index) => {
    const at = closed ? index % last : clamp(index, 1, last - 1);
    return turnAt(stations[(at || last) - 1], stations[at], stations[at + 1]);
  });

  let [nearest, distance] = [0, 0];
  const anchors = points.map((point, place) => {
    while (nearest + 1 < own.length && own[nearest + 1].place - place < place - own[nearest].place) nearest++;
    return { ...point, station: closed ? nearest : nearest + 1 };
  });
  return {
    closed,
    shoulder,
    anchors,
    x: Float64Array.from(stations, ({ x }) => x),
    z: Float64Array.from(stations, ({ z }) => z),
    places: Float64Array.from(stations, ({ place }) => place),
    towardX: Float64Array.from(turns, ({ x }) => x),
    towardZ: Float64Array.from(turns, ({ z }) => z),
    curvature: Float64Array.from(turns, ({ curvature }) => curvature),
    distance: Float64Array.from(
      stations,
      (station, at) => (distance += at && gapBetween(stations[at - 1], station)),
    ),
    halfWidth: Float64Array.from(stations, ({ place }) => halfWidthAt(place)),
    kinds: Uint8Array.from({ length: last }, (_, at) => {
      const place = (stations[at].place + stations[at + 1].place) / 2;
      const { bridge, tunnel } = points[Math.min(Math.floor(place), points.length - 2)];
      return bridge ? BRIDGE : tunnel ? TUNNEL : OPEN;
    }),
  };
}

/** Calls `step` for each segment from the start to the end and then back, and on a closed road twice round each way. */
export function sweep(
  { distance, closed }: Plan,
  step: (from: number, to: number, length: number) => void,
): void {
  const last = distance.length - 1;
  for (let lap = closed ? 2 : 1; lap > 0; lap--) {
    for (let at = 0; at < last; at++) step(at, at + 1, distance[at + 1] - distance[at]);
    if (closed) step(last, 0, 0);
  }
  for (let lap = closed ? 2 : 1; lap > 0; lap--) {
    for (let at = last; at > 0; at--) step(at, at - 1, distance[at] - distance[at - 1]);
    if (closed) step(0, last, 0);
  }
}

/** Means over about `reach` metres to each side, in place. */
export function smoothAlong(plan: Plan, values: Float64Array, reach: number): Float64Array {
  for (let pass = 0; pass < 2; pass++)
    sweep(
      plan,
      (from, to, length) => (values[to] += (values[from] - values[to]) / (1 + (2 * length) / reach)),
    );
  return values;
}
