import * as v from "valibot";
import type { Area } from "./geometry.js";
import { coordinate, fieldsOfPoint, listOf } from "./schema.js";

/** A place on the map. */
export interface Vec2 {
  readonly x: number;
  readonly z: number;
}

export function distanceToSegment(x: number, z: number, from: Vec2, to: Vec2): number {
  const alongX = to.x - from.x;
  const alongZ = to.z - from.z;
  const square = alongX * alongX + alongZ * alongZ;
  const t = square > 1e-18 ? ((x - from.x) * alongX + (z - from.z) * alongZ) / square : 0;
  const share = Math.max(0, Math.min(t, 1));
  const dx = x - from.x - share * alongX;
  const dz = z - from.z - share * alongZ;
  return Math.sqrt(dx * dx + dz * dz);
}

/** Below zero inside, by the even-odd rule. The corners may run either way round. */
export function distanceToPolygon(x: number, z: number, corners: readonly Vec2[]): number {
  let nearest = Infinity;
  let isInside = false;
  let from = corners[corners.length - 1];
  for (const to of corners) {
    nearest = Math.min(nearest, distanceToSegment(x, z, from, to));
    if (from.z > z !== to.z > z && x < from.x + ((to.x - from.x) * (z - from.z)) / (to.z - from.z)) {
      isInside = !isInside;
    }
    from = to;
  }
  return isInside ? -nearest : nearest;
}

export function boundsOf(corners: readonly Vec2[]): Area {
  const [xs, zs] = [corners.map(({ x }) => x), corners.map(({ z }) => z)];
  return { minX: Math.min(...xs), minZ: Math.min(...zs), maxX: Math.max(...xs), maxZ: Math.max(...zs) };
}

/** Above 0 where `point` lies on one side of the line through the other two, and below 0 on the other. */
function sideOf(from: Vec2, to: Vec2, point: Vec2): number {
  return (to.x - from.x) * (point.z - from.z) - (to.z - from.z) * (point.x - from.x);
}

/** Of each corner that is not the same as the next one. */
function distinctCorners(corners: readonly Vec2[]): number[] {
  return [...corners.keys()].filter((index) => {
    const next = corners[(index + 1) % corners.length];
    return next.x !== corners[index].x || next.z !== corners[index].z;
  });
}

/** Finishes the sentence "<path> …". Edges may touch, as they do where a slit leads to a hole. */
function faultOf(corners: readonly Vec2[]): string | undefined {
  const kept = distinctCorners(corners);
  if (kept.length < 3) return `must have 3 or more different corners, got ${Math.max(kept.length, 1)}.`;
  const points = kept.map((index) => corners[index]);
  const cornerAt = (at: number): Vec2 => points[(at + points.length) % points.length];
  if (points.every((point) => sideOf(points[0], points[1], point) === 0))
    return "must enclose some ground, but all of its corners lie on one line.";
  for (let first = 0; first < points.length; first++) {
    const [a, b] = [points[first], cornerAt(first + 1)];
    for (let second = 0; second < points.length; second++) {
      const [before, c, d] = [cornerAt(second - 1), points[second], cornerAt(second + 1)];
      const side = sideOf(a, b, c);
      // An outline may also pass through an edge at one of its own corners.
      const isOnEdge = side === 0 && (c.x - a.x) * (c.x - b.x) + (c.z - a.z) * (c.z - b.z) < 0;
      const crosses = isOnEdge
        ? sideOf(a, b, before) * sideOf(a, b, d) < 0
        : side * sideOf(a, b, d) < 0 && sideOf(c, d, a) * sideOf(c, d, b) < 0;
      if (crosses)
        return `must not cross itself, but the edge from corner ${kept[first]} crosses the one from corner ${kept[second]}. List the corners in their order around it.`;
    }
  }
  return undefined;
}

/** The schema of a list of corners. One may be repeated, as the first often is at the end. */
export function polygonOf(most: number, place = coordinate()): v.GenericSchema<Vec2[]> {
  return v.pipe(
    listOf(fieldsOfPoint({ x: place, z: place }), 3, most),
    v.check(
      (corners) => !faultOf(corners),
      ({ input }) => faultOf(input) ?? "",
    ),
  );
}
