/** Covers a flat shape that may have holes with triangles. */
import { angleOf } from "../../base/portable.js";
import { triangulate } from "../extrusions/profile.js";
import type { Corner } from "./outline.js";

const sideOf = (a: Corner, b: Corner, c: Corner): number =>
  Math.sign((b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x));

function isBlocked(from: Corner, to: Corner, loop: readonly Corner[]): boolean {
  return loop.some((a, at) => {
    const b = loop[(at + 1) % loop.length];
    if (a === from || a === to || b === from || b === to) return false;
    return sideOf(from, to, a) !== sideOf(from, to, b) && sideOf(a, b, from) !== sideOf(a, b, to);
  });
}

/** As whole numbers whose products are exact. With rounding errors, the ear clipper can get stuck at corners in a row. */
function snapped(corners: readonly Corner[]): Corner[] {
  const [perX, perY] = (["x", "y"] as const).map(
    (axis) => 2 ** 24 / Math.max(...corners.map((corner) => Math.abs(corner[axis]))),
  );
  return corners.map(({ x, y }) => ({ x: Math.round(x * perX), y: Math.round(y * perY) }));
}

function angleAt(tip: Corner, a: Corner, b: Corner): number {
  const [ax, ay, bx, by] = [a.x - tip.x, a.y - tip.y, b.x - tip.x, b.y - tip.y];
  return angleOf(Math.abs(ax * by - ay * bx), ax * bx + ay * by);
}

/** Flips edges until the triangulation is Delaunay. Corners in a row would otherwise leave triangles that float32 turns over. */
function flipSlivers(triangles: Corner[][]): Corner[][] {
  /** For each edge, from one corner to the next, the third corner of its triangle. */
  const tips = new Map(triangles.flat().map((corner) => [corner, new Map<Corner, Corner>()]));
  const edges: Corner[][] = [];
  const put = ([a, b, c]: Corner[]): void => {
    for (const [from, to, tip] of [
      [a, b, c],
      [b, c, a],
      [c, a, b],
    ]) {
      tips.get(from)?.set(to, tip);
      edges.push([from, to]);
    }
  };
  triangles.forEach(put);
  for (const [a, b] of edges) {
    const [c, d] = [tips.get(a)?.get(b), tips.get(b)?.get(a)];
    if (!c || !d || angleAt(c, a, b) + angleAt(d, a, b) < Math.PI + 1e-6) continue;
    tips.get(a)?.delete(b);
    tips.get(b)?.delete(a);
    put([c, a, d]);
    put([d, b, c]);
  }
  // Each triangle comes at the first of its corners.
  const seen = new Set<Corner>();
  return [...tips].flatMap(([a, ahead]) => {
    seen.add(a);
    return [...ahead].filter(([b, c]) => !seen.has(b) && !seen.has(c)).map(([b, c]) => [a, b, c]);
  });
}

/** Clockwise triangles that cover a shape. A cut from each hole to the rim first makes one loop of them all. */
export function fill([rim, ...holes]: readonly (readonly Corner[])[]): Corner[][] {
  let joined = rim;
  const taken = new Set<Corner>();
  for (const hole of holes) {
    const cuts = hole.flatMap((from) =>
      joined.flatMap((to) =>
        taken.has(to) ? [] : { from, to, square: (to.x - from.x) ** 2 + (to.y - from.y) ** 2 },
      ),
    );
    const loops = [joined, ...holes];
    cuts.sort((a, b) => a.square - b.square);
    const { from, to } =
      cuts.find((cut) => !loops.some((loop) => isBlocked(cut.from, cut.to, loop))) ?? cuts[0];
    const [start, end] = [hole.indexOf(from), joined.indexOf(to)];
    joined = [
      ...joined.slice(0, end + 1),
      ...hole.slice(start),
      ...hole.slice(0, start + 1),
      ...joined.slice(end),
    ];
    taken.add(from).add(to);
  }
  return flipSlivers(triangulate(snapped(joined)).map((triangle) => triangle.map((at) => joined[at])));
}
