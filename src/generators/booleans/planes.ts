/** The planes of triangles, and points that are moved onto them. */

/** Numbers to a plane: its unit normal, its distance from the origin, and twice its triangle's area. */
export const PLANE = 5;
/** A direction that the planes hold less firmly than this is left free. */
const SLACK = 1e-3;
/** Each round leaves about `SLACK` of the error. */
const ROUNDS = 4;

/** Writes the plane of the triangle at `at` to `plane`. It gives false for a sliver, which is no wider than `reach`. */
export function findPlane(
  plane: Float64Array,
  points: Float32Array,
  corners: ArrayLike<number>,
  at: number,
  reach: number,
): boolean {
  const a = 3 * corners[at];
  const b = 3 * corners[at + 1];
  const c = 3 * corners[at + 2];
  const ux = points[b] - points[a];
  const uy = points[b + 1] - points[a + 1];
  const uz = points[b + 2] - points[a + 2];
  const vx = points[c] - points[a];
  const vy = points[c + 1] - points[a + 1];
  const vz = points[c + 2] - points[a + 2];
  const x = uy * vz - uz * vy;
  const y = uz * vx - ux * vz;
  const z = ux * vy - uy * vx;
  const uu = ux * ux + uy * uy + uz * uz;
  const vv = vx * vx + vy * vy + vz * vz;
  const square = x * x + y * y + z * z;
  if (square <= reach * reach * Math.max(uu, vv, uu + vv - 2 * (ux * vx + uy * vy + uz * vz))) return false;
  plane[4] = Math.sqrt(square);
  plane[0] = x / plane[4];
  plane[1] = y / plane[4];
  plane[2] = z / plane[4];
  plane[3] = plane[0] * points[a] + plane[1] * points[a + 1] + plane[2] * points[a + 2];
  return true;
}

export function heightOver(plane: Float64Array, points: Float32Array, point: number): number {
  return (
    plane[0] * points[3 * point] +
    plane[1] * points[3 * point + 1] +
    plane[2] * points[3 * point + 2] -
    plane[3]
  );
}

/** Collects how far each point should move along some normals, and finds the shortest moves that fit best. */
export class Moves {
  readonly #points: Float32Array;
  /** For each point, the 3 × 4 matrix of its least-squares equations. */
  readonly #sums: Float64Array;

  constructor(points: Float32Array) {
    this.#points = points;
    this.#sums = new Float64Array(4 * points.length);
  }

  add(point: number, normal: Float64Array, distance: number): void {
    for (let row = 0, at = 12 * point; row < 3; row++)
      for (let column = 0; column < 4; column++)
        this.#sums[at++] += normal[row] * (column < 3 ? normal[column] : distance);
  }

  /** The moved points. A move shorter than `least` is left out. */
  apply(least = 0): Float32Array {
    const sums = this.#sums;
    const moved = this.#points.slice();
    for (let at = 0, from = 0; at < moved.length; at += 3, from += 12) {
      const xx = sums[from] + SLACK;
      const xy = sums[from + 1];
      const xz = sums[from + 2];
      const yy = sums[from + 5] + SLACK;
      const yz = sums[from + 6];
      const zz = sums[from + 10] + SLACK;
      const ab = xz * yz - xy * zz;
      const ac = xy * yz - xz * yy;
      const bc = xy * xz - xx * yz;
      const determinant = xx * (yy * zz - yz * yz) + xy * ab + xz * ac;
      let x = 0;
      let y = 0;
      let z = 0;
      for (let round = 0; round < ROUNDS; round++) {
        const a = (sums[from + 3] + SLACK * x) / determinant;
        const b = (sums[from + 7] + SLACK * y) / determinant;
        const c = (sums[from + 11] + SLACK * z) / determinant;
        x = a * (yy * zz - yz * yz) + b * ab + c * ac;
        y = a * ab + b * (xx * zz - xz * xz) + c * bc;
        z = a * ac + b * bc + c * (xx * yy - xy * xy);
      }
      if (x * x + y * y + z * z < least * least) continue;
      moved[at] += x;
      moved[at + 1] += y;
      moved[at + 2] += z;
    }
    return moved;
  }
}
