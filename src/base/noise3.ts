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

/** A `Noise3` at y = 0, up to rounding, on small grids. The corners of its cells are hashed once for a whole grid. */
export class NoiseSlice {
  readonly #octaves: readonly Octave[];
  /** For each upright edge of the cells under a grid: the pull along x, along z, and on the edge itself. */
  readonly #edges: number[] = [];

  constructor(shape: NoiseShape, streamKey: number) {
    this.#octaves = octavesOf(shape, streamKey);
  }

  /** At every pair of an x and a z, row-major. Both lists rise. */
  addTo(into: Float64Array, xs: Float64Array, zs: Float64Array): void {
    for (const octave of this.#octaves) this.#addOctave(octave, into, xs, zs);
  }

  #addOctave(octave: Octave, into: Float64Array, xs: Float64Array, zs: Float64Array): void {
    const { frequency, amplitude, shift } = octave;
    const columns = xs.length;
    const rows = zs.length;
    const edges = this.#edges;
    const left = Math.floor(xs[0] * frequency + shift) | 0;
    const top = Math.floor(zs[0] * frequency + shift) | 0;
    const width = (Math.floor(xs[columns - 1] * frequency + shift) - left + 2) | 0;
    const height = (Math.floor(zs[rows - 1] * frequency + shift) - top + 2) | 0;
    for (let row = 0, at = 0; row < height; row++) {
      for (let column = 0; column < width; column++, at += 3)
        this.#writeEdge(octave, left + column, top + row, at);
    }

    for (let column = 0; column < columns; column++) {
      const x = xs[column] * frequency + shift;
      const u = x - Math.floor(x);
      const alongX = fade(u);
      for (let cell = 0, row = 0; row < rows; cell++) {
        const near = 3 * (cell * width + ((Math.floor(x) - left) | 0));
        const far = near + 3 * width;
        const front = blend(
          edges[near] * u + edges[near + 2],
          edges[near + 3] * (u - 1) + edges[near + 5],
          alongX,
        );
        const back = blend(
          edges[far] * u + edges[far + 2],
          edges[far + 3] * (u - 1) + edges[far + 5],
          alongX,
        );
        const frontRise = blend(edges[near + 1], edges[near + 4], alongX);
        const backRise = blend(edges[far + 1], edges[far + 4], alongX);
        for (; row < rows; row++) {
          const z = zs[row] * frequency + shift;
          if (z >= top + cell + 1) break;
          const w = z - (top + cell);
          const noise = blend(front + frontRise * w, back + backRise * (w - 1), fade(w)) * (1 / FULL_PULL);
          into[row * columns + column] += amplitude * (noise < -1 ? -1 : noise > 1 ? 1 : noise);
        }
      }
    }
  }

  #writeEdge({ key, shift: v }: Octave, x: number, z: number, at: number): void {
    const corner = (key + Math.imul(x, STEP_X) + Math.imul(z, STEP_Z)) | 0;
    const low = gradientOf(corner);
    const high = gradientOf((corner + STEP_Y) | 0);
    const alongY = fade(v);
    this.#edges[at] = blend(low >> 24, high >> 24, alongY);
    this.#edges[at + 1] = blend((low << 16) >> 24, (high << 16) >> 24, alongY);
    this.#edges[at + 2] = blend(((low << 8) >> 24) * v, ((high << 8) >> 24) * (v - 1), alongY);
  }
}
