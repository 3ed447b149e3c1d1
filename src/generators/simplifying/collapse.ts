/** Quadric-error simplification, by meshoptimizer. */
import type { MeshoptSimplifier } from "meshoptimizer/simplifier";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import type { SimplifySettings } from "./options.js";
import { rebuild, type Reduction } from "./rebuild.js";
import { faceOf } from "./triangles.js";
import { findWedges, LOCKED, type Wedges } from "./wedges.js";

/** Simplifies one mesh to a share of its triangles. Each call starts from the original, and may have its own `maxError`. */
export type Reducer = (ratio: number, maxError?: number) => Reduction;

export type CreateReducer = (mesh: MeshGeometry, settings: SimplifySettings) => Reducer;

const COLOR_WEIGHT = 0.5;

/** Normals, UVs and colours side by side, and how much each counts beside a position in a mesh of size 1. */
function attributesOf({ normals, uvs, colors }: MeshGeometry, wedges: Wedges, curvature: number) {
  const stride = colors ? 9 : 5;
  const values = new Float32Array(stride * wedges.vertices.length);
  let [least, most] = [Infinity, -Infinity];
  wedges.vertices.forEach((vertex, wedge) => {
    const at = stride * wedge;
    if (!wedges.isFlat[wedges.owners[wedge]])
      for (let part = 0; part < 3; part++) values[at + part] = normals[3 * vertex + part];
    for (let part = 0; part < 2; part++) {
      const value = (values[at + 3 + part] = uvs[2 * vertex + part]);
      least = Math.min(least, value);
      most = Math.max(most, value);
    }
    for (let part = 0; colors && part < 4; part++) values[at + 5 + part] = colors[4 * vertex + part];
  });
  const uvWeight = 1 / Math.max(most - least, 1);
  const weights = Array.from({ length: stride }, (_, at) =>
    at < 3 ? curvature : at < 5 ? uvWeight : COLOR_WEIGHT,
  );
  return { values, stride, weights };
}

/** Locks the largest triangle and the outermost points of each group that has no triangle left. Returns whether there was one. */
function pinLostGroups(wedges: Wedges, left: Uint32Array, locks: Uint8Array): boolean {
  const { indices, owners, positions, siblings } = wedges;
  const face = new Float64Array(3);
  const isKept = new Uint8Array(wedges.isFlat.length);
  for (let at = 0; at < left.length; at += 3)
    if (!isKept[owners[left[at]]] && faceOf(positions, left, at, face) > 0) isKept[owners[left[at]]] = 1;
  const lost = new Map<number, { area: number; pins: number[] }>();
  for (let at = 0; at < indices.length; at += 3) {
    const first = indices[at];
    if (isKept[owners[first]]) continue;
    const group = lost.get(owners[first]) ?? { area: 0, pins: new Array<number>(9).fill(first) };
    lost.set(owners[first], group);
    const [area, { pins }] = [faceOf(positions, indices, at, face), group];
    for (let corner = 0; corner < 3; corner++) {
      const wedge = indices[at + corner];
      if (area > group.area) pins[6 + corner] = wedge;
      for (let axis = 0; axis < 3; axis++) {
        if (positions[3 * wedge + axis] < positions[3 * pins[axis] + axis]) pins[axis] = wedge;
        if (positions[3 * wedge + axis] > positions[3 * pins[3 + axis] + axis]) pins[3 + axis] = wedge;
      }
    }
    group.area = Math.max(group.area, area);
  }
  for (const pin of [...lost.values()].flatMap(({ pins }) => pins))
    for (let wedge = pin; !(locks[wedge] & LOCKED); wedge = siblings[wedge]) locks[wedge] |= LOCKED;
  return lost.size > 0;
}

export function collapserOf(simplifier: typeof MeshoptSimplifier): CreateReducer {
  return (mesh, settings) => {
    const wedges = findWedges(mesh, settings);
    const { indices, positions } = wedges;
    const { aggressiveness } = settings;
    const { values, stride, weights } = attributesOf(mesh, wedges, settings.curvature);
    const share = aggressiveness === 1 ? 1e6 : 10 ** (3 * aggressiveness - 3);

    return (ratio, maxError = settings.maxError) => {
      const target = 3 * Math.floor((ratio * mesh.indices.length) / 3);
      if (target >= indices.length) return rebuild(mesh, wedges, indices);
      const limit = maxError === undefined ? share : maxError / (simplifier.getScale(positions, 3) || 1);
      const run = (locks: Uint8Array): Uint32Array =>
        simplifier.simplifyWithAttributes(
          indices,
          positions,
          3,
          values,
          stride,
          weights,
          locks,
          target,
          limit,
          ["Permissive", "PreserveFolds"],
        )[0];
      let locks = wedges.locks.slice();
      let left = run(locks);
      if (aggressiveness === 1 && left.length > 1.05 * target)
        left = run((locks = wedges.looseLocks.slice()));
      // Pins change the order of collapses, which can cost another group its last triangle.
      for (let round = 0; round < 4 && pinLostGroups(wedges, left, locks); round++) left = run(locks);
      return rebuild(mesh, wedges, left);
    };
  };
}
