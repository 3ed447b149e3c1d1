/** Value noise whose values are unit vectors, so that one lookup gives all three parts of an offset. */
import * as v from "valibot";
import { streamKey } from "../../../base/hash.js";
import { fade, gradientOf, octavesOf, STEP_X, STEP_Y, STEP_Z, type Octave } from "../../../base/noise3.js";
import { fields, finiteNumber, integerIn } from "../../../base/schema.js";
import { GOLDEN_ANGLE, unit } from "../../vector.js";
import { BLOCK, partsOf, X, Y, Z, type Step } from "../block.js";
import { direction, masked, metres, size } from "../keys.js";

export const noiseSchema = fields({
  /** Moves each vertex by smooth noise. */
  op: v.literal("noise"),
  /** No vertex moves further than this. Default 0.1. */
  amplitude: v.optional(metres(), 0.1),
  /** About the width of a bump. Default 0.5. */
  wavelength: v.optional(size(), 0.5),
  /** From 1 to 8. Each adds bumps that are half as wide and half as high. Default 1. */
  octaves: v.optional(integerIn(1, 8), 1),
  /** Vertices move only along this. Default: in every direction. */
  direction: v.optional(direction()),
  /** Default 0. */
  seed: v.optional(finiteNumber(), 0),
  ...masked,
});

/** 256 unit vectors, spread evenly by a spiral. */
export const NOISE_VECTORS = /* @__PURE__ */ Float64Array.from({ length: 3 * 256 }, (_, at) => {
  const index = Math.floor(at / 3);
  const y = (index + 0.5) / 128 - 1;
  const turn = index * GOLDEN_ANGLE - ((at % 3) * Math.PI) / 4;
  return at % 3 === 1 ? y : Math.sqrt(1 - y * y) * Math.cos(turn);
});

/** For each part, the factors of 1, u, v, uv, w, uw, vw and uvw in the present cell. */
const FACTORS = /* @__PURE__ */ new Float64Array(24);
const OFFSETS = /* @__PURE__ */ new Float64Array(3 * BLOCK);

function enterCell(hash: number): void {
  for (let corner = 0; corner < 8; corner++) {
    const steps = (corner & 1 ? STEP_X : 0) + (corner & 2 ? STEP_Y : 0) + (corner & 4 ? STEP_Z : 0);
    const at = 3 * (gradientOf((hash + steps) | 0) >>> 24);
    FACTORS[corner] = NOISE_VECTORS[at];
    FACTORS[8 + corner] = NOISE_VECTORS[at + 1];
    FACTORS[16 + corner] = NOISE_VECTORS[at + 2];
  }
  for (let bit = 1; bit < 8; bit *= 2)
    for (let at = bit; at < 24; at = (at + 1) | bit) FACTORS[at] -= FACTORS[at - bit];
}

function blendAt(at: number, u: number, v: number, w: number): number {
  const near = FACTORS[at] + FACTORS[at + 1] * u + (FACTORS[at + 2] + FACTORS[at + 3] * u) * v;
  return near + (FACTORS[at + 4] + FACTORS[at + 5] * u + (FACTORS[at + 6] + FACTORS[at + 7] * u) * v) * w;
}

/** Neighbouring vertices mostly share a cell, whose corners are then hashed once. */
function addOctave(points: Float64Array, count: number, { key, frequency, amplitude, shift }: Octave): void {
  const third = frequency / 3;
  let cellX = NaN;
  let cellY = NaN;
  let cellZ = NaN;
  for (let at = 0; at < count; at++) {
    // The grid is turned, so that its rows do not show on faces along the axes.
    const mean = 2 * third * (points[X + at] + points[Y + at] + points[Z + at]) + shift;
    const x = mean - frequency * points[X + at];
    const y = mean - frequency * points[Y + at];
    const z = mean - frequency * points[Z + at];
    if (!(x >= cellX && x < cellX + 1 && y >= cellY && y < cellY + 1 && z >= cellZ && z < cellZ + 1)) {
      cellX = Math.floor(x);
      cellY = Math.floor(y);
      cellZ = Math.floor(z);
      enterCell((key + Math.imul(cellX, STEP_X) + Math.imul(cellY, STEP_Y) + Math.imul(cellZ, STEP_Z)) | 0);
    }
    const u = fade(x - cellX);
    const v = fade(y - cellY);
    const w = fade(z - cellZ);
    OFFSETS[X + at] += amplitude * blendAt(0, u, v, w);
    OFFSETS[Y + at] += amplitude * blendAt(8, u, v, w);
    OFFSETS[Z + at] += amplitude * blendAt(16, u, v, w);
  }
}

export function noise(options: v.InferOutput<typeof noiseSchema>): Step {
  const amplitude = options.amplitude / (2 - 2 ** (1 - options.octaves));
  const octaves = octavesOf({ ...options, amplitude }, streamKey(options.seed, "modifier noise"));
  const way = options.direction && partsOf(unit(options.direction));
  return {
    move({ points, count }) {
      OFFSETS.fill(0);
      for (const octave of octaves) addOctave(points, count, octave);
      for (let part = 0; part < 3; part++) {
        const [to, from, factor] = [part * BLOCK, way ? Y : part * BLOCK, way ? way[part] : 1];
        for (let at = 0; at < count; at++) points[to + at] += factor * OFFSETS[from + at];
      }
    },
  };
}
