import { BLOCK, X, Y, Z, type Step } from "./block.js";
import type { ParsedMask } from "./keys.js";

/** 1 at a sphere's centre, and 0 from its surface on. `share` is the distance over the radius. */
export function fallOff(share: number, power: number): number {
  if (share >= 1) return 0;
  const left = 1 - share;
  return power === 1 ? left : power === 2 ? left * left : left ** power;
}

export function weightAt(
  { center, radius, falloff, invert }: ParsedMask,
  x: number,
  y: number,
  z: number,
): number {
  const dx = x - center.x;
  const dy = y - center.y;
  const dz = z - center.z;
  const weight = fallOff(Math.sqrt(dx * dx + dy * dy + dz * dz) / radius, falloff);
  return invert ? 1 - weight : weight;
}

export function withMask(step: Step, mask: ParsedMask | undefined): Step {
  if (!mask?.radius) return step;
  const before = new Float64Array(3 * BLOCK);
  return {
    move(block) {
      const { points, weights, count } = block;
      let sum = 0;
      for (let at = 0; at < count; at++)
        sum += weights[at] = weightAt(mask, points[X + at], points[Y + at], points[Z + at]);
      if (sum > 0) {
        before.set(points);
        step.move(block);
        for (let at = 0; at < count; at++) {
          const weight = step.isWeighted ? Math.ceil(weights[at]) : weights[at];
          for (let part = at; part < 3 * BLOCK; part += BLOCK)
            points[part] = before[part] + weight * (points[part] - before[part]);
        }
      }
      weights.fill(1);
    },
  };
}
