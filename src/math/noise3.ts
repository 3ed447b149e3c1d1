/** Gradient noise in three dimensions, after Ken Perlin, "Improving Noise" (2002), with hashed gradients. */
import { hashToUnit, mixHash } from "./hash.js";

const [STEP_X, STEP_Y, STEP_Z] = [0x8da6b343 | 0, 0xd8163841 | 0, 0xcb1ab31f | 0];
const FULL_PULL = 96;

/** Its three highest bytes are the parts along x, y and z. */
function gradientOf(corner: number): number {
  const bits = Math.imul(corner ^ (corner >>> 15), 0x2c1b3c6d);
  return Math.imul(bits ^ (bits >>> 13), 0x297a2d39);
}

function slope(corner: number, x: number, y: number, z: number): number {
  const bits = gradientOf(corner);
  return (bits >> 24) * x + ((bits << 8) >> 24) * y + ((bits << 16) >> 24) * z;
}

function fade(t: number): number {
  return t * t * t * (t * (t * 6 - 15) + 10);
}

function blend(from: number, to: number, share: number): number {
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

interface NoiseShape {
  readonly wavelength: number;
  readonly amplitude: number;
  readonly octaves: number;
}

interface Octave {
  readonly key: number;
  readonly frequency: number;
  readonly amplitude: number;
  readonly shift: number;
}

/** Each is half as wide and half as strong as the one before. */
function octavesOf({ wavelength, amplitude, octaves }: NoiseShape, streamKey: number): Octave[] {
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

/** One octave at y = 0. It keeps the corners of the last cell, so places that follow each other closely hash nothing. */
class OctaveSlice {
  readonly #octave: Octave;
  /** The last cell's x and z. Then for each of its four upright edges the pull along x, along z, and on the edge itself. */
  readonly #cell = new Float64Array(14).fill(NaN);

  constructor(octave: Octave) {
    this.#octave = octave;
  }

  at(x: number, z: number): number {
    const { frequency, amplitude, shift } = this.#octave;
    const cell = this.#cell;
    const cellX = Math.floor(x * frequency + shift);
    const cellZ = Math.floor(z * frequency + shift);
    if (cellX !== cell[0] || cellZ !== cell[1]) this.#enter(cellX, cellZ);
    const u = x * frequency + shift - cellX;
    const w = z * frequency + shift - cellZ;
    const alongX = fade(u);
    const front = blend(cell[2] * u + cell[3] * w + cell[4], cell[5] * u + cell[6] * w + cell[7], alongX);
    const back = blend(cell[8] * u + cell[9] * w + cell[10], cell[11] * u + cell[12] * w + cell[13], alongX);
    const noise = blend(front, back, fade(w)) * (1 / FULL_PULL);
    return amplitude * (noise < -1 ? -1 : noise > 1 ? 1 : noise);
  }

  #enter(cellX: number, cellZ: number): void {
    const { key, shift: v } = this.#octave;
    const cell = this.#cell;
    const alongY = fade(v);
    cell[0] = cellX;
    cell[1] = cellZ;
    for (let edge = 0, at = 2; edge < 4; edge++, at += 3) {
      const x = edge & 1;
      const z = edge >> 1;
      const corner = (key + Math.imul(cellX + x, STEP_X) + Math.imul(cellZ + z, STEP_Z)) | 0;
      const low = gradientOf(corner);
      const high = gradientOf((corner + STEP_Y) | 0);
      cell[at] = blend(low >> 24, high >> 24, alongY);
      cell[at + 1] = blend((low << 16) >> 24, (high << 16) >> 24, alongY);
      const onEdge = blend(((low << 8) >> 24) * v, ((high << 8) >> 24) * (v - 1), alongY);
      cell[at + 2] = onEdge - cell[at] * x - cell[at + 1] * z;
    }
  }
}

/** A `Noise3` at y = 0, up to rounding. */
export class NoiseSlice {
  readonly #octaves: readonly OctaveSlice[];

  constructor(shape: NoiseShape, streamKey: number) {
    this.#octaves = octavesOf(shape, streamKey).map((octave) => new OctaveSlice(octave));
  }

  at(x: number, z: number): number {
    let sum = 0;
    for (let index = 0; index < this.#octaves.length; index++) sum += this.#octaves[index].at(x, z);
    return sum;
  }
}
