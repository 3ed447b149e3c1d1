/** Scree: broken stones of all sizes, heaped on grit. */
import { SIDE, type Canvas, type Color } from "./canvas.js";
import { createNoise, eachRow } from "./field.js";
import type { Finish } from "./layer.js";
import { strewPebbles } from "./pebbles.js";

const GRIT: Color = [104, 97, 86];
const STONES: readonly Color[] = [
  [146, 141, 132],
  [128, 125, 121],
  [160, 152, 138],
  [140, 128, 112],
  [112, 110, 110],
];

export function* drawGravel(canvas: Canvas): Generator<void, Finish> {
  const { height, random } = canvas;
  const heaps = yield* createNoise(SIDE, { coarsest: 8, finest: 256, gain: 0.7 }, random);
  yield* eachRow(SIDE, (start, end) => {
    for (let at = start; at < end; at++) {
      height[at] = 1.5 * heaps[at];
      canvas.tint(at, GRIT, 0.8 + 0.4 * random(), 1);
    }
  });
  const bed = (texel: number): number => 0.75 * heaps[texel] + 0.5 * height[texel];
  yield* strewPebbles(canvas, { count: 7000, radii: [3, 8], colors: STONES, roundness: 0.4, bed });
  yield* strewPebbles(canvas, { count: 900, radii: [7, 26], colors: STONES, roundness: 0.25, bed });
  yield* eachRow(SIDE, (start, end) => {
    for (let at = start; at < end; at++) {
      const grain = random() - 0.5;
      height[at] += 0.35 * grain;
      canvas.darken(at, 1 + 0.12 * grain + 0.03 * heaps[(at * 3) % heaps.length]);
    }
  });
  return { relief: 0.8, hollowDepth: 5, polish: 0.2 };
}
