/** A forest's floor: humus under fallen leaves, needles and twigs, with cushions of moss. */
import { SIDE, type Canvas, type Color } from "./canvas.js";
import { createNoise, eachRow } from "./field.js";
import type { Finish } from "./layer.js";

const HUMUS: Color = [52, 42, 29];
const MOSS: Color = [78, 85, 39];
const LEAVES: readonly Color[] = [
  [112, 84, 48],
  [94, 70, 42],
  [128, 102, 58],
  [80, 62, 40],
  [104, 88, 52],
  [116, 78, 44],
];
const WOOD: readonly Color[] = [
  [108, 92, 68],
  [70, 56, 40],
];

export function* drawLitter(canvas: Canvas): Generator<void, Finish> {
  const { height, random } = canvas;
  const damp = yield* createNoise(SIDE, { coarsest: 8, finest: 128, gain: 0.6 }, random);
  yield* eachRow(SIDE, (start, end) => {
    for (let at = start; at < end; at++) {
      const grain = random();
      const moss = Math.max(Math.min(2 * damp[at] - 0.8 + grain, 1), 0);
      height[at] = moss * (1.5 + 1.2 * damp[at]) + grain;
      canvas.tint(at, HUMUS, 0.75 + 0.5 * grain, 1);
      canvas.tint(at, MOSS, 0.72 + 0.5 * grain, moss);
    }
  });
  const twig = (x: number, y: number, z: number, length: number, width: number, color: Color): void => {
    const [angle, shade, bend] = [canvas.between(0, 7), canvas.between(0.8, 1.2), canvas.between(-0.5, 0.5)];
    canvas.stroke({ x, y, z, angle, length, width, color, shade, bend, rise: 0, taper: 0.3 });
  };
  yield* canvas.scatter(4000, (x, y) =>
    twig(x, y, canvas.between(1, 4), canvas.between(7, 15), 1, canvas.pick(LEAVES)),
  );
  yield* canvas.scatter(4200, (x, y, texel) => {
    if (damp[texel] > 0.3 && random() < 0.8) return;
    const [z, angle, length] = [canvas.between(1, 6), canvas.between(0, 7), canvas.between(5.5, 11)];
    const [width, color] = [length * canvas.between(0.42, 0.65), canvas.pick(LEAVES)];
    canvas.leaf({ x, y, z, angle, length, width, color, shade: 0.72 + 0.07 * z });
  });
  yield* canvas.scatter(70, (x, y) =>
    twig(x, y, canvas.between(5, 8), canvas.between(25, 90), canvas.between(1.5, 3.4), canvas.pick(WOOD)),
  );
  return { relief: 0.45, hollowDepth: 4, polish: 0.25 };
}
