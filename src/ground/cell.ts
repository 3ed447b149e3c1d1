/** The one place that says how a cell splits into triangles: from (x+1, z) to (x, z+1), as Havok's heightfield does. */
import { lengthOf, type Vec3 } from "../base/geometry.js";

/** Heights at a cell's corners. The first digit counts along x, the second along z. */
export interface CellCorners {
  h00: number;
  h10: number;
  h01: number;
  h11: number;
}

/** A cell's two triangles as (x, z) corner offsets, wound as Babylon winds a ground that faces up. */
export const CELL_TRIANGLES = [
  [0, 0],
  [1, 0],
  [0, 1],
  [1, 0],
  [1, 1],
  [0, 1],
] as const;

/** Where a point lies beside the diagonal: at most 0 in the first triangle, above 0 in the second. */
export function pastDiagonal(u: number, v: number): number {
  return u + v - 1;
}

/** Height inside a cell at fractions `u` (along x) and `v` (along z), both 0 to 1. */
export function heightInCell({ h00, h10, h01, h11 }: CellCorners, u: number, v: number): number {
  return pastDiagonal(u, v) <= 0
    ? h00 + (h10 - h00) * u + (h01 - h00) * v
    : h11 + (h01 - h11) * (1 - u) + (h10 - h11) * (1 - v);
}

/** The unit normal of the triangle at those fractions. */
export function normalInCell(
  { h00, h10, h01, h11 }: CellCorners,
  u: number,
  v: number,
  cellSize: number,
): Vec3 {
  const isFirst = pastDiagonal(u, v) <= 0;
  const x = isFirst ? h00 - h10 : h01 - h11;
  const z = isFirst ? h00 - h01 : h10 - h11;
  const length = lengthOf(x, cellSize, z);
  return { x: x / length, y: cellSize / length, z: z / length };
}
