/** Sums the faces round each vertex of a mesh in two shapes. The twin of `facings.as.ts`. */

/** Numbers for each vertex: x, y and z of the first shape, a spare one, and the same for the second shape. */
export const FACING = 8;

export interface Facings {
  /** Each face counts by its area. */
  readonly facings: Float32Array;
  /** As `sumTags` gives them. */
  readonly tags: Int32Array;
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

export function sumFacesTwin(before: Float32Array, after: Float32Array, indices: Uint32Array): Facings {
  const facings = new Float32Array((FACING * before.length) / 3);
  addFaces(facings, 0, before, indices);
  addFaces(facings, FACING / 2, after, indices);
  return { facings, tags: sumTags(indices, before.length / 3) };
}
