/** A centre line through stations, and walks along it. */
import { clamp, lengthOf } from "../../base/geometry.js";
import { gapBetween, type Vec2 } from "../../base/polygon.js";
import type { Line } from "./laid.js";

export interface Track extends Line {
  readonly closed: boolean;
  /** In 1/m, and above 0 toward the right. */
  readonly curvature: Float64Array;
}

/** The direction that halves the turn at a station, and the curvature there. */
export function turnAt(behind: Vec2, at: Vec2, ahead: Vec2): { x: number; z: number; curvature: number } {
  const [back, forth] = [gapBetween(behind, at), gapBetween(at, ahead)];
  const [inX, inZ] = [(at.x - behind.x) / back, (at.z - behind.z) / back];
  const [outX, outZ] = [(ahead.x - at.x) / forth, (ahead.z - at.z) / forth];
  // Each leg counts by the other's length, which is exact on a circle.
  const [x, z] = [inX * forth + outX * back, inZ * forth + outZ * back];
  const length = lengthOf(x, 0, z);
  const turn = lengthOf(outX - inX, 0, outZ - inZ) * (inZ * outX - inX * outZ < 0 ? -1 : 1);
  return { x: x / length, z: z / length, curvature: (2 * turn) / (back + forth) };
}

/** A station that carries a line on beyond its end. */
export function extended<Station extends Vec2>(end: Station, inner: Vec2, length: number): Station {
  const share = length / gapBetween(end, inner);
  return { ...end, x: end.x + share * (end.x - inner.x), z: end.z + share * (end.z - inner.z) };
}

/** A closed one has its first station again at the end. */
export function lineThrough(
  stations: readonly Vec2[],
  closed: boolean,
): Omit<Track, "halfWidth" | "shoulder"> {
  const last = stations.length - 1;
  const turns = stations.map((_, index) => {
    const at = closed ? index % last : clamp(index, 1, last - 1);
    return turnAt(stations[(at || last) - 1], stations[at], stations[at + 1]);
  });
  let distance = 0;
  return {
    closed,
    x: Float64Array.from(stations, ({ x }) => x),
    z: Float64Array.from(stations, ({ z }) => z),
    towardX: Float64Array.from(turns, ({ x }) => x),
    towardZ: Float64Array.from(turns, ({ z }) => z),
    curvature: Float64Array.from(turns, ({ curvature }) => curvature),
    distance: Float64Array.from(
      stations,
      (station, at) => (distance += at && gapBetween(stations[at - 1], station)),
    ),
  };
}

/** Calls `step` for each segment from the start to the end and then back, and on a closed road twice round each way. */
export function sweep(
  { distance, closed }: Track,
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
export function smoothAlong(track: Track, values: Float64Array, reach: number): Float64Array {
  for (let pass = 0; pass < 2; pass++)
    sweep(
      track,
      (from, to, length) => (values[to] += (values[from] - values[to]) / (1 + (2 * length) / reach)),
    );
  return values;
}
