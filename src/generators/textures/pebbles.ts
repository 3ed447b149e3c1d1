/** Loose stones and rough ground, which several recipes share. */
import { SIDE, type Canvas } from "./canvas.js";
import { FULL, shaded, type Color } from "./color.js";
import { eachRow, grainAt } from "./field.js";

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
    const size = canvas.roll();
    const length = radii[0] + (radii[1] - radii[0]) * size * size * size;
    canvas.stone({
      x,
      y,
      z: bed(texel),
      angle: canvas.between(0, 7),
      length,
      width: length * canvas.between(0.55, 0.95),
      color: canvas.pick(colors, 0.13),
      height: length * canvas.between(0.4, 0.7),
      roundness: roundness * canvas.between(0.5, 1),
    });
  });
}

/** Adds grain, and the swell and blotches of a noise, to all that has been drawn. Both depths are in texels. */
export function roughen(
  { height, color }: Canvas,
  blotches: Float32Array,
  depths: { grain: number; swell: number },
): Generator<void> {
  return eachRow(SIDE, (start, end) => {
    for (let at = start; at < end; at++) {
      const grain = grainAt(at);
      height[at] += (depths.grain / 256) * grain + depths.swell * blotches[at];
      color[at] = shaded(color[at], FULL + (grain >> 3) + ((11 * blotches[at]) | 0));
    }
  });
}
