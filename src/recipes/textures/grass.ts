/** Turf from above: earth, a thatch of dead stems, clover, and tufts of blades that lean with their neighbours. */
import { SIDE, type Canvas, type Color } from "./canvas.js";
import { createNoise, eachRow } from "./field.js";
import type { Finish } from "./layer.js";

const EARTH: Color = [58, 62, 33];
const STRAWS: readonly Color[] = [
  [122, 128, 68],
  [102, 106, 55],
  [86, 100, 47],
];
const LUSH: readonly Color[] = [
  [88, 120, 51],
  [98, 134, 54],
  [79, 109, 49],
];
const DRY: readonly Color[] = [
  [118, 138, 60],
  [106, 130, 54],
  [124, 142, 69],
];
const CLOVER: Color = [82, 115, 54];

export function* drawGrass(canvas: Canvas): Generator<void, Finish> {
  const vigour = yield* createNoise(SIDE, { coarsest: 8, finest: 32, gain: 0.9 }, canvas.random);
  yield* eachRow(SIDE, (start, end) => {
    for (let at = start; at < end; at++) {
      canvas.height[at] = vigour[at];
      canvas.tint(at, EARTH, 0.8 + 0.4 * canvas.random(), 1);
    }
  });
  const blade = (
    x: number,
    y: number,
    z: number,
    angle: number,
    length: number,
    color: Color,
    taper: number,
  ): void => {
    const [width, shade, bend] = [
      canvas.between(1.1, 1.2 + taper),
      canvas.between(0.8, 1.2),
      canvas.between(-0.9, 0.9),
    ];
    canvas.stroke({ x, y, z, angle, length, width, color, shade, bend, rise: 6 * taper, taper });
  };

  yield* canvas.scatter(5000, (x, y, texel) => {
    const z = vigour[texel] + canvas.between(0.5, 3);
    blade(x, y, z, canvas.between(0, 7), canvas.between(10, 30), canvas.pick(STRAWS), 0.1);
  });
  yield* canvas.scatter(1700, (x, y, texel) => {
    const growth = vigour[texel];
    const colors = growth + canvas.between(-1.5, 1.5) > -0.3 ? LUSH : DRY;
    for (let count = 9 + 2 * growth; count > 0; count--) {
      const [rootX, rootY] = [x + canvas.between(-5, 5), y + canvas.between(-5, 5)];
      const angle = 2 * growth + canvas.between(-2.4, 2.4);
      blade(
        rootX,
        rootY,
        growth + canvas.between(1.5, 4),
        angle,
        canvas.between(8, 24),
        canvas.pick(colors),
        0.8,
      );
    }
  });
  yield* canvas.scatter(900, (x, y, texel) => {
    if (vigour[(texel + 99_999) % vigour.length] < 0.6) return;
    const [z, turn, shade] = [
      vigour[texel] + canvas.between(6, 9),
      canvas.between(0, 7),
      canvas.between(0.85, 1.2),
    ];
    for (const angle of [turn, turn + 2.1, turn + 4.2]) {
      const [atX, atY] = [x + 2.6 * Math.cos(angle), y + 2.6 * Math.sin(angle)];
      canvas.leaf({ x: atX, y: atY, z, angle, length: 2.8, width: 2.6, color: CLOVER, shade });
    }
  });
  return { relief: 0.28, hollowDepth: 5, polish: 0.2 };
}
