/** How finely an archive keeps each kind of sample. */
import type { Coding } from "../../raster/tiles/tiled-raster.js";
import type { Progress } from "../../base/steps.js";
import type { SurveyedMap } from "../../raster/survey.js";

export const LAKE_CODING: Coding = { shift: 0 };
/** To within 2%. */
export const FLOW_CODING: Coding = { shift: 18 };
export const TEMPERATURE_CODING: Coding = { divisor: 16 };
export const MOISTURE_CODING: Coding = { divisor: 512 };

/** Those of whole metres, Terrain-RGB, 8 bits, Terrarium and 16 bits, from the coarsest. */
const DIVISORS_OF_FILES = [1, 10, 255, 256, 65535];
const LARGEST_STORED = 1 << 30;
const SAMPLES_PER_STEP = 1 << 18;

/** The default precision of samples that lie `spacing` metres apart: so fine that rounding tilts no slope by a quarter of a degree. */
export function precisionFor(spacing: number): number {
  let precision = 1 / 16;
  while (precision > spacing / 256 && precision > 1 / 1024) precision /= 2;
  return precision;
}

function* isExact(data: Float32Array, divisor: number): Progress<boolean> {
  for (let start = 0; start < data.length; start += SAMPLES_PER_STEP) {
    for (let at = start; at < Math.min(start + SAMPLES_PER_STEP, data.length); at++)
      if (Math.fround(Math.round(data[at] * divisor) / divisor) !== data[at]) return false;
    yield 0;
  }
  return true;
}

/** A divisor that holds the map to within half a `step`, or exactly if its file had steps no finer than that. */
export function* codingFor(
  { data, min, max }: SurveyedMap,
  step: number,
): Progress<{ divisor: number; isExact: boolean }> {
  const finest = Math.min(1 / step, LARGEST_STORED / Math.max(-min, max, 1e-9));
  for (const divisor of [...DIVISORS_OF_FILES.filter((divisor) => divisor < finest), finest])
    if (yield* isExact(data, divisor)) return { divisor, isExact: true };
  return { divisor: finest, isExact: false };
}
