/** Convex polygons on the map, cut as in Sutherland and Hodgman, "Reentrant Polygon Clipping" (1974). */
import { turnOf, type Vec2 } from "./polygon.js";

/** A linear function of the place. What it keeps is where it is 0 or more. */
export type Side = (place: Vec2) => number;

/** Less than this is rounding, in square metres. */
const LEAST_AREA = 1e-13;

export function hasArea(corners: readonly Vec2[]): boolean {
  let twice = 0;
  for (let at = 2; at < corners.length; at++) twice += turnOf(corners[0], corners[at - 1], corners[at]);
  return Math.abs(twice) > 2 * LEAST_AREA;
}

/** The three sides whose common part is the triangle, whichever way it is wound. */
export function sidesOf([a, b, c]: readonly Vec2[]): Side[] {
  const sign = Math.sign(turnOf(a, b, c));
  return [
    (place) => sign * turnOf(a, b, place),
    (place) => sign * turnOf(b, c, place),
    (place) => sign * turnOf(c, a, place),
  ];
}

export function clip(corners: readonly Vec2[], side: Side): readonly Vec2[] {
  const values = corners.map(side);
  if (values.every((value) => value >= 0)) return corners;
  const kept: Vec2[] = [];
  corners.forEach((from, at) => {
    const next = (at + 1) % corners.length;
    if (values[at] >= 0) kept.push(from);
    if (values[at] * values[next] >= 0) return;
    const share = values[at] / (values[at] - values[next]);
    const to = corners[next];
    kept.push({ x: from.x + (to.x - from.x) * share, z: from.z + (to.z - from.z) * share });
  });
  return kept;
}

/** What is left of a polygon outside the common part of some sides, as convex pieces. */
export function subtract(corners: readonly Vec2[], sides: readonly Side[]): (readonly Vec2[])[] {
  if (!hasArea(sides.reduce(clip, corners))) return [corners];
  let rest = corners;
  return sides.flatMap((side) => {
    const outside = rest.some((corner) => side(corner) < 0) ? clip(rest, (place) => -side(place)) : [];
    rest = clip(rest, side);
    return hasArea(outside) ? [outside] : [];
  });
}
