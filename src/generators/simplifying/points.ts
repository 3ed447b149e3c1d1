/** Joins a mesh's vertices into the points of its surface. */
import { gather } from "../deform/mesh-arrays.js";
import { findWelds } from "../deform/weld.js";
import { BORDER, markEdges } from "./edges.js";
import { diagonalOf } from "./triangles.js";

/** As a share of the diagonal. The two sides of a builder's seam differ by rounding alone. */
const SAME_POINT = 1e-6;

export interface Points {
  /** For each vertex. */
  readonly pointOf: Uint32Array;
  /** Three numbers for each point. */
  readonly places: Float32Array;
}

/** In metres. Small parts that lie far apart would otherwise collapse. */
const MAX_SAME_POINT = 0.001;

export function findPoints(positions: Float32Array, distance?: number): Points {
  if (positions.length === 0) return { pointOf: new Uint32Array(0), places: positions };
  const reach = distance ?? Math.min(SAME_POINT * diagonalOf(positions), MAX_SAME_POINT);
  const { pointOf, firsts } = findWelds(positions, reach);
  return { pointOf, places: gather(positions, 3, firsts) };
}

export function isCollapsed({ pointOf }: Points, indices: Uint32Array, at: number): boolean {
  const a = pointOf[indices[at]];
  const b = pointOf[indices[at + 1]];
  const c = pointOf[indices[at + 2]];
  return a === b || b === c || c === a;
}

/** The triangles that have three different points, by those points. */
export function pointTriangles(points: Points, indices: Uint32Array): Uint32Array {
  const kept = new Uint32Array(indices.length);
  let length = 0;
  for (let at = 0; at < indices.length; at += 3) {
    if (isCollapsed(points, indices, at)) continue;
    for (let corner = at; corner < at + 3; corner++) kept[length++] = points.pointOf[indices[corner]];
  }
  return kept.subarray(0, length);
}

/** Joins points of open edges that lie within the distance, unless a triangle has both. */
export function linkBorders(points: Points, indices: Uint32Array, distance: number): Points {
  const triangles = pointTriangles(points, indices);
  const marks = markEdges(points.places, triangles);
  const open = Array.from(marks.keys()).filter((point) => marks[point] & BORDER);
  if (open.length === 0) return points;
  const neighbours = new Map(open.map((point) => [point, new Set<number>()]));
  triangles.forEach((point, corner) => {
    const start = corner - (corner % 3);
    for (let at = start; at < start + 3; at++) neighbours.get(point)?.add(triangles[at]);
  });
  const mayJoin = (a: number, b: number): boolean => !neighbours.get(open[a])?.has(open[b]);
  const { pointOf, firsts } = findWelds(gather(points.places, 3, open), distance, mayJoin);
  const linked = Uint32Array.from(marks.keys());
  open.forEach((point, index) => (linked[point] = open[firsts[pointOf[index]]]));
  return { places: points.places, pointOf: points.pointOf.map((point) => linked[point]) };
}
