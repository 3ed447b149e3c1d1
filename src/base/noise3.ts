/** Gradient noise in three dimensions, after Ken Perlin, "Improving Noise" (2002), with hashed gradients. */
import { hashToUnit, mixHash } from "./hash.js";

export const [STEP_X, STEP_Y, STEP_Z] = [0x8da6b343 | 0, 0xd8163841 | 0, 0xcb1ab31f | 0];
export const FULL_PULL = 96;

/** Its three highest bytes are the parts along x, y and z. */
export function gradientOf(corner: number): number {
  const bits = Math.imul(corner ^ (corner >>> 15), 0x2c1b3c6d);
  return Math.imul(bits ^ (bits >>> 13), 0x297a2d39);
}

function slope(corner: number, x: number, y: number, z: number): number {
  const bits = gradientOf(corner);
  return (bits >> 24) * x + ((bits << 8) >> 24) * y + ((bits << 16) >> 24) * z;
}

export function fade(t: number): number {
  return t * t * t * (t * (t * 6 - 15) + 10);
}

export function blend(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

/** From -1 to 1. */
function noiseAt(key: number, x: number, y: number, z: number): number {
  const cellX = Math.floor(x);
  const cellY = Math.floor(y);
  const cellZ = Math.floor(z);
  const u = x - cellX;
  const v = y - cellY;
  const w = z - cellZ;
  const near = (key + Math.imul(cellX, STEP_X) + Math.imul(cellY, STEP_Y) + Math.imul(cellZ, STEP_Z)) | 0;
  const far = (near + STEP_Z) | 0;
  const alongX = fade(u);
  const alongY = fade(v);
  const front = blend(
    blend(slope(near, u, v, w), slope((near + STEP_X) | 0, u - 1, v, w), alongX),
    blend(
      slope((near + STEP_Y) | 0, u, v - 1, w),
      slope((near + STEP_X + STEP_Y) | 0, u - 1, v - 1, w),
      alongX,
    ),
    alongY,
  );
  const back = blend(
    blend(slope(far, u, v, w - 1), slope((far + STEP_X) | 0, u - 1, v, w - 1), alongX),
    blend(
      slope((far + STEP_Y) | 0, u, v - 1, w - 1),
      slope((far + STEP_X + STEP_Y) | 0, u - 1, v - 1, w - 1),
      alongX,
    ),
    alongY,
  );
  return Math.max(-1, Math.min(blend(front, back, fade(w)) / FULL_PULL, 1));
}

export interface NoiseShape {
  readonly wavelength: number;
  readonly amplitude: number;
  readonly octaves: number;
}

export interface Octave {
  readonly key: number;
  readonly frequency: number;
  readonly amplitude: number;
  readonly shift: number;
}

/** Each is half as wide and half as strong as the one before. */
export function octavesOf({ wavelength, amplitude, octaves }: NoiseShape, streamKey: number): Octave[] {
  return Array.from({ length: octaves }, (_, index) => {
    const [key, scale] = [mixHash(streamKey, index), 1 << index];
    return { key, frequency: scale / wavelength, amplitude: amplitude / scale, shift: hashToUnit(key) };
  });
}

export class Noise3 {
  /** The most that it adds or takes away. */
  readonly reach: number;
  readonly #octaves: readonly Octave[];

  constructor(shape: NoiseShape, streamKey: number) {
    this.#octaves = octavesOf(shape, streamKey);
    this.reach = this.#octaves.reduce((sum, { amplitude }) => sum + Math.abs(amplitude), 0);
  }

  at(x: number, y: number, z: number): number {
    let sum = 0;
    for (const { key, frequency, amplitude, shift } of this.#octaves) {
      sum += amplitude * noiseAt(key, x * frequency + shift, y * frequency + shift, z * frequency + shift);
    }
    return sum;
  }
}
