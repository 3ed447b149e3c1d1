/** Writes the normal of the triangle that starts at `at`. Its length is twice the triangle's area. */
export function crossOf(
  positions: Float32Array,
  indices: ArrayLike<number>,
  at: number,
  face: Float64Array,
): void {
  const a = 3 * indices[at];
  const b = 3 * indices[at + 1];
  const c = 3 * indices[at + 2];
  const ux = positions[c] - positions[a];
  const uy = positions[c + 1] - positions[a + 1];
  const uz = positions[c + 2] - positions[a + 2];
  const vx = positions[b] - positions[a];
  const vy = positions[b + 1] - positions[a + 1];
  const vz = positions[b + 2] - positions[a + 2];
  face[0] = uy * vz - uz * vy;
  face[1] = uz * vx - ux * vz;
  face[2] = ux * vy - uy * vx;
}

/** The mean of the faces around each vertex, weighted by their areas. A vertex without any area points up. */
export function computeNormals(positions: Float32Array, indices: Uint32Array): Float32Array {
  const sums = new Float64Array(positions.length);
  const face = new Float64Array(3);
  for (let at = 0; at < indices.length; at += 3) {
    crossOf(positions, indices, at, face);
    for (let corner = at; corner < at + 3; corner++) {
      const vertex = 3 * indices[corner];
      sums[vertex] += face[0];
      sums[vertex + 1] += face[1];
      sums[vertex + 2] += face[2];
    }
  }
  const normals = new Float32Array(positions.length);
  for (let at = 0; at < sums.length; at += 3) {
    const length = Math.sqrt(sums[at] * sums[at] + sums[at + 1] * sums[at + 1] + sums[at + 2] * sums[at + 2]);
    if (length === 0) normals[at + 1] = 1;
    else for (let axis = at; axis < at + 3; axis++) normals[axis] = sums[axis] / length;
  }
  return normals;
}
