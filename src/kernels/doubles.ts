/** The twin of `doubles.as.ts`: kernels that work in doubles, and round once at the end. See `Kernels`. */
import { clamp, MAX_HEIGHT } from "../base/geometry.js";
import { smoothStep } from "../base/portable.js";
import type { Grid, Plane, Terraces } from "./types.js";

export function measureDistances(
  { xs, zs, stride, rows, isScattered }: Grid,
  target: Plane,
  x: number,
  z: number,
): void {
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < stride; column++, at++) {
      const dx = xs[column] - x;
      const dz = zs[isScattered ? column : row] - z;
      target[at] = Math.sqrt(dx * dx + dz * dz);
    }
  }
}

export function terracedHeight(height: number, { step, tread, offset }: Terraces): number {
  const steps = (height - offset) / step;
  const riser = (steps - Math.floor(steps) - tread / 2) / (1 - tread);
  return offset + step * (Math.floor(steps) + smoothStep(riser));
}

export function cutTerraces(
  { stride, rows }: Grid,
  heights: Plane,
  weights: Plane,
  terraces: Terraces,
): void {
  for (let at = 0; at < stride * rows; at++) {
    if (weights[at] === 0) continue;
    const shaped = clamp(terracedHeight(heights[at], terraces), -MAX_HEIGHT, MAX_HEIGHT);
    heights[at] += weights[at] * (shaped - heights[at]);
  }
}
