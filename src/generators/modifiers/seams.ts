/** Finds the vertices that are copies of one point. Only a vertex whose triangles do not close round it can be one, so few are compared. */
import { mixHash } from "../../base/hash.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { sumTags } from "../../kernels/facings.js";
import { extentOf, gather } from "../deform/mesh-arrays.js";
import { findWelds, type Welds } from "../deform/weld.js";

type Triangles = Pick<MeshGeometry, "positions" | "indices">;

/** As a share of the mesh's size. */
const TOLERANCE = 1e-6;
/** Two steps of a float32, as a share of its value. */
const ROUNDING = 2 ** -22;

/** Those whose triangles do not close round them, by the result of `sumTags`. */
export function openVertices(tags: Int32Array): number[] {
  const open: number[] = [];
  for (let vertex = 0; vertex < tags.length; vertex++) if (tags[vertex] !== 0) open.push(vertex);
  return open;
}

/** How near these points must be to count as one. */
export function reachOf(points: Float32Array, tolerance = TOLERANCE): number {
  const { min, size } = extentOf(points);
  const furthest = Math.max(...min.map((least, part) => Math.max(-least, least + size[part])));
  return points.length > 0 ? tolerance * Math.hypot(...size) + ROUNDING * furthest : 0;
}

/** The points that are equal in every bit. */
function findCopies(points: Float32Array): Welds {
  // Adding zero turns -0 into 0.
  const bits = new Int32Array(points.map((value) => value + 0).buffer);
  const pointOf = new Uint32Array(points.length / 3);
  const slots = new Int32Array(2 ** Math.ceil(Math.log2(2 * pointOf.length + 1))).fill(-1);
  const firsts: number[] = [];
  for (let at = 0; at < bits.length; at += 3) {
    let slot = mixHash(mixHash(bits[at], bits[at + 1]), bits[at + 2]);
    for (; slots[(slot &= slots.length - 1)] >= 0; slot++) {
      const other = 3 * firsts[slots[slot]];
      if (bits[other] === bits[at] && bits[other + 1] === bits[at + 1] && bits[other + 2] === bits[at + 2])
        break;
    }
    if (slots[slot] < 0) slots[slot] = firsts.push(at / 3) - 1;
    pointOf[at / 3] = slots[slot];
  }
  return { pointOf, firsts };
}

/** For each of the `open` vertices, the first of them that lies in the same place. */
export function matchVertices(
  positions: Float32Array,
  open: readonly number[],
  tolerance?: number,
): Uint32Array {
  const points = gather(positions, 3, open);
  // Exact copies are joined first. Otherwise each could be drawn to another neighbour.
  const exact = findCopies(points);
  const near = findWelds(gather(points, 3, exact.firsts), reachOf(points, tolerance));
  return exact.pointOf.map((point) => open[exact.firsts[near.firsts[near.pointOf[point]]]]);
}

/** `pointOf` has the first copy of each vertex, and `corners` is `indices` with those in their places. */
export function joinSeams({ positions, indices }: Triangles, tolerance?: number) {
  const pointOf = new Uint32Array(positions.length / 3);
  for (let vertex = 0; vertex < pointOf.length; vertex++) pointOf[vertex] = vertex;
  const open = openVertices(sumTags(indices, pointOf.length));
  matchVertices(positions, open, tolerance).forEach((first, at) => (pointOf[open[at]] = first));
  const corners = new Uint32Array(indices.length);
  for (let at = 0; at < corners.length; at++) corners[at] = pointOf[indices[at]];
  return { pointOf, corners };
}

export interface Edge {
  readonly from: number;
  readonly to: number;
  readonly triangle: number;
}

/** The edges that no triangle runs back along. */
export function findOpenEdges(corners: Uint32Array, vertexCount: number): Edge[] {
  const isOpen = new Uint8Array(vertexCount);
  const open = openVertices(sumTags(corners, vertexCount));
  if (open.length === 0) return [];
  for (const vertex of open) isOpen[vertex] = 1;
  const unmatched = new Map<number, Edge[]>();
  for (let at = 0; at < corners.length; at++) {
    const from = corners[at];
    const to = corners[at % 3 === 2 ? at - 2 : at + 1];
    if (from === to || !isOpen[from] || !isOpen[to] || unmatched.get(to * vertexCount + from)?.pop())
      continue;
    const key = from * vertexCount + to;
    unmatched.set(key, [...(unmatched.get(key) ?? []), { from, to, triangle: Math.floor(at / 3) }]);
  }
  return [...unmatched.values()].flat();
}
