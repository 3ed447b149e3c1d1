/** Bare earth: crumbs and clods, with grit, half-buried stones and a few roots. */
import { SIDE, type Canvas, type Color } from "./canvas.js";
import { createNoise, eachRow } from "./field.js";
import type { Finish } from "./layer.js";
import { strewPebbles } from "./pebbles.js";

const EARTH: Color = [112, 94, 70];
const CLODS: readonly Color[] = [EARTH, [118, 99, 74], [105, 87, 64]];
const STONES: readonly Color[] = [
  [142, 130, 112],
  [128, 116, 98],
  [150, 132, 104],
  [104, 96, 86],
];
const ROOT: Color = [140, 118, 82];

export function* drawSoil(canvas: Canvas): Generator<void, Finish> {
  const { height, random } = canvas;
  const lumps = yield* createNoise(SIDE, { coarsest: 8, finest: 256, gain: 0.62 }, random);
  yield* eachRow(SIDE, (start, end) => {
    for (let at = start; at < end; at++) {
      height[at] = 3.2 * lumps[at];
      canvas.tint(at, EARTH, 0.97 + 0.045 * lumps[at], 1);
    }
  });
  const bed = (texel: number): number => 3.2 * lumps[texel] - 0.6;
  yield* strewPebbles(canvas, { count: 3600, radii: [2.5, 11], colors: CLODS, roundness: 0.8, bed });
  yield* strewPebbles(canvas, {
    count: 650,
    radii: [1.8, 6],
    colors: STONES,
    roundness: 0.6,
    bed: (texel) => height[texel] - 0.3,
  });
  yield* strewPebbles(canvas, { count: 40, radii: [6, 19], colors: STONES, roundness: 0.4, bed });
  yield* canvas.scatter(70, (x, y, texel) => {
    const [angle, length, bend] = [canvas.between(0, 7), canvas.between(14, 50), canvas.between(-1.2, 1.2)];
    canvas.stroke({
      x,
      y,
      z: height[texel] + 1.5,
      angle,
      length,
      width: 1.4,
      color: ROOT,
      shade: 1,
      bend,
      rise: 0,
      taper: 0.4,
    });
  });
  yield* eachRow(SIDE, (start, end) => {
    for (let at = start; at < end; at++) {
      const grain = random() - 0.5;
      height[at] += 0.8 * grain;
      canvas.darken(at, 1 + 0.17 * grain);
    }
  });
  return { relief: 0.7, hollowDepth: 5, polish: 0.15 };
}
