/** Bare earth: crumbs and clods, with grit, half-buried stones and a few roots. */
import { SIDE, type Canvas } from "./canvas.js";
import { createNoise } from "./field.js";
import type { Finish } from "./layer.js";
import { roughen, strewPebbles } from "./pebbles.js";

const EARTH = 0x705e46;
const CLODS = [EARTH, 0x74624a];
const STONES = [0x8e8270, 0x807462, 0x968468, 0x686056];
const ROOT = 0x8c7652;

export function* drawSoil(canvas: Canvas): Generator<void, Finish> {
  const { height } = canvas;
  const lumps = yield* createNoise(SIDE, { coarsest: 8, finest: 256, gain: 0.66 }, canvas);
  height.set(lumps);
  canvas.color.fill(EARTH);
  const bed = (texel: number): number => lumps[texel] - 0.6;
  const onTop = (texel: number): number => height[texel] - 0.3;
  yield* strewPebbles(canvas, { count: 2400, radii: [2.5, 11], colors: CLODS, roundness: 0.55, bed });
  yield* strewPebbles(canvas, { count: 600, radii: [1.8, 6], colors: STONES, roundness: 0.6, bed: onTop });
  yield* strewPebbles(canvas, { count: 40, radii: [6, 19], colors: STONES, roundness: 0.4, bed });
  yield* canvas.scatter(70, (x, y, texel) => {
    const [angle, length, bend] = [canvas.between(0, 7), canvas.between(14, 50), canvas.between(-1.2, 1.2)];
    canvas.stroke({ x, y, z: height[texel] + 1.1, angle, length, width: 1.4, color: ROOT, bend, taper: 0.1 });
  });
  yield* roughen(canvas, lumps, { grain: 0.8, swell: 2.2 });
  return { relief: 0.7, hollowDepth: 5, polish: 0.15 };
}
