/** Scree: broken stones of all sizes, heaped on grit. */
import { SIDE, type Canvas } from "./canvas.js";
import { createNoise } from "./field.js";
import type { Finish } from "./layer.js";
import { roughen, strewPebbles } from "./pebbles.js";

const GRIT = 0x686156;
const STONES = [0x928d84, 0x807d79, 0x9c9588, 0x8c8070, 0x767472];

export function* drawGravel(canvas: Canvas): Generator<void, Finish> {
  const heaps = yield* createNoise(SIDE, { coarsest: 8, finest: 256, gain: 0.85 }, canvas);
  canvas.color.fill(GRIT);
  const bed = (texel: number): number => 0.5 * canvas.height[texel];
  yield* strewPebbles(canvas, { count: 6000, radii: [3, 8], colors: STONES, roundness: 0.4, bed });
  yield* strewPebbles(canvas, { count: 900, radii: [7, 26], colors: STONES, roundness: 0.25, bed });
  yield* roughen(canvas, heaps, { grain: 0.4, swell: 0.9 });
  return { relief: 0.8, hollowDepth: 5, polish: 0.2 };
}
