/**
 * A Boolean leaves alone the triangles that lie beyond one side of the other mesh's box, so the library need not see them. They are
 * replaced by a cone from their rim. The cone lies beyond the same side, so within that box, inside and outside stay as they were.
 */
import { bucketsOf, extentOf } from "../deform/mesh-arrays.js";
import { findOpenEdges, joinSeams } from "../modifiers/seams.js";
import { GOLDEN_ANGLE } from "../vector.js";
import type { ManifoldMesh } from "./load-manifold.js";

/** With fewer triangles to leave out, the cones cost more than they save. */
const LEAST_FAR = 200;
/** As a share of the boxes' coordinates. It is far above the library's tolerance. */
const MARGIN = 1e-4;
const NEAR = 6;
/** The `faceID` of the cones' triangles starts above that of any mesh's. */
const FIRST_CONE_FACE = 2 ** 24;

export function concat<List extends Float32Array | Float64Array | Uint32Array>(
  Kind: new (length: number) => List,
  parts: ArrayLike<number>[],
): List {
  const list = new Kind(parts.reduce((sum, { length }) => sum + length, 0));
  parts.reduce((at, part) => (list.set(part, at), at + part.length), 0);
  return list;
}

function pick(mesh: ManifoldMesh, triangles: ArrayLike<number>): ManifoldMesh {
  const triVerts = new Uint32Array(3 * triangles.length);
  const faceID = new Uint32Array(triangles.length);
  for (let at = 0; at < triangles.length; at++) {
    faceID[at] = mesh.faceID[triangles[at]];
    for (let corner = 0; corner < 3; corner++)
      triVerts[3 * at + corner] = mesh.triVerts[3 * triangles[at] + corner];
  }
  return { ...mesh, triVerts, faceID };
}

/** For each triangle, the first of the box's six sides that it lies beyond, or `NEAR`. */
function sidesOf({ vertProperties: points, triVerts }: ManifoldMesh, other: Float32Array): Uint32Array {
  const { min, size } = extentOf(other);
  const margin = MARGIN * Math.max(...min.map(Math.abs), ...size);
  const beyond = new Uint8Array(points.length / 3);
  for (let axis = 0; axis < 3; axis++) {
    const [low, high] = [min[axis] - margin, min[axis] + size[axis] + margin];
    for (let point = 0; point < beyond.length; point++)
      beyond[point] |=
        (points[3 * point + axis] < low ? 1 : points[3 * point + axis] > high ? 2 : 0) << (2 * axis);
  }
  const sides = new Uint32Array(triVerts.length / 3);
  for (let at = 0; at < sides.length; at++) {
    const all =
      (beyond[triVerts[3 * at]] & beyond[triVerts[3 * at + 1]] & beyond[triVerts[3 * at + 2]]) | (1 << NEAR);
    sides[at] = 31 - Math.clz32(all & -all);
  }
  return sides;
}

/** A mean of the triangles' corners, so it lies in their own box. Uneven weights keep it off the lines of a regular grid. */
function apexOf({ vertProperties: points, triVerts }: ManifoldMesh): number[] {
  const sums = [0, 0, 0];
  let total = 0;
  for (let at = 0; at < triVerts.length; at += 1 + (triVerts.length >> 6)) {
    const weight = 0.1 + ((at * GOLDEN_ANGLE) % 1);
    total += weight;
    for (let axis = 0; axis < 3; axis++) sums[axis] += weight * points[3 * triVerts[at] + axis];
  }
  return sums.map((sum) => sum / total);
}

/** `near` is closed, and `far` is what it lacks. `other` has the other mesh's positions. */
export function trim(
  mesh: ManifoldMesh,
  other: Float32Array,
): { near: ManifoldMesh; far: ManifoldMesh } | undefined {
  const { starts, items } = bucketsOf(sidesOf(mesh, other), NEAR + 1);
  if (starts[NEAR] < LEAST_FAR || other.length === 0) return undefined;
  const count = mesh.vertProperties.length / 3;
  const apexes: number[] = [];
  const cones: number[] = [];
  for (let side = 0; side < NEAR; side++) {
    if (starts[side] === starts[side + 1]) continue;
    const part = pick(mesh, items.subarray(starts[side], starts[side + 1]));
    for (const { from, to } of findOpenEdges(part.triVerts, count))
      cones.push(from, to, count + apexes.length / 3);
    apexes.push(...apexOf(part));
  }
  const kept = pick(mesh, items.subarray(starts[NEAR]));
  const coneFaces = Array.from({ length: cones.length / 3 }, (_, at) => FIRST_CONE_FACE + at);
  return {
    near: {
      ...mesh,
      vertProperties: concat(Float32Array, [mesh.vertProperties, apexes]),
      triVerts: concat(Uint32Array, [kept.triVerts, cones]),
      faceID: concat(Uint32Array, [kept.faceID, coneFaces]),
    },
    far: pick(mesh, items.subarray(0, starts[NEAR])),
  };
}

/** Puts the far parts in the place of the cones. It gives nothing if the library has changed a rim, as it may beside a sliver. */
export function untrim(result: ManifoldMesh, farParts: readonly ManifoldMesh[]): ManifoldMesh | undefined {
  const real: number[] = [];
  for (let at = 0; at < result.faceID.length; at++) if (result.faceID[at] < FIRST_CONE_FACE) real.push(at);
  const parts = [pick(result, real), ...farParts];
  const positions = concat(
    Float32Array,
    parts.map(({ vertProperties }) => vertProperties),
  );
  const indices = concat(
    Uint32Array,
    parts.map(({ triVerts }) => triVerts),
  );
  let [at, first] = [0, 0];
  for (const { triVerts, vertProperties } of parts) {
    for (const end = at + triVerts.length; at < end; at++) indices[at] += first;
    first += vertProperties.length / 3;
  }
  const { corners } = joinSeams({ positions, indices }, 0);
  if (findOpenEdges(corners, first).length > 0) return undefined;
  return {
    numProp: 3,
    vertProperties: positions,
    triVerts: corners,
    faceID: concat(
      Uint32Array,
      parts.map(({ faceID }) => faceID),
    ),
  };
}
