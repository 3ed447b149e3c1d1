/** Runs the game's height and mask operators on the workspace's grid. */
import type { Plane, Selection } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import { describe } from "../../base/errors.js";
import { MAX_COORDINATE } from "../../base/geometry.js";
import { operatorFailure, placeOf } from "../../terrain/custom/failure.js";
import type { OperatorId, OperatorSetting } from "../../terrain/custom/registry.js";
import type { OperatorUse } from "../../terrain/custom/use.js";
import { startOperator } from "./start.js";

/** Returns the function that writes `sample` of each place to a plane, and 0 where the weight is 0. `sample` throws to refuse a result. */
export function compileSampler(
  operator: OperatorId,
  sample: (x: number, z: number, height: number) => number,
) {
  return (workspace: Workspace, into: Plane, heights: Plane, weights?: Plane): void => {
    const { xs, zs, columns, rows, stride, isScattered } = workspace;
    let x = 0;
    let z = 0;
    try {
      for (let row = 0; row < rows; row++) {
        let at = row * stride;
        for (let column = 0; column < columns; column++, at++) {
          x = xs[column];
          z = zs[isScattered ? column : row];
          into[at] = weights?.[at] === 0 ? 0 : sample(x, z, heights[at]);
        }
        // The padding stands for the last column, and its heights may be stale.
        for (; at < (row + 1) * stride; at++) into[at] = into[at - 1];
      }
    } catch (error) {
      throw operatorFailure(operator, placeOf(x, z), error);
    }
  };
}

/** With a selection, it leaves out the samples that the masks before it have brought to 0. */
export function measureCustom(mask: OperatorUse, setting: OperatorSetting, path: string) {
  const { operator, rule } = startOperator("mask", mask, setting, path);
  const write = compileSampler(operator, (x, z, height) => {
    const measure = rule.measureAt(x, z, height);
    if (typeof measure === "number" && Math.abs(measure) <= MAX_COORDINATE) return measure;
    throw new Error(`measureAt must return a number within ±${MAX_COORDINATE}, got ${describe(measure)}`);
  });
  return (workspace: Workspace, heights: Plane, selection?: Selection): Plane => {
    write(workspace, workspace.maskInput, heights, selection && workspace.mask);
    return workspace.maskInput;
  };
}
