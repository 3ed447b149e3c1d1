import { linearColor, power } from "../../base/portable.js";

const STEPS = 4095;

/** Returns the function that gives the sRGB byte of a linear value from 0 to 1. More than 1 is white. */
export function createSrgbEncoder(): (linear: number) => number {
  const bytes = Uint8Array.from({ length: STEPS + 1 }, (_, step) => {
    const linear = step / STEPS;
    return Math.round(255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * power(linear, 1 / 2.4) - 0.055));
  });
  return (linear) => bytes[Math.min(Math.round(linear * STEPS), STEPS)];
}

/** The linear value of each sRGB byte. */
export function createSrgbTable(): Float32Array {
  return Float32Array.from(
    { length: 256 },
    (_, byte) => linearColor(`#${byte.toString(16).padStart(2, "0")}0000`)[0],
  );
}
