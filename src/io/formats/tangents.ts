import { lengthOf } from "../../base/geometry.js";

/** For each vertex, the sums of the directions in which u and v grow on its triangles. */
function sumDirections(positions: Float32Array, uvs: Float32Array, indices: Uint32Array): Float32Array {
  const sums = new Float32Array(2 * positions.length);
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = [indices[at], indices[at + 1], indices[at + 2]];
    const [u1, v1] = [uvs[2 * b] - uvs[2 * a], uvs[2 * b + 1] - uvs[2 * a + 1]];
    const [u2, v2] = [uvs[2 * c] - uvs[2 * a], uvs[2 * c + 1] - uvs[2 * a + 1]];
    const sign = Math.sign(u1 * v2 - u2 * v1);
    for (let axis = 0; axis < 3; axis++) {
      const first = positions[3 * b + axis] - positions[3 * a + axis];
      const second = positions[3 * c + axis] - positions[3 * a + axis];
      for (let corner = at; corner < at + 3; corner++) {
        sums[6 * indices[corner] + axis] += sign * (first * v2 - second * v1);
        sums[6 * indices[corner] + 3 + axis] += sign * (second * u1 - first * u2);
      }
    }
  }
  return sums;
}

/** As glTF has them: x, y and z point toward greater u, and w × (normal × tangent) toward smaller v. The normals have unit length. */
export function computeTangents(
  positions: Float32Array,
  normals: Float32Array,
  uvs: Float32Array,
  indices: Uint32Array,
): Float32Array {
  const sums = sumDirections(positions, uvs, indices);
  const tangents = new Float32Array(2 * uvs.length);
  for (let vertex = 0; vertex < uvs.length / 2; vertex++) {
    const [nx, ny, nz] = [normals[3 * vertex], normals[3 * vertex + 1], normals[3 * vertex + 2]];
    const at = 6 * vertex;
    const along = nx * sums[at] + ny * sums[at + 1] + nz * sums[at + 2];
    let [x, y, z] = [sums[at] - along * nx, sums[at + 1] - along * ny, sums[at + 2] - along * nz];
    const size = lengthOf(x, y, z);
    // Where the UVs give no direction, any that lies in the surface will do.
    if (!(size > 1e-4 * Math.abs(along) && size < Infinity))
      [x, y, z] = Math.abs(nx) < 0.9 ? [1 - nx * nx, -nx * ny, -nx * nz] : [-ny * nx, 1 - ny * ny, -ny * nz];
    const length = lengthOf(x, y, z);
    const side =
      (ny * z - nz * y) * sums[at + 3] + (nz * x - nx * z) * sums[at + 4] + (nx * y - ny * x) * sums[at + 5];
    tangents[4 * vertex] = x / length;
    tangents[4 * vertex + 1] = y / length;
    tangents[4 * vertex + 2] = z / length;
    tangents[4 * vertex + 3] = side > 0 ? -1 : 1;
  }
  return tangents;
}
