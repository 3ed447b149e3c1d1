/** Sines and cosines of a block's angles, from a table and a short series. They are within 1e-11, at a fraction of the cost of `Math.sin`. */
import { BLOCK } from "./block.js";

const STEPS = 256;
const STEP = (2 * Math.PI) / STEPS;
/** Adding this and taking it away rounds to a whole number. */
const ROUNDER = 2 ** 52 + 2 ** 51;
const TABLE = /* @__PURE__ */ Float64Array.from({ length: STEPS }, (_, step) => Math.sin(step * STEP));

export const ANGLES = /* @__PURE__ */ new Float64Array(BLOCK);
export const SINES = /* @__PURE__ */ new Float64Array(BLOCK);
export const COSINES = /* @__PURE__ */ new Float64Array(BLOCK);

/** Fills `SINES` and `COSINES` from `ANGLES`. */
export function takeSines(count: number): void {
  for (let at = 0; at < count; at++) {
    const steps = ANGLES[at] * (1 / STEP) + ROUNDER - ROUNDER;
    const rest = ANGLES[at] - steps * STEP;
    const square = rest * rest;
    const restSine = rest - rest * square * (1 / 6);
    const restCosine = 1 - square * (0.5 - square * (1 / 24));
    const step = steps | 0;
    const sine = TABLE[step & (STEPS - 1)];
    const cosine = TABLE[(step + STEPS / 4) & (STEPS - 1)];
    SINES[at] = sine * restCosine + cosine * restSine;
    COSINES[at] = cosine * restCosine - sine * restSine;
  }
}
