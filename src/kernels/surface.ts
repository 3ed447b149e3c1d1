/** The twin of `surface.as.ts`: what is done to whole planes once the noise is in them. See `Kernels`. */
import { clamp, HEIGHT_STEPS_PER_METRE, MAX_HEIGHT } from "../base/geometry.js";
import type { Blend, Grid, Plane, Ramp, SlopeStencil, TexelPlane, WeightPlanes } from "./types.js";

const f = Math.fround;

/** Halves go to the even neighbour, as in WebAssembly: at 1.5 * 2^52 a double has no bits for a fraction. */
function nearest(value: number): number {
  return value + 6755399441055744 - 6755399441055744;
}

export function addWeighted({ stride, rows }: Grid, target: Plane, values: Plane, weights: Plane): void {
  for (let index = 0; index < stride * rows; index++) target[index] += f(values[index] * weights[index]);
}

export function subtractAndScale({ stride, rows }: Grid, target: Plane, values: Plane, scale: number): void {
  for (let index = 0; index < stride * rows; index++)
    target[index] = f(target[index] - values[index]) * f(scale);
}

export function multiplyByRamp({ stride, rows }: Grid, target: Plane, values: Plane, ramp: Ramp): void {
  for (let index = 0; index < stride * rows; index++) {
    const t = clamp(f(f(values[index] - f(ramp.from)) * f(ramp.perUnit)), 0, 1);
    target[index] *= f(f(t * t) * f(3 - 2 * t));
  }
}

export function blendOf(before: number, own: number, blend: Blend): number {
  switch (blend) {
    case "multiply":
      return before * own;
    case "add":
      return Math.min(before + own, 1);
    case "subtract":
      return Math.max(before - own, 0);
    case "min":
      return Math.min(before, own);
    case "max":
      return Math.max(before, own);
  }
}

export function blendWeights({ stride, rows }: Grid, target: Plane, weights: Plane, blend: Blend): void {
  for (let index = 0; index < stride * rows; index++)
    target[index] = blendOf(target[index], weights[index], blend);
}

export function snapHeights({ stride, rows }: Grid, heights: Plane): void {
  for (let index = 0; index < stride * rows; index++) {
    const height = clamp(heights[index], -MAX_HEIGHT, MAX_HEIGHT);
    heights[index] = nearest(height * HEIGHT_STEPS_PER_METRE) / HEIGHT_STEPS_PER_METRE;
  }
}

/** Within 1e-5 for t from 0 to 1: Abramowitz and Stegun, Handbook of Mathematical Functions, section 4.4. */
function arcTangent(t: number): number {
  const square = f(t * t);
  let sum = f(f(f(0.0208351) * square) + f(-0.085133));
  sum = f(f(sum * square) + f(0.180141));
  sum = f(f(sum * square) + f(-0.3302995));
  sum = f(f(sum * square) + f(0.999866));
  return f(sum * t);
}

export function measureSlopes({ stride, rows }: Grid, target: Plane, stencil: SlopeStencil): void {
  const run = f(stencil.length);
  for (let index = 0; index < stride * rows; index++) {
    const riseX = f(stencil.east[index] - stencil.here[index]);
    const riseZ = f(stencil.north[index] - stencil.here[index]);
    const rise = f(Math.sqrt(f(f(riseX * riseX) + f(riseZ * riseZ))));
    const angle = arcTangent(f(Math.min(rise, run) / Math.max(rise, run)));
    target[index] = rise > run ? f(Math.PI / 2) - angle : angle;
  }
}

function normalByte(part: number, scale: number): number {
  return nearest(f(part * scale)) + 128;
}

export function packNormals(
  { stride, rows }: Grid,
  target: TexelPlane,
  heights: Plane,
  spacing: number,
): void {
  const y = f(2 * spacing);
  for (let index = 0; index < stride * (rows - 2); index++) {
    const centre = index + stride + 1;
    const x = f(heights[centre - 1] - heights[centre + 1]);
    const z = f(heights[centre - stride] - heights[centre + stride]);
    const scale = f(127 / f(Math.sqrt(f(f(f(x * x) + f(z * z)) + f(y * y)))));
    target[index] = normalByte(x, scale) | (normalByte(y, scale) << 8) | (normalByte(z, scale) << 16);
  }
}

export function packWeight(grid: Grid, target: TexelPlane, channel: number, planes: WeightPlanes): void {
  const { cover, uncovered } = planes;
  for (let index = 0; index < grid.stride * grid.rows; index++) {
    const before = uncovered[index];
    const after = f(before - f(before * Math.min(cover[index], 1)));
    uncovered[index] = after;
    target[index] |= (nearest(f(before * 255)) - nearest(f(after * 255))) << (channel * 8);
  }
}
