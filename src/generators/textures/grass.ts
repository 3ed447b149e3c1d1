/** Turf from above: earth, a thatch of dead stems, clover, and tufts of blades that lean with their neighbours. */
import type { Canvas } from "./canvas.js";
import type { Color } from "./color.js";
import { createNoise } from "./field.js";
import type { Finish } from "./layer.js";

const EARTH = 0x3e4623;
const STRAWS = [0x7a8044, 0x666a37, 0x56642f];
const LUSH = [0x587833, 0x628636, 0x4f6d31];
const DRY = [0x738a3c, 0x6a8236, 0x7c8e45];
const CLOVER = [0x547436];
const VIGOUR_SIDE = 64;

function drawBlade(
  canvas: Canvas,
  x: number,
  y: number,
  z: number,
  angle: number,
  color: Color,
  taper: number,
): void {
  const length = canvas.between(9, 26);
  const width = canvas.between(1.2, 1.4 + taper);
  canvas.stroke({ x, y, z, angle, length, width, color, bend: canvas.between(-0.9, 0.9), taper });
}

export function* drawGrass(canvas: Canvas): Generator<void, Finish> {
  const vigour = yield* createNoise(VIGOUR_SIDE, { coarsest: 8, finest: 32, gain: 0.9 }, canvas);
  const vigourAt = (x: number, y: number): number => vigour[(y >> 3) * VIGOUR_SIDE + (x >> 3)];
  canvas.color.fill(EARTH);
  yield* canvas.scatter(4200, (x, y) => {
    drawBlade(canvas, x, y, canvas.between(0.5, 3), canvas.between(0, 7), canvas.pick(STRAWS, 0.2), 0.1);
  });
  yield* canvas.scatter(1300, (x, y) => {
    const growth = vigourAt(x, y);
    const colors = growth + canvas.between(-1.5, 1.5) > -0.3 ? LUSH : DRY;
    for (let count = 8 + 1.5 * growth; count > 0; count--) {
      const z = 0.6 * growth + canvas.between(1.5, 4);
      const angle = 2 * growth + canvas.between(-2.4, 2.4);
      drawBlade(
        canvas,
        x + canvas.between(-7, 7),
        y + canvas.between(-7, 7),
        z,
        angle,
        canvas.pick(colors, 0.18),
        0.8,
      );
    }
  });
  yield* canvas.scatter(700, (x, y) => {
    if (vigourAt(y, x) < 0.6) return;
    const z = canvas.between(6, 9);
    const color = canvas.pick(CLOVER, 0.15);
    for (let angle = canvas.between(0, 2.1); angle < 6.3; angle += 2.1) {
      canvas.leaf({
        x: x + 2.6 * Math.cos(angle),
        y: y + 2.6 * Math.sin(angle),
        z,
        angle,
        length: 2.8,
        width: 2.6,
        color,
      });
    }
  });
  return { relief: 0.28, hollowDepth: 5, polish: 0.2 };
}
