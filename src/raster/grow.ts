/** Growing and shrinking a mask, by the transform of Felzenszwalb and Huttenlocher, "Distance Transforms of Sampled Functions" (2012). */
import { clamp } from "../base/geometry.js";
import type { Progress } from "../base/steps.js";
import { filterLines, type Raster } from "./raster.js";

/** Replaces each value by the least, over the line, of a value plus the square of the distance to it. */
function lowerEnvelope(line: Float64Array, spacing: number, scratch: readonly Float64Array[]): void {
  const [places, values, starts] = scratch;
  let top = -1;
  for (let at = 0; at < line.length; at++) {
    if (line[at] === Infinity) continue;
    const place = at * spacing;
    let start = -Infinity;
    for (; top >= 0; top--) {
      start = (place + places[top] + (line[at] - values[top]) / (place - places[top])) / 2;
      if (start > starts[top]) break;
    }
    places[++top] = place;
    values[top] = line[at];
    starts[top] = start;
  }
  for (let at = line.length - 1; at >= 0 && top >= 0; at--) {
    while (starts[top] > at * spacing) top--;
    const apart = at * spacing - places[top];
    line[at] = values[top] + apart * apart;
  }
}

/** In place: moves the edge, where the mask is a half, outward by that many metres, or inward if they are negative. */
export function* grow(mask: Raster, distance: number): Progress {
  const { width, height, data, spacing } = mask;
  const isGrowing = distance > 0;
  const squares = data.map((value) => (value >= 0.5 === isGrowing ? 0 : Infinity));
  const scratch = [0, 1, 2].map(() => new Float64Array(Math.max(width, height)));
  yield* filterLines({ ...mask, data: squares }, (line, step) => lowerEnvelope(line, step, scratch));
  const step = Math.min(spacing.x, spacing.z);
  for (let at = 0; at < data.length; at++) {
    const reached = clamp(1 + (Math.abs(distance) - Math.sqrt(squares[at])) / step, 0, 1);
    data[at] = isGrowing ? Math.max(data[at], reached) : Math.min(data[at], 1 - reached);
  }
}
