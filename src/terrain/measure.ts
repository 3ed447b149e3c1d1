/** What a mask goes by. */
import type { Plane, Selection } from "../kernels/types.js";
import type { Workspace } from "../kernels/workspace.js";
import type { ReliefMeasure } from "../raster/relief.js";

/** Finds, or writes, the plane that holds a mask's measure. It may leave out the samples that are not selected. */
export type Measure = (workspace: Workspace, heights: Plane, selection?: Selection) => Plane;

/** Such a mask reads the workspace's plane of its name. */
export function isOfRelief(by: string): by is ReliefMeasure {
  return by === "slope" || by === "aspect" || by === "curvature";
}

export function writeMeasure(
  workspace: Workspace,
  measure: (x: number, z: number, coarseness: number) => number,
): Plane {
  const { xs, zs, stride, rows, isScattered, maskInput, coarseness } = workspace;
  for (let row = 0, index = 0; row < rows; row++) {
    for (let column = 0; column < stride; column++, index++)
      maskInput[index] = measure(xs[column], zs[isScattered ? column : row], coarseness);
  }
  return maskInput;
}
