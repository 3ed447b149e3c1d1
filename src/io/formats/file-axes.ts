/**
 * Mesh files are right-handed, with counter-clockwise faces. By default x is negated, which Babylon's loaders undo in a
 * left-handed scene. That mirror also turns the winding. With `rightHanded`, x stays and the triangles are turned.
 */
import { lengthOf } from "../../base/geometry.js";
import type { FileMesh } from "./mesh.js";

/** The result has normals of unit length. The mesh's own arrays are left as they are. */
export function inFileAxes<Mesh extends FileMesh>(mesh: Mesh, rightHanded: boolean): Mesh {
  const sign = rightHanded ? 1 : -1;
  const positions = rightHanded ? mesh.positions : mesh.positions.slice();
  const indices = rightHanded ? mesh.indices.slice() : mesh.indices;
  const normals = mesh.normals.slice();
  for (let at = 0; at < positions.length; at += 3) {
    if (!rightHanded) positions[at] *= -1;
    normals[at] *= sign;
    const length = lengthOf(normals[at], normals[at + 1], normals[at + 2]);
    if (length === 0) normals[at + 1] = 1;
    else if (Math.abs(length - 1) > 1e-6) for (let axis = at; axis < at + 3; axis++) normals[axis] /= length;
  }
  for (let at = 0; rightHanded && at < indices.length; at += 3) {
    indices[at] = mesh.indices[at + 1];
    indices[at + 1] = mesh.indices[at];
  }
  return { ...mesh, origin: { ...mesh.origin, x: sign * mesh.origin.x }, positions, normals, indices };
}
