import type { Plane } from "../kernels/types.js";
import type { Workspace } from "../kernels/workspace.js";

/** The generated heights of a square of the lattice, row-major. Its corner and side count samples. */
export interface KnownHeights {
  readonly minX: number;
  readonly minZ: number;
  readonly side: number;
  readonly heights: Float32Array;
}

/** Copies the heights of the workspace's grid, and tells whether all of them were known. */
export function recallHeights(
  known: KnownHeights,
  cellSize: number,
  workspace: Workspace,
  into: Plane,
): boolean {
  const { minX, minZ, side, heights } = known;
  const { xs, zs, stride, rows, isScattered } = workspace;
  const isKnown = (index: number): boolean => Number.isInteger(index) && index >= 0 && index < side;
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < stride; column++, at++) {
      const across = xs[column] / cellSize - minX;
      const along = zs[isScattered ? column : row] / cellSize - minZ;
      if (!isKnown(across) || !isKnown(along)) return false;
      into[at] = heights[along * side + across];
    }
  }
  return true;
}
