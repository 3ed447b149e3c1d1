/** A road as it is seen from above: its stations, with the corners rounded that are too tight for its width. */
import { WorldError } from "../../base/errors.js";
import { gapBetween } from "../../base/polygon.js";
import { splineOf, type Spline } from "../../base/splines/spline.js";
import { BRIDGE, OPEN, TUNNEL } from "./laid.js";
import { APRON_CELLS } from "./pads.js";
import type { ResolvedRoad, RoadPoint } from "./schema.js";
import { extended, lineThrough, turnAt, type Track } from "./track.js";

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

export interface Plan extends Track {
  /** A closed road's first comes again at the end. */
  readonly anchors: readonly Anchor[];
  /** Of each station: the anchor before it, plus the share of the way to the next. */
  readonly places: Float64Array;
  /** As its points ask. */
  readonly kinds: Uint8Array;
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
  let nearest = 0;
  const anchors = points.map((point, place) => {
    while (nearest + 1 < own.length && own[nearest + 1].place - place < place - own[nearest].place) nearest++;
    return { ...point, station: closed ? nearest : nearest + 1 };
  });
  return {
    ...lineThrough(stations, closed),
    shoulder,
    anchors,
    places: Float64Array.from(stations, ({ place }) => place),
    halfWidth: Float64Array.from(stations, ({ place }) => halfWidthAt(place)),
    kinds: Uint8Array.from({ length: stations.length - 1 }, (_, at) => {
      const place = (stations[at].place + stations[at + 1].place) / 2;
      const { bridge, tunnel } = points[Math.min(Math.floor(place), points.length - 2)];
      return bridge ? BRIDGE : tunnel ? TUNNEL : OPEN;
    }),
  };
}
