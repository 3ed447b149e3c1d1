/** 4 × 4 matrices in Babylon's layout: the images of x, y and z, and then the translation at 12 to 14. */
import { invalidArgument } from "../../base/arguments.js";
import { cross, dot, type Vec3 } from "../../base/geometry.js";
import { vector } from "../vector.js";

/** Sixteen numbers in the order of Babylon's `Matrix`, or such a `Matrix` itself. */
export type MatrixInput = ArrayLike<number> | { readonly m: ArrayLike<number> };

export const IDENTITY: readonly number[] = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export function readMatrix(name: string, matrix: MatrixInput): number[] {
  const list = (matrix as { m?: ArrayLike<number> } | null)?.m ?? (matrix as ArrayLike<number>);
  const numbers = list?.length === 16 ? Array.from(list) : [NaN];
  if (numbers.every(Number.isFinite)) return numbers;
  throw invalidArgument(name, "a Matrix, or a list of 16 finite numbers", matrix);
}

/** What a matrix turns the three axes of a normal into, and whether it turns a mesh inside out. */
export function normalAxesOf(m: ArrayLike<number>): { axes: Vec3[]; isMirrored: boolean } {
  const [x, y, z] = [0, 4, 8].map((at) => vector(m[at], m[at + 1], m[at + 2]));
  const isMirrored = dot(x, cross(y, z)) < 0;
  const axes = isMirrored ? [cross(z, y), cross(x, z), cross(y, x)] : [cross(y, z), cross(z, x), cross(x, y)];
  return { axes, isMirrored };
}
