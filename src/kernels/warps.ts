/** The commonest per-vertex modifiers, on a block of vertices. The twin of `warps.as.ts`. */
import { clamp, lengthOf } from "../base/geometry.js";
import { fade, STEP_X, STEP_Y, STEP_Z } from "../base/noise3.js";

export const BLOCK = 512;
/** Where things start in the memory, in doubles. The points come first: all x, then all y, then all z. */
export const WEIGHTS = 3 * BLOCK;
const OFFSETS = 6 * BLOCK;
/** 256 vectors of four float32 each. */
export const VECTORS = 8 * BLOCK;
export const SERIES = 9 * BLOCK;
/** Up to `PACKED_WORDS` numbers of four bytes, as a mesh's arrays hold them. */
export const PACKED = 10 * BLOCK;
export const PACKED_WORDS = 8 * BLOCK;

/** Adding it leaves a whole number in a double's lowest bits. */
const ROUNDER = 6755399441055744;
/** Nearer to a centre than this, rounding would decide which way is out. */
const AT_CENTER = 1e-7;
const factorial = (n: number): number => (n > 1 ? n * factorial(n - 1) : 1);
const TAYLOR = Array.from({ length: 14 }, (_, power) => (power & 2 ? -1 : 1) / factorial(power));
/** What the kernels read at `SERIES`, which is faster than making constants. */
export const CONSTANTS = [...TAYLOR, Math.PI, 1 / Math.PI, 0.5, ROUNDER, AT_CENTER, 6, 15, 10];

/** An axis from 0 to 2; the centre along it and along the next two; the limits and the place that stays; and the turn in a metre. */
export type Turn = [
  axis: number,
  h: number,
  u: number,
  w: number,
  from: number,
  to: number,
  still: number,
  rate: number,
];

export interface WarpKernels {
  /** Reads the points from the packed floats. */
  unpack(count: number): void;
  /** Writes them back. */
  pack(count: number): void;
  /** The largest of the packed words under the mask. They are compared without a sign, and the result has one. */
  largestWord(count: number, mask: number): number;
  /** It applies the weights. */
  twist(count: number, ...turn: Turn): void;
  arc(count: number, ...turn: [...Turn, towardU: number, towardW: number]): void;
  /** A distance from the centre, or from an axis that is not -1, becomes `kept` times itself, plus `added`, plus a wave along the axis. */
  spread(
    count: number,
    axis: number,
    x: number,
    y: number,
    z: number,
    kept: number,
    added: number,
    wave: number,
    rate: number,
    phase: number,
  ): void;
  /** Adds value noise of the vectors to the offsets. */
  addOctave(
    count: number,
    key: number,
    frequency: number,
    amplitude: number,
    shift: number,
    isFirst: boolean,
  ): void;
  /** Adds one part of the offsets to one part of the points. */
  addOffsets(count: number, to: number, from: number, factor: number): void;
}

/** The cosine for 0, and the sine for 1. It is within 1e-8. */
function wave(first: number, angle: number): number {
  const halfTurns = Math.floor(0.5 + angle * (1 / Math.PI));
  const rest = angle - halfTurns * Math.PI;
  let sum = TAYLOR[first + 12];
  for (let power = first + 10; power >= 0; power -= 2) sum = TAYLOR[power] + sum * (rest * rest);
  return (halfTurns & 1 ? -1 : 1) * (first ? rest * sum : sum);
}

const mix = (from: number, to: number, share: number): number =>
  Math.fround(from + Math.fround(Math.fround(to - from) * share));

