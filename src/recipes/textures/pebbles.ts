/** Loose stones, which several recipes strew. */
import type { Canvas, Color } from "./canvas.js";

export interface Pebbles {
  readonly count: number;
  /** The least and the greatest radius. Small ones are the most common. */
  readonly radii: readonly [number, number];
  readonly colors: readonly Color[];
  readonly roundness: number;
  /** The heights that they lie on. */
  readonly bed: (texel: number) => number;
}

export function strewPebbles(
  canvas: Canvas,
  { count, radii, colors, roundness, bed }: Pebbles,
): Generator<void> {
  return canvas.scatter(count, (x, y, texel) => {
    const length = radii[0] + (radii[1] - radii[0]) * canvas.random() ** 3;
    canvas.stone({
      x,
      y,
      z: bed(texel),
      angle: canvas.between(0, 7),
      length,
      width: length * canvas.between(0.55, 0.95),
      color: canvas.pick(colors),
      shade: canvas.between(0.85, 1.15),
      height: length * canvas.between(0.4, 0.7),
      tilt: 0.5,
      roundness: roundness * canvas.between(0.5, 1),
    });
  });
}
