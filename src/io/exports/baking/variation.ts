/** The twin of the shader's `groundVariation`. */
import { sine } from "../../../base/portable.js";
import { PERIOD } from "./sampler.js";

const STEPS = 4096;
/** For each wave: its turns in a period along x and z, and its parts in dryness and in light. Four broad ones come first. */
const WAVES = [
  [13, 5, 0.3, 0],
  [-7, 19, 0.25, -0.2],
  [29, -23, 0, 0.3],
  [-37, -31, 0.15, 0.15],
  [67, 29, 0.25, 0],
  [-43, 97, 0, 0.3],
  [157, -71, 0.2, -0.15],
  [-101, -211, 0.15, 0.2],
];

export class Variation {
  /** It multiplies a linear colour. */
  readonly tint = new Float64Array(3);
  readonly #waves = Float64Array.from(WAVES.flat());
  readonly #values = new Float64Array(8);
  readonly #sines = Float32Array.from({ length: STEPS }, (_, step) =>
    sine((2 * Math.PI * (step + 0.5)) / STEPS),
  );

  /** `point` starts with x, y and z. */
  read(point: Float64Array): Float64Array {
    const { tint } = this;
    const waves = this.#waves;
    const values = this.#values;
    let dry = 0;
    let light = 0;
    for (let wave = 0; wave < 8; wave++) {
      const bend = wave < 4 ? 0 : (2.2 * values[wave - 4] + 1.7 * values[(wave + 3) & 3]) / (2 * Math.PI);
      const turns = (point[0] * waves[4 * wave] + point[2] * waves[4 * wave + 1]) / PERIOD + bend;
      values[wave] = this.#sines[Math.floor(turns * STEPS) & (STEPS - 1)];
      dry += values[wave] * waves[4 * wave + 2];
      light += values[wave] * waves[4 * wave + 3];
    }
    tint[0] = 1 + 0.26 * dry + 0.14 * light;
    tint[1] = 1 + 0.09 * dry + 0.15 * light;
    tint[2] = 1 + 0.1 * dry + 0.1 * light;
    return tint;
  }
}
