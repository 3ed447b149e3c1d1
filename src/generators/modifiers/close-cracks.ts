import { along, between, distanceBetween, dot } from "../../base/geometry.js";
import { gather } from "../deform/mesh-arrays.js";
import { vectorAt } from "../deform/placement.js";
import { PointGrid } from "../deform/point-grid.js";
import type { Edge } from "./seams.js";
import { vector } from "../vector.js";

/**
 * Triangles without area, which lead each open edge through the open points that lie on it. They close a T-junction, and cancel
 * a stray triangle whose corners lie on one line. `sources` has the triangle beside each.
 */
export function closeCracks(positions: Float32Array, edges: readonly Edge[], reach: number) {
  const open = [...new Set(edges.map(({ from }) => from))];
  const grid = new PointGrid(gather(positions, 3, open));
  const corners: number[] = [];
  const sources: number[] = [];
  for (const { from, to, triangle } of edges) {
    const start = vectorAt(positions, from);
    const way = between(start, vectorAt(positions, to));
    const half = vector(
      Math.abs(way.x) / 2 + reach,
      Math.abs(way.y) / 2 + reach,
      Math.abs(way.z) / 2 + reach,
    );
    const stops: { point: number; share: number }[] = [];
    grid.visit(along(start, way, 0.5), half, (index) => {
      const point = open[index];
      if (point === from || point === to) return;
      const place = vectorAt(positions, point);
      const share = dot(between(start, place), way) / dot(way, way);
      if (share > 0 && share < 1 && distanceBetween(place, along(start, way, share)) <= reach)
        stops.push({ point, share });
    });
    stops.sort((a, b) => a.share - b.share);
    stops.forEach(({ point }, index) => {
      corners.push(to, index > 0 ? stops[index - 1].point : from, point);
      sources.push(triangle);
    });
  }
  return { corners, sources };
}
