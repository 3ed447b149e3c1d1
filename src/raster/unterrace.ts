/** Takes the steps out of heights that were rounded: the smoothest ground that would round to the same ones. */
import { clamp } from "../base/geometry.js";
import { asPart, type Progress } from "../base/steps.js";
import { blur } from "./blur.js";
import type { Raster } from "./raster.js";

/** Blurs, and gives back the blur of what that took, so that crests keep their height: Tukey's "twicing". */
function* smoothGently(raster: Raster, deviation: number, lost: Float32Array): Progress {
  const { data } = raster;
  lost.set(data);
  yield* asPart(blur(raster, deviation), 0, 2);
  for (let at = 0; at < data.length; at++) lost[at] -= data[at];
  yield* asPart(blur({ ...raster, data: lost }, deviation), 1, 2);
  for (let at = 0; at < data.length; at++) data[at] += lost[at];
}

/** In place. Each round blurs less than the last, and takes back what has strayed over half a `step`. */
export function* unterrace(raster: Raster, step: number, widestTread: number): Progress {
  const { data, spacing } = raster;
  const rounded = data.slice();
  const deviations = [widestTread / 2];
  while (deviations[deviations.length - 1] > Math.min(spacing.x, spacing.z))
    deviations.push(deviations[deviations.length - 1] / 2);
  const lost = new Float32Array(data.length);
  for (const [round, deviation] of deviations.entries()) {
    yield* asPart(smoothGently(raster, deviation, lost), round, deviations.length);
    for (let at = 0; at < data.length; at++)
      data[at] = clamp(data[at], rounded[at] - step / 2, rounded[at] + step / 2);
  }
}
