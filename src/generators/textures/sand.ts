/** Sand in wind ripples, which climb gently and drop steeply, with coarse grains in the troughs. */
import { SIDE, type Canvas } from "./canvas.js";
import { FULL, shaded } from "./color.js";
import { createNoise, eachRow, grainAt } from "./field.js";
import type { Finish } from "./layer.js";
import { strewPebbles } from "./pebbles.js";

const SAND = 0xc4aa7c;
const GRIT = [0xa08a6a, 0xd0be9c];

export function* drawSand(canvas: Canvas): Generator<void, Finish> {
  const { height, color } = canvas;
  const drift = yield* createNoise(SIDE, { coarsest: 4, finest: 32, gain: 0.5 }, canvas);
  const calm = yield* createNoise(SIDE, { coarsest: 4, finest: 16, gain: 0.7 }, canvas);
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
      const grain = grainAt(at) / 256;
      height[at] = 2.6 * crest + 1.5 * drift[at] + 0.3 * grain;
      color[at] = shaded(SAND, (FULL * (0.97 + 0.04 * crest + grain * (0.17 - 0.08 * crest))) | 0);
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
