/**
 * A Gaussian blur whose cost does not depend on its width: three box filters with fractional ends, as in Gwosdek and others,
 * "Theoretical Foundations of Gaussian Convolution by Extended Box Filtering" (2011).
 */
import type { Progress } from "../base/steps.js";
import { filterLines, type Raster } from "./raster.js";

const PASSES = 3;

/** Past its ends a line is turned about its last sample, so a slope stays a slope. */
function pad(line: Float64Array, margin: number, into: Float64Array): void {
  const last = line.length - 1;
  into.set(line, margin);
  for (let step = 1; step <= margin; step++) {
    into[margin - step] = 2 * line[0] - line[step];
    into[margin + last + step] = 2 * line[last] - line[last - step];
  }
}

function blurLine(line: Float64Array, deviation: number, padded: Float64Array): void {
  const widest = (line.length - 2) / 2;
  const variance = Math.min((deviation * deviation) / PASSES, (widest * (widest + 1)) / 3);
  const reach = Math.floor((Math.sqrt(12 * variance + 1) - 1) / 2);
  const side = 2 * reach + 1;
  const end = (side * (reach * (reach + 1) - 3 * variance)) / (6 * (variance - (reach + 1) * (reach + 1)));
  for (let pass = 0; pass < PASSES; pass++) {
    pad(line, reach + 1, padded);
    let sum = 0;
    for (let at = 1; at <= side; at++) sum += padded[at];
    for (let at = 0; at < line.length; at++) {
      line[at] = (sum + end * (padded[at] + padded[at + side + 1])) / (side + 2 * end);
      sum += padded[at + side + 1] - padded[at + 1];
    }
  }
}

/** In place. `deviation` is the Gaussian's, in metres, and counts up to half the raster's side. */
export function blur(raster: Raster, deviation: number): Progress {
  const padded = new Float64Array(2 * Math.max(raster.width, raster.height) + 2);
  return filterLines(raster, (line, spacing) => blurLine(line, deviation / spacing, padded));
}
