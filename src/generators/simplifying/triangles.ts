/** Small facts about single triangles and whole meshes. */
import { lengthOf } from "../../base/geometry.js";
import { groupsOf, type MeshGeometry } from "../../base/mesh-geometry.js";
import { extentOf } from "../deform/mesh-arrays.js";
import { crossOf } from "../meshes/normals.js";

/** Writes the unit normal of the triangle that starts at `at`, and returns its area. */
export function faceOf(
  positions: Float32Array,
  indices: ArrayLike<number>,
  at: number,
  normal: Float64Array,
): number {
  crossOf(positions, indices, at, normal);
  const x = normal[0];
  const y = normal[1];
  const z = normal[2];
  const length = Math.sqrt(x * x + y * y + z * z);
  const scale = length > 0 ? 1 / length : 0;
  normal[0] = x * scale;
  normal[1] = y * scale;
  normal[2] = z * scale;
  return length / 2;
}

export function facing(normals: Float32Array, vertex: number, face: Float64Array): number {
  return (
    normals[3 * vertex] * face[0] + normals[3 * vertex + 1] * face[1] + normals[3 * vertex + 2] * face[2]
  );
}

/** Whether two vertices have the same values in a list, but for rounding. */
export function areAlike(list: Float32Array | undefined, size: number, a: number, b: number): boolean {
  for (let part = 0; list && part < size; part++)
    if (Math.abs(list[size * a + part] - list[size * b + part]) > 1e-5) return false;
  return true;
}

/** The index of each triangle's group. */
export function ownersOf(mesh: MeshGeometry): Uint32Array {
  const owners = new Uint32Array(mesh.indices.length / 3);
  groupsOf(mesh).forEach(({ start, count }, group) => owners.fill(group, start / 3, (start + count) / 3));
  return owners;
}

/** The diagonal of the box around the points. */
export function diagonalOf(positions: Float32Array): number {
  const [x, y, z] = extentOf(positions).size;
  return positions.length > 0 ? lengthOf(x, y, z) : 0;
}
