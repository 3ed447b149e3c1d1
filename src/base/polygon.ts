import * as v from "valibot";
import { lengthOf, touches, type Area } from "./geometry.js";
import { coordinate, fieldsOfPoint, listOf } from "./schema.js";

/** A place on the map. */
export interface Vec2 {
  readonly x: number;
  readonly z: number;
}

/** Seen from above. */
export function gapBetween(a: Vec2, b: Vec2): number {
  return lengthOf(a.x - b.x, 0, a.z - b.z);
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

/** Twice the area of a triangle: above 0 where it is wound as ground that faces up. Its sign is the side of `c` from `a` to `b`. */
export function turnOf(a: Vec2, b: Vec2, c: Vec2): number {
  return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
}

/** Of each corner that is not the same as the next one. */
function distinctCorners(corners: readonly Vec2[]): number[] {
  return [...corners.keys()].filter((index) => {
    const next = corners[(index + 1) % corners.length];
    return next.x !== corners[index].x || next.z !== corners[index].z;
  });
}

interface Edge {
  /** The index of `from`. */
  readonly corner: number;
  readonly before: Vec2;
  readonly from: Vec2;
  readonly to: Vec2;
  readonly area: Area;
}

/** The side of the outline that a point is on, where it turns onto an edge. */
function sideOfCorner({ before, from, to }: Edge, point: Vec2): number {
  const sides = [turnOf(before, from, point), turnOf(from, to, point)];
  return turnOf(before, from, to) > 0 ? Math.min(...sides) : Math.max(...sides);
}

/** Whether the outline passes to the other side of `edge`, along `other` or at the corner where that starts. */
function passesThrough(other: Edge, edge: Edge): boolean {
  const [{ from: a, to: b }, { before, from: c, to: d }] = [edge, other];
  if (a.x === c.x && a.z === c.z) return sideOfCorner(edge, before) * sideOfCorner(edge, d) < 0;
  const side = turnOf(a, b, c);
  const isOnEdge = side === 0 && (c.x - a.x) * (c.x - b.x) + (c.z - a.z) * (c.z - b.z) < 0;
  return isOnEdge
    ? turnOf(a, b, before) * turnOf(a, b, d) < 0
    : side * turnOf(a, b, d) < 0 && turnOf(c, d, a) * turnOf(c, d, b) < 0;
}

/** Finishes the sentence "<path> …". Edges may touch, as they do where a slit leads to a hole. */
function faultOf(corners: readonly Vec2[]): string | undefined {
  const kept = distinctCorners(corners);
  if (kept.length < 3) return `must have 3 or more different corners, got ${Math.max(kept.length, 1)}.`;
  const points = kept.map((index) => corners[index]);
  if (points.every((point) => turnOf(points[0], points[1], point) === 0))
    return "must enclose some ground, but all of its corners lie on one line.";
  const edges = points.map((from, index): Edge => {
    const to = points[(index + 1) % points.length];
    return {
      corner: kept[index],
      before: points.at(index - 1) as Vec2,
      from,
      to,
      area: boundsOf([from, to]),
    };
  });
  edges.sort((a, b) => a.area.minX - b.area.minX);
  for (const [index, edge] of edges.entries()) {
    for (let later = index + 1; later < edges.length && edges[later].area.minX <= edge.area.maxX; later++) {
      const other = edges[later];
      if (!touches(edge.area, other.area) || !(passesThrough(edge, other) || passesThrough(other, edge)))
        continue;
      const [first, second] = [edge.corner, other.corner].sort((a, b) => a - b);
      return `must not cross itself, but the edge from corner ${first} crosses the one from corner ${second}. List the corners in their order around it.`;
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