export function createWarpTwins(buffer: ArrayBufferLike): WarpKernels {
  const cells = new Float64Array(buffer);
  const offsets = new Float32Array(buffer, 8 * OFFSETS);
  const vectors = new Float32Array(buffer, 8 * VECTORS);
  const [floats, words] = [new Float32Array(buffer, 8 * PACKED), new Int32Array(buffer, 8 * PACKED)];
  const planesOf = (axis: number): number[] => [0, 1, 2].map((step) => ((axis + step) % 3) * BLOCK);
  const valueOf = (corner: number, part: number): number =>
    vectors[4 * (Math.imul(corner ^ (corner >>> 15), 0x2c1b3c6d) >>> 24) + part];
  const rowOf = (corner: number, part: number, u: number): number =>
    mix(valueOf(corner, part), valueOf((corner + STEP_X) | 0, part), u);
  const faceOf = (corner: number, part: number, u: number, v: number): number =>
    mix(rowOf(corner, part, u), rowOf((corner + STEP_Y) | 0, part, u), v);
  const shareOf = (place: number): number => Math.fround(fade(place - Math.floor(place)));
  return {
    unpack(count) {
      for (let part = 0; part < 3; part++)
        for (let at = 0; at < count; at++) cells[part * BLOCK + at] = floats[3 * at + part];
    },
    pack(count) {
      for (let part = 0; part < 3; part++)
        for (let at = 0; at < count; at++) floats[3 * at + part] = cells[part * BLOCK + at];
    },
    largestWord(count, mask) {
      let most = 0;
      for (let at = 0; at < count; at++) most = Math.max(most, (words[at] & mask) >>> 0);
      return most | 0;
    },
    twist(count, axis, centerH, centerU, centerW, from, to, still, rate) {
      const [H, U, W] = planesOf(axis);
      for (let at = 0; at < count; at++) {
        const angle = cells[WEIGHTS + at] * rate * (clamp(cells[H + at] - centerH, from, to) - still);
        const u = cells[U + at] - centerU;
        const w = cells[W + at] - centerW;
        const sine = wave(1, angle);
        const cosine = wave(0, angle);
        cells[U + at] = centerU + u * cosine - w * sine;
        cells[W + at] = centerW + u * sine + w * cosine;
      }
    },
    arc(count, axis, centerH, centerU, centerW, from, to, still, rate, towardU, towardW) {
      const [H, U, W] = planesOf(axis);
      for (let at = 0; at < count; at++) {
        const height = clamp(cells[H + at] - centerH, from, to);
        const beyond = cells[H + at] - centerH - height;
        const sine = wave(1, rate * (height - still));
        const cosine = wave(0, rate * (height - still));
        const arm = 1 / rate - (cells[U + at] - centerU) * towardU - (cells[W + at] - centerW) * towardW;
        const shift = arm * (1 - cosine) + beyond * sine;
        cells[H + at] = centerH + still + arm * sine + beyond * cosine;
        cells[U + at] += shift * towardU;
        cells[W + at] += shift * towardW;
      }
    },
    spread(count, axis, centerX, centerY, centerZ, kept, added, height, rate, phase) {
      for (let at = 0; at < count; at++) {
        const reach =
          height === 0 ? added : added + height * wave(0, rate * cells[axis * BLOCK + at] - phase);
        const x = (cells[at] - centerX) * Number(axis !== 0);
        const y = (cells[BLOCK + at] - centerY) * Number(axis !== 1);
        const z = (cells[2 * BLOCK + at] - centerZ) * Number(axis !== 2);
        const length = lengthOf(x, y, z);
        const growth = length >= AT_CENTER ? Math.max(kept + reach / length, 0) - 1 : 0;
        cells[at] += x * growth;
        cells[BLOCK + at] += y * growth;
        cells[2 * BLOCK + at] += z * growth;
      }
    },
    addOctave(count, key, frequency, amplitude, shift, isFirst) {
      for (let at = 0; at < count; at++) {
        // The grid is turned, so that its rows do not show on faces along the axes.
        const mean = shift + ((2 * frequency) / 3) * (cells[at] + cells[BLOCK + at] + cells[2 * BLOCK + at]);
        const x = mean - frequency * cells[at];
        const y = mean - frequency * cells[BLOCK + at];
        const z = mean - frequency * cells[2 * BLOCK + at];
        const corner =
          key +
          Math.imul(Math.floor(x), STEP_X) +
          Math.imul(Math.floor(y), STEP_Y) +
          Math.imul(Math.floor(z), STEP_Z);
        const u = shareOf(x);
        const v = shareOf(y);
        for (let part = 0; part < 3; part++) {
          const value = mix(
            faceOf(corner | 0, part, u, v),
            faceOf((corner + STEP_Z) | 0, part, u, v),
            shareOf(z),
          );
          const offset = Math.fround(value * Math.fround(amplitude));
          offsets[4 * at + part] = isFirst ? offset : offsets[4 * at + part] + offset;
        }
      }
    },
    addOffsets(count, to, from, factor) {
      for (let at = 0; at < count; at++) cells[to * BLOCK + at] += factor * offsets[4 * at + from];
    },
  };
}
