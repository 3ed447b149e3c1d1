/** Noise that repeats, read from small tables. */
import { streamKey } from "../../base/hash.js";
import { finish } from "../../base/steps.js";
import { createNoise, Dice, type NoiseShape } from "../textures/field.js";

const SIDE = 256;
const STRIDE = SIDE + 1;
/** Keeps coordinates positive, so that cutting off a fraction rounds down. A multiple of the side. */
const OFFSET = 1 << 24;

/** It has a last row and column that repeat the first. */
export type Noise = Float32Array;

export interface Noises {
  /** Fractal, with 4 blobs along a side in its first octave. */
  readonly cloud: Noise;
  /** Smooth, with 8 blobs along a side. */
  readonly swell: Noise;
  /** One octave of 64 blobs along a side. */
  readonly grit: Noise;
}

function tableOf(shape: NoiseShape, key: number): Noise {
  const field = finish(createNoise(SIDE, shape, new Dice(key)));
  const table = new Float32Array(STRIDE * STRIDE);
  for (let row = 0; row <= SIDE; row++) {
    const start = (row % SIDE) * SIDE;
    table.set(field.subarray(start, start + SIDE), row * STRIDE);
    table[row * STRIDE + SIDE] = field[start];
  }
  return table;
}

export function createNoises(seed: number, octaves: number): Noises {
  return {
    cloud: tableOf({ coarsest: 4, finest: 2 << octaves, gain: 0.62 }, streamKey(seed, "cloud")),
    swell: tableOf({ coarsest: 8, finest: 16, gain: 0.4 }, streamKey(seed, "swell")),
    grit: tableOf({ coarsest: 64, finest: 64, gain: 1 }, streamKey(seed, "grit")),
  };
}

/** Its mean is 0, and it seldom passes ±2. It repeats at whole numbers, so `sample(noise, 3 * u, 5 * v)` tiles. */
export function sample(noise: Noise, u: number, v: number): number {
  const x = u * 256 + OFFSET;
  const y = v * 256 + OFFSET;
  const at = (y & 255) * 257 + (x & 255);
  const right = x - (x | 0);
  const low = noise[at] + (noise[at + 1] - noise[at]) * right;
  return low + (noise[at + 257] + (noise[at + 258] - noise[at + 257]) * right - low) * (y - (y | 0));
}
