import { clamp } from "../../base/geometry.js";
import { linearColor, power } from "../../base/portable.js";
import type { ResolvedDefinition } from "../../world/definition.js";

/** Light goes down to the bed and back, at a slant. */
const PATH_PER_DEPTH = 2.3;
/** Even clear water mirrors some of the sky. */
const LEAST_OPACITY = 0.3;
/** The colours are worked out for this many depths, up to five times the clarity. */
const DEPTH_STEPS = 512;

/** Returns the function that gives water of a depth its linear colour and its opacity. */
export function shadesOf({
  color,
  shallowColor,
  clarity,
}: ResolvedDefinition["water"]): (depth: number) => readonly number[] {
  const [deep, shallow] = [linearColor(color), linearColor(shallowColor)];
  const shades = Array.from({ length: DEPTH_STEPS + 1 }, (_, step) => {
    const path = (PATH_PER_DEPTH * 5 * step) / DEPTH_STEPS;
    const [left, hue] = [power(1 / Math.E, path), power(1 / Math.E, 0.4 * path)];
    return [
      ...deep.map((part, channel) => part + hue * (shallow[channel] - part)),
      1 - (1 - LEAST_OPACITY) * left,
    ];
  });
  return (depth) => shades[Math.round(DEPTH_STEPS * clamp(depth / (5 * clarity), 0, 1))];
}
