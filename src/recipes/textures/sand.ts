/** Sand in wind ripples, which climb gently and drop steeply, with coarse grains in the troughs. */
import { SIDE, type Canvas, type Color } from "./canvas.js";
import { createNoise, eachRow } from "./field.js";
import type { Finish } from "./layer.js";
import { strewPebbles } from "./pebbles.js";

const SAND: Color = [196, 170, 124];
const GRIT: readonly Color[] = [
  [160, 138, 106],
  [208, 190, 156],
];

export function* drawSand(canvas: Canvas): Generator<void, Finish> {
  const { height, random } = canvas;
  const drift = yield* createNoise(SIDE, { coarsest: 4, finest: 32, gain: 0.5 }, random);
  const calm = yield* createNoise(SIDE, { coarsest: 4, finest: 16, gain: 0.7 }, random);
  const ripple = (phase: number): number => {
    const part = phase - Math.floor(phase);
    const rise = part < 0.68 ? part / 0.68 : (1 - part) / 0.32;
    return rise * rise * (2 - rise);
  };
  yield* eachRow(SIDE, (start, end, row) => {
    for (let at = start; at < end; at++) {
      // Where two trains of ripples take turns, crests fork and end.
      const share = Math.max(Math.min(0.5 + 0.7 * calm[at], 1), 0);
      const first = ripple((19 * row + 4 * (at - start)) / SIDE + 0.5 * drift[at]);
      const second = ripple((23 * row + 2 * (at - start)) / SIDE + 0.55 * drift[at]);
      const crest = first + (second - first) * share;
      const grain = random() - 0.5;
      height[at] = 2.6 * crest + 1.5 * drift[at] + 0.3 * grain;
      canvas.tint(at, SAND, 0.97 + 0.04 * crest + grain * (0.17 - 0.08 * crest), 1);
    }
  });
  yield* strewPebbles(canvas, {
    count: 260,
    radii: [1.2, 3.5],
    colors: GRIT,
    roundness: 1,
    bed: (texel) => height[texel],
  });
  return { relief: 0.9, hollowDepth: 9, polish: 0.3 };
}
