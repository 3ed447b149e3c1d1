/** Sums the faces round each vertex of a mesh in two shapes, and turns its normals from the one to the other. The twin of `facings.as.ts`. */

/** Numbers for each vertex: x, y and z of the first shape, a spare one, and the same for the second shape. */
export const FACING = 8;

export interface Facings {
  /** Each face counts by its area. */
  readonly facings: Float32Array;
  /** As `sumTags` gives them. */
  readonly tags: Int32Array;
  /** A copy of the normals, each turned as its facing has turned. */
  readonly turn: (normals: Float32Array) => Float32Array;
}

/** A number for a vertex. It is not linear, so that sums over different vertices differ. */
const tagOf = (vertex: number): number =>
  Math.imul(Math.imul(vertex, 0x2c1b3c6d) ^ 0x5bd1e995, 2 * vertex + 1);

/** 0 for a vertex whose triangles close round it, since each neighbour is then left as often as it is reached. */
export function sumTags(indices: Uint32Array, vertexCount: number): Int32Array {
  const sums = new Int32Array(vertexCount);
  for (let at = 0; at < indices.length; at += 3) {
    const a = indices[at];
    const b = indices[at + 1];
    const c = indices[at + 2];
    sums[a] += (tagOf(b) - tagOf(c)) | 0;
    sums[b] += (tagOf(c) - tagOf(a)) | 0;
    sums[c] += (tagOf(a) - tagOf(b)) | 0;
  }
  return sums;
}

function addFaces(facings: Float32Array, offset: number, points: Float32Array, indices: Uint32Array): void {
  const { fround } = Math;
  for (let at = 0; at < indices.length; at += 3) {
    const a = 3 * indices[at];
    const b = 3 * indices[at + 1];
    const c = 3 * indices[at + 2];
    const ux = fround(points[c] - points[a]);
    const uy = fround(points[c + 1] - points[a + 1]);
    const uz = fround(points[c + 2] - points[a + 2]);
    const vx = fround(points[b] - points[a]);
    const vy = fround(points[b + 1] - points[a + 1]);
    const vz = fround(points[b + 2] - points[a + 2]);
    for (let corner = at; corner < at + 3; corner++) {
      const to = FACING * indices[corner] + offset;
      facings[to] += fround(fround(uy * vz) - fround(uz * vy));
      facings[to + 1] += fround(fround(uz * vx) - fround(ux * vz));
      facings[to + 2] += fround(fround(ux * vy) - fround(uy * vx));
    }
  }
}

/** By the shortest rotation from the facing `a` to the facing `b`, whose quaternion is `k` and `w`. */
function turnNormals(normals: Float32Array, facings: Float32Array): Float32Array {
  const turned = new Float32Array(normals.length);
  for (let at = 0, from = 0; at < normals.length; at += 3, from += FACING) {
    const ax = facings[from];
    const ay = facings[from + 1];
    const az = facings[from + 2];
    const bx = facings[from + 4];
    const by = facings[from + 5];
    const bz = facings[from + 6];
    let x = normals[at];
    let y = normals[at + 1];
    let z = normals[at + 2];
    const square = bx * bx + by * by + bz * bz;
    const lengths = Math.sqrt((ax * ax + ay * ay + az * az) * square);
    const w = lengths + (ax * bx + ay * by + az * bz);
    if (w > 1e-9 * lengths) {
      const kx = ay * bz - az * by;
      const ky = az * bx - ax * bz;
      const kz = ax * by - ay * bx;
      const sx = ky * z - kz * y;
      const sy = kz * x - kx * z;
      const sz = kx * y - ky * x;
      const scale = 1 / (lengths * w);
      x += (w * sx + (ky * sz - kz * sy)) * scale;
      y += (w * sy + (kz * sx - kx * sz)) * scale;
      z += (w * sz + (kx * sy - ky * sx)) * scale;
    } else if (square > 0 && square < Infinity) {
      // The faces had no area, or have turned right round.
      const length = Math.sqrt(square);
      x = bx / length;
      y = by / length;
      z = bz / length;
    }
    turned[at] = x;
    turned[at + 1] = y;
    turned[at + 2] = z;
  }
  return turned;
}

export function sumFacesTwin(before: Float32Array, after: Float32Array, indices: Uint32Array): Facings {
  const facings = new Float32Array((FACING * before.length) / 3);
  addFaces(facings, 0, before, indices);
  addFaces(facings, FACING / 2, after, indices);
  return {
    facings,
    tags: sumTags(indices, before.length / 3),
    turn: (normals) => turnNormals(normals, facings),
  };
}
