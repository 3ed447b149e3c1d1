/**
 * Fills a flat region from its edges inward. Each edge takes the visible point that sees it under the widest angle, which gives the
 * constrained Delaunay triangulation. Holes and outlines that touch need no special care.
 */
import { gather } from "../../deform/mesh-arrays.js";
import { findWelds } from "../../deform/weld.js";
import { closeCracks } from "../close-cracks.js";

export type Link = readonly [from: number, to: number];

/** The edges that still have no triangle on their right. */
class Front {
  readonly froms: number[] = [];
  readonly tos: number[] = [];
  readonly triangles: number[] = [];

  add(from: number, to: number): void {
    if (from === to) return;
    const { froms, tos } = this;
    let at = froms.lastIndexOf(to);
    while (at >= 0 && tos[at] !== from) at = at > 0 ? froms.lastIndexOf(to, at - 1) : -1;
    if (at < 0) {
      froms.push(from);
      tos.push(to);
    } else for (const list of [froms, tos]) list.copyWithin(at, -1).pop();
  }

  cover(a: number, b: number, c: number): void {
    if (a === b || b === c || c === a) return;
    this.triangles.push(a, b, c);
    this.add(b, a);
    this.add(c, b);
    this.add(a, c);
  }
}

/** Above 0 where the three run clockwise. */
function turnOf(points: Float32Array, a: number, b: number, c: number): number {
  const x = points[3 * a];
  const y = points[3 * a + 1];
  return (points[3 * b + 1] - y) * (points[3 * c] - x) - (points[3 * b] - x) * (points[3 * c + 1] - y);
}

/** Whether the edge from `p` to `q` crosses a line from `a` or `b` to `c`. */
function hides(points: Float32Array, p: number, q: number, a: number, b: number, c: number): boolean {
  const side = turnOf(points, p, q, c);
  return (
    (side * turnOf(points, p, q, a) < 0 && turnOf(points, a, c, p) * turnOf(points, a, c, q) < 0) ||
    (side * turnOf(points, p, q, b) < 0 && turnOf(points, b, c, p) * turnOf(points, b, c, q) < 0)
  );
}

/** -1 if the edge sees no point. `scores` is room for a number for each edge. */
function apexOf(points: Float32Array, { froms, tos }: Front, a: number, b: number, scores: number[]): number {
  const [ax, ay, bx, by] = [points[3 * a], points[3 * a + 1], points[3 * b], points[3 * b + 1]];
  for (let at = 0; at < froms.length; at++) {
    const x = points[3 * froms[at]];
    const y = points[3 * froms[at] + 1];
    const turn = (by - ay) * (x - ax) - (bx - ax) * (y - ay);
    scores[at] = turn > 0 ? ((ax - x) * (bx - x) + (ay - y) * (by - y)) / turn : Infinity;
  }
  for (;;) {
    let best = 0;
    for (let at = 1; at < froms.length; at++) if (scores[at] < scores[best]) best = at;
    if (scores[best] === Infinity) return -1;
    let wall = 0;
    while (wall < froms.length && !hides(points, froms[wall], tos[wall], a, b, froms[best])) wall++;
    if (wall === froms.length) return froms[best];
    for (let at = 0; at < froms.length; at++)
      if (scores[at] < Infinity && hides(points, froms[wall], tos[wall], a, b, froms[at]))
        scores[at] = Infinity;
  }
}

/** Triangles without area lead the edges round points that lie within `reach` of each other, or of an edge. */
function tidy(points: Float32Array, front: Front, links: readonly Link[], reach: number): void {
  const used = [...new Set(front.froms)];
  const { pointOf, firsts } = findWelds(gather(points, 3, used), reach);
  const welds = new Map(used.map((point, at) => [point, used[firsts[pointOf[at]]]]));
  for (const [from, to] of links) {
    const [start, end] = [welds.get(from) ?? from, welds.get(to) ?? to];
    front.cover(from, to, end);
    front.cover(from, end, start);
  }
  if (front.froms.length === 0) return;
  const edges = front.froms.map((from, at) => ({ from, to: front.tos[at], triangle: 0 }));
  const { corners } = closeCracks(points, edges, reach);
  for (let at = 0; at < corners.length; at += 3) front.cover(corners[at + 2], corners[at + 1], corners[at]);
}

/** Clockwise triangles whose rim is exactly the links. `points` has x, y and 0 for each. Outlines run clockwise, and holes the other way. */
export function fillRegion(points: Float32Array, links: readonly Link[], reach: number): number[] {
  const front = new Front();
  for (const [from, to] of links) front.add(from, to);
  if (front.froms.length === 0) return [];
  tidy(points, front, links, reach);
  const scores: number[] = [];
  // Only an outline that crosses itself uses up the budget, or leaves an edge without a point. Fans still close it.
  for (let budget = 3 * front.froms.length; front.froms.length > 0; budget--) {
    const [a, b] = [front.froms[front.froms.length - 1], front.tos[front.tos.length - 1]];
    const apex = budget > 0 ? apexOf(points, front, a, b, scores) : -1;
    front.cover(a, b, apex >= 0 ? apex : front.tos[front.froms.indexOf(b)]);
  }
  return front.triangles;
}
