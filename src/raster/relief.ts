/** The shape of the ground at each sample, from its four neighbours. */
import { angleOf } from "../base/portable.js";
import type { Progress } from "../base/steps.js";
import { aspectOf } from "./aspect.js";
import { eachLine, type Raster } from "./raster.js";

export type ReliefMeasure = "slope" | "aspect" | "curvature";

/** A slope is in radians. Curvature is in 1/m, and above 0 on a crest. At the border a missing neighbour is left out. */
export function* measureRelief(
  { width, height, data, spacing }: Raster,
  measure: ReliefMeasure,
): Progress<Float32Array> {
  const values = new Float32Array(data.length);
  yield* eachLine(height, width, (row) => {
    const north = row > 0 ? width : 0;
    const south = row < height - 1 ? width : 0;
    for (let column = 0, at = row * width; column < width; column++, at++) {
      const west = Math.min(column, 1);
      const east = Math.min(width - 1 - column, 1);
      if (measure === "curvature") {
        const bendX = west && east ? 2 * data[at] - data[at - 1] - data[at + 1] : 0;
        const bendZ = north && south ? 2 * data[at] - data[at - width] - data[at + width] : 0;
        values[at] = bendX / (spacing.x * spacing.x) + bendZ / (spacing.z * spacing.z);
        continue;
      }
      const riseX = (data[at + east] - data[at - west]) / ((east + west) * spacing.x);
      const riseZ = (data[at - north] - data[at + south]) / (((north + south) / width) * spacing.z);
      values[at] =
        measure === "aspect" ? aspectOf(riseX, riseZ) : angleOf(Math.sqrt(riseX * riseX + riseZ * riseZ), 1);
    }
  });
  return values;
}
