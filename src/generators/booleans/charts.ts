/**
 * A chart is a flat patch of triangles over which normals, UVs and colours change evenly, such as one side of a box. The library
 * makes no points on the edges inside one. Such points would crowd together in a chain of Booleans, until rounding folds a face.
 */
import { lengthOf } from "../../base/geometry.js";
import { groupsOf, type MeshGeometry } from "../../base/mesh-geometry.js";
import { bucketsOf } from "../deform/mesh-arrays.js";
import { CornerBuilder } from "../modifiers/corner-builder.js";
import { blendAt } from "./dress.js";
import { findPlane, heightOver, PLANE } from "./planes.js";

const SAME_ATTRIBUTE = 5e-5;
/** More triangles than meet in any flat fan. It bounds the search at the tip of a fine cone. */
const MAX_COMPARED = 256;

/** For each triangle, the largest one of its chart. */
export function chartsOf(mesh: MeshGeometry, reach: number): Int32Array {
  const { positions, indices } = mesh;
  const plane = new Float64Array(PLANE);
  const areas = new Float64Array(indices.length / 3).map((_, triangle) =>
    findPlane(plane, positions, indices, 3 * triangle, reach) ? plane[4] : 0,
  );
  const owners = new Uint32Array(areas.length);
  groupsOf(mesh).forEach(({ start, count }, index) => owners.fill(index, start / 3, (start + count) / 3));
  const { starts, items } = bucketsOf(indices, positions.length / 3);
  const [expected, actual] = [new CornerBuilder(0), new CornerBuilder(0)];
  const fits = (seed: number, triangle: number): boolean => {
    for (let at = 3 * triangle; at < 3 * triangle + 3; at++)
      if (Math.abs(heightOver(plane, positions, indices[at])) > reach / 2) return false;
    for (let at = 3 * triangle; at < 3 * triangle + 3; at++) {
      blendAt(expected, mesh, 3 * seed, positions, indices[at]);
      actual.copy(mesh, indices[at]);
      for (let part = 3; part < actual.corner.length; part++)
        if (Math.abs(actual.corner[part] - expected.corner[part]) > SAME_ATTRIBUTE) return false;
    }
    return owners[triangle] === owners[seed];
  };
  const charts = new Int32Array(areas.length).fill(-1);
  const waiting: number[] = [];
  for (const seed of charts.map((_, at) => at).sort((a, b) => areas[b] - areas[a])) {
    if (charts[seed] >= 0) continue;
    charts[seed] = seed;
    if (findPlane(plane, positions, indices, 3 * seed, reach)) waiting.push(seed);
    while (waiting.length > 0) {
      for (let at = 3 * (waiting.pop() as number), left = 3; left > 0; at++, left--) {
        const start = starts[indices[at]];
        for (let item = start; item < Math.min(starts[indices[at] + 1], start + MAX_COMPARED); item++) {
          const triangle = (items[item] / 3) | 0;
          if (charts[triangle] >= 0 || !fits(seed, triangle)) continue;
          charts[triangle] = seed;
          waiting.push(triangle);
        }
      }
    }
  }
  return charts;
}

/** The mean plane of each chart, at the place of its largest triangle. It is surer than that triangle's own. All 0 for a sliver. */
export function planesOf(
  { positions, indices }: MeshGeometry,
  charts: Int32Array,
  reach: number,
): Float64Array {
  const [planes, plane] = [new Float64Array(PLANE * charts.length), new Float64Array(PLANE)];
  const middles = new Float64Array(3 * charts.length);
  charts.forEach((chart, triangle) => {
    if (!findPlane(plane, positions, indices, 3 * triangle, reach)) return;
    planes[PLANE * chart + 4] += plane[4];
    for (let part = 0; part < 3; part++) {
      planes[PLANE * chart + part] += plane[4] * plane[part];
      for (let at = 3 * triangle; at < 3 * triangle + 3; at++)
        middles[3 * chart + part] += (plane[4] * positions[3 * indices[at] + part]) / 3;
    }
  });
  for (let chart = 0, at = 0; chart < charts.length; chart++, at += PLANE) {
    const length = lengthOf(planes[at], planes[at + 1], planes[at + 2]);
    for (let part = 0; part < 3 && length > 0; part++)
      planes[at + 3] += ((planes[at + part] /= length) * middles[3 * chart + part]) / planes[at + 4];
  }
  return planes;
}
