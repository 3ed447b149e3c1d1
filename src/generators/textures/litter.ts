/** A forest's floor: humus under fallen leaves, needles and twigs, with cushions of moss. */
import { SIDE, type Canvas } from "./canvas.js";
import { blend, FULL, shaded } from "./color.js";
import { createNoise, eachRow, grainAt } from "./field.js";
import type { Finish } from "./layer.js";

const HUMUS = 0x3a3020;
const MOSS = 0x4e5527;
const LEAVES = [0x6a5430, 0x5c482a, 0x786238, 0x504028, 0x645632, 0x6c502e];
const WOOD = [0x6c5c44, 0x463828];

export function* drawLitter(canvas: Canvas): Generator<void, Finish> {
  const { height, color } = canvas;
  const damp = yield* createNoise(SIDE, { coarsest: 8, finest: 128, gain: 0.75 }, canvas);
  yield* eachRow(SIDE, (start, end) => {
    for (let at = start; at < end; at++) {
      const grain = grainAt(at);
      const growth = ((400 * damp[at]) | 0) - 80 + grain;
      const moss = growth < 0 ? 0 : growth > FULL ? FULL : growth;
      height[at] = (moss * (1.5 + 1.2 * damp[at]) + grain + 128) / FULL;
      color[at] = shaded(blend(HUMUS, MOSS, moss), FULL + (grain >> 1));
    }
  });
  const twig = (x: number, y: number, z: number, length: number, width: number, colors: number[]): void => {
    const angle = canvas.between(0, 7);
    canvas.stroke({
      x,
      y,
      z,
      angle,
      length,
      width,
      color: canvas.pick(colors, 0.2),
      bend: canvas.between(-0.5, 0.5),
      taper: 0.1,
    });
  };
  yield* canvas.scatter(3000, (x, y) =>
    twig(x, y, canvas.between(1, 4), canvas.between(7, 15), 1.05, LEAVES),
  );
  yield* canvas.scatter(3300, (x, y, texel) => {
    if (damp[texel] > 0.3 && canvas.roll() < 0.75) return;
    const z = canvas.between(1, 6);
    const length = canvas.between(6, 11.5);
    const width = length * canvas.between(0.42, 0.65);
    const lit = shaded(canvas.pick(LEAVES, 0.05), (FULL * (0.72 + 0.07 * z)) | 0);
    canvas.leaf({ x, y, z, angle: canvas.between(0, 7), length, width, color: lit });
  });
  yield* canvas.scatter(70, (x, y) =>
    twig(x, y, canvas.between(5, 8), canvas.between(25, 90), canvas.between(1.5, 3.4), WOOD),
  );
  return { relief: 0.45, hollowDepth: 4, polish: 0.25 };
}
