/**
 * Rivers cut valleys, the deeper the more they drain: the stream power law, solved as in Braun and Willett, "A Very Efficient
 * O(n), Implicit and Parallel Method to Solve the Stream Power Equation" (2013).
 */
import { mixHash } from "../../base/hash.js";
import { tangentOf } from "../../base/portable.js";
import { asPart, type Progress } from "../../base/steps.js";
import { Flood, OUTLET } from "../flood.js";
import { neighboursOf, type Raster } from "../raster.js";

/** At a strength of 1, a step in a river's bed moves upstream by this share of the side of a square of its catchment. */
const RETREAT = 0.25;

/** Lakes' floors are left alone. They drain as their outlets are cut down. */
function incise({ data }: Raster, { order, ways, flow, filled, neighbours }: Flood, rate: number): void {
  const { offsets, distances } = neighbours;
  for (const at of order) {
    if (ways[at] === OUTLET) continue;
    const next = at + offsets[ways[at]];
    const pull = (rate * Math.sqrt(flow[at])) / distances[ways[at]];
    // From here on `filled` holds the water's surface after the cut.
    filled[at] = (filled[at] + pull * filled[next]) / (1 + pull);
    if (filled[at] < data[at]) data[at] = filled[at];
  }
}

/** Spreads what has been cut sideways, so that it deepens by no more than `steepest` a metre and the old relief stays on the banks. */
function widen(raster: Raster, original: Float32Array, steepest: number): void {
  const { width, height, data } = raster;
  const { offsets, distances } = neighboursOf(raster);
  for (const direction of [1, -1]) {
    for (let line = 1; line < height - 1; line++) {
      let at = direction > 0 ? line * width + 1 : (height - line) * width - 2;
      for (let step = 1; step < width - 1; step++, at += direction) {
        for (let way = 0; way < 4; way++) {
          const next = at + direction * offsets[way];
          const bank = original[at] - (original[next] - data[next]) + steepest * distances[way];
          // A bank is never cut below the water beside it.
          if (bank < data[at] && data[next] < data[at]) data[at] = Math.max(bank, data[next]);
        }
      }
    }
  }
}

/** In place. It only lowers, and leaves the border as it is. */
export function* erodeRivers(
  raster: Raster,
  { strength, bankAngle, iterations }: { strength: number; bankAngle: number; iterations: number },
  key: number,
): Progress {
  const original = raster.data.slice();
  const flood = new Flood(raster);
  for (let iteration = 0; iteration < iterations; iteration++) {
    yield* asPart(flood.run(mixHash(key, iteration)), iteration, iterations);
    incise(raster, flood, (RETREAT * strength) / iterations);
    widen(raster, original, tangentOf(bankAngle));
  }
}
