/** A path as a checked list of straight stretches on the map, and the edges of a band along it. */
import { checkCoordinate, checkFinite, checkObject, invalidArgument } from "../../base/arguments.js";
import { WorldError } from "../../base/errors.js";
import type { Vec3 } from "../../base/geometry.js";
import { distanceToSegment, gapBetween, type Vec2 } from "../../base/polygon.js";
import type { SplineDefinition } from "../../base/splines/pieces.js";
import { splineOf, type Spline, type SplineFrame } from "../../base/splines/spline.js";

/** Straight stretches between places, or a spline. */
export type DrapePath = readonly (Vec2 & { readonly y?: number })[] | Spline | SplineDefinition;

const MAX_STATIONS = 1_000_000;
const MAX_CELLS = 1_000_000;
/** A curve becomes stretches that stray from it by no more than this. */
const CURVE_SLACK = 0.005;
const LEAST_STRETCH = 1e-6;
/** Of the sharpest turn that gets a mitre, which then reaches twice as far as the band's edge. */
const MITRE_COSINE = -0.5;

interface Station extends Vec3 {
  readonly width: number;
}

export interface Course {
  /** No two neighbours share a place. A closed course's first comes again at the end. */
  readonly stations: readonly Station[];
  readonly closed: boolean;
  /** On the map. */
  readonly length: number;
}

/** A line across a band. */
export interface Rung {
  readonly left: Vec3;
  readonly right: Vec3;
  /** Along the course, on the map. */
  readonly distance: number;
}

/** The unit direction to the right of the way from one place to another. */
export function rightOf(from: Vec2, to: Vec2): Vec2 {
  const length = gapBetween(from, to);
  return { x: (to.z - from.z) / length, z: (from.x - to.x) / length };
}

export function checkBelowY(belowY: number | undefined): number {
  return belowY === undefined ? Infinity : checkFinite("options.belowY", belowY);
}

/** `width` is that of what follows the course. */
export function checkEffort(name: string, { length }: Course, width: number, cellSize: number): void {
  const cells = Math.ceil((length / cellSize) * Math.max(width / cellSize, 1));
  if (cells <= MAX_CELLS) return;
  throw new WorldError(
    "limit-exceeded",
    `${name} covers about ${cells} cells of the ground, more than the limit of ${MAX_CELLS}. Take it in parts.`,
  );
}

function stationsOfSpline(spline: Spline, name: string): Station[] {
  const frames = [spline.frameAt(0)];
  const reach = (from: SplineFrame, to: SplineFrame): void => {
    const [a, b] = [from.position, to.position];
    const strays = [0.25, 0.5, 0.75].some((share) => {
      const { x, y, z } = spline.pointAt(from.distance + share * (to.distance - from.distance));
      return distanceToSegment(x, z, a, b) + Math.abs(y - a.y - share * (b.y - a.y)) > CURVE_SLACK;
    });
    if (strays) {
      const middle = spline.frameAt((from.distance + to.distance) / 2);
      reach(from, middle);
      reach(middle, to);
    } else if (frames.push(to) > MAX_STATIONS) {
      throw new WorldError("limit-exceeded", `${name} needs over ${MAX_STATIONS} points. Take it in parts.`);
    }
  };
  for (const distance of spline.distances.slice(1))
    reach(frames[frames.length - 1], spline.frameAt(distance));
  return frames.map(({ position, width }) => ({ ...position, width }));
}

/** A place that states no `y` has NaN. */
function stationsOfList(places: Extract<DrapePath, readonly unknown[]>, name: string): Station[] {
  if (places.length > MAX_STATIONS) throw invalidArgument(name, `at most ${MAX_STATIONS} places`, places);
  return Array.from(places, (place, index) => {
    const at = `${name}[${index}]`;
    const { x, y, z } = checkObject(at, place, "an object with x and z");
    return {
      x: checkCoordinate(`${at}.x`, x),
      y: y === undefined ? NaN : checkCoordinate(`${at}.y`, y),
      z: checkCoordinate(`${at}.z`, z),
      width: 1,
    };
  });
}

export function courseOf(name: string, path: DrapePath, closes: boolean | undefined): Course {
  checkObject(name, path, "a list of places, a Spline or a spline's definition");
  if (closes !== undefined && typeof closes !== "boolean")
    throw invalidArgument("options.closed", "true or false", closes);
  const spline = Array.isArray(path)
    ? undefined
    : splineOf(path as Spline | SplineDefinition, { code: "invalid-argument", path: name });
  const given = spline ? stationsOfSpline(spline, name) : stationsOfList(path as Vec2[], name);
  const closed = spline?.definition.closed === true || closes === true;

  const stations = given.slice(0, 1);
  let length = 0;
  for (const station of closed ? [...given, ...stations] : given) {
    const gap = gapBetween(stations[stations.length - 1], station);
    if (gap < LEAST_STRETCH) continue;
    stations.push(station);
    length += gap;
  }
  const places = Math.max(stations.length - Number(closed), 0);
  if (places < (closed ? 3 : 2))
    throw invalidArgument(name, `${closed ? 3 : 2} or more different places on the map`, places);
  return { stations, closed, length };
}

/** One rung for each station, or two where a turn is too sharp for a mitre. Default width: each station's own. */
export function rungsOf({ stations, closed }: Course, width: number | undefined): Rung[] {
  const rights = stations.slice(1).map((to, index) => rightOf(stations[index], to));
  const last = rights.length - 1;
  let distance = 0;
  return stations.flatMap((station, index) => {
    if (index > 0) distance += gapBetween(stations[index - 1], station);
    const before = rights[index - 1] ?? rights[closed ? last : 0];
    const after = rights[index] ?? rights[closed ? 0 : last];
    const cosine = before.x * after.x + before.z * after.z;
    const mitre = { x: (before.x + after.x) / (1 + cosine), z: (before.z + after.z) / (1 + cosine) };
    const asides = cosine >= MITRE_COSINE ? [mitre] : index === 0 ? [after] : [before, after];
    const half = (width ?? station.width) / 2;
    return asides.map((aside) => {
      const [left, right] = [-half, half].map((reach) => {
        return { x: station.x + aside.x * reach, y: station.y, z: station.z + aside.z * reach };
      });
      return { left, right, distance };
    });
  });
}
