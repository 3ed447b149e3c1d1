import { lengthOf } from "../../base/geometry.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { normalAxesOf } from "../meshes/matrix.js";
import { moveVertices } from "./move-vertices.js";
import { matrixStep } from "./vertex/transform.js";

/** The same triangles, seen from their other side. */
export function reverseTriangles(indices: Uint32Array): Uint32Array {
  const reversed = indices.slice();
  for (let at = 0; at < indices.length; at += 3) {
    reversed[at + 1] = indices[at + 2];
    reversed[at + 2] = indices[at + 1];
  }
  return reversed;
}

/** The mesh under a matrix, with exact normals. A mirrored mesh still faces outward. */
export function place(mesh: MeshGeometry, matrix: readonly number[]): MeshGeometry {
  const { axes, isMirrored } = normalAxesOf(matrix);
  const [right, up, ahead] = axes;
  const normals = mesh.normals.slice();
  for (let at = 0; at < normals.length; at += 3) {
    const x = normals[at] * right.x + normals[at + 1] * up.x + normals[at + 2] * ahead.x;
    const y = normals[at] * right.y + normals[at + 1] * up.y + normals[at + 2] * ahead.y;
    const z = normals[at] * right.z + normals[at + 1] * up.z + normals[at + 2] * ahead.z;
    const scale = 1 / lengthOf(x, y, z);
    if (scale === Infinity) continue;
    normals[at] = x * scale;
    normals[at + 1] = y * scale;
    normals[at + 2] = z * scale;
  }
  const positions = moveVertices(mesh.positions, [matrixStep(matrix)]);
  return { ...mesh, positions, normals, indices: isMirrored ? reverseTriangles(mesh.indices) : mesh.indices };
}
