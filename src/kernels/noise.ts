/**
 * The twin of `noise.as.ts`: one octave of noise, a sample at a time, rounded to float32 after every operation.
 * Gradient noise follows Perlin, "Improving Noise" (2002); cellular noise Worley, "A Cellular Texture Basis
 * Function" (1996); the ridge weights Musgrave's ridged multifractal (Texturing and Modeling, 1994).
 */
import { columnInRow, countInRow } from "./selection.js";
import type { Grid, NoisePlanes, Octave } from "./types.js";

const f = Math.fround;

const RIDGED = 1;
const BILLOW = 2;
const CELLULAR = 3;

export const STEP_X = 0x9e3779b1 | 0;
export const STEP_Z = 0x85ebca77 | 0;

export function hashCorner(hashX: number, hashZ: number): number {
  const bits = hashX ^ hashZ;
  return Math.imul(bits ^ (bits >>> 15), 0x2c1b3c6d);
}

/** The top bit is the sign, and the low 23 give a size from 0.5 to 1. */
function gradientPart(bits: number): number {
  return ((bits & 0x7fffff) / 0x1000000 + 0.5) * ((bits >> 31) | 1);
}

function fade(t: number): number {
  return f(f(f(t * t) * t) * f(f(t * f(f(t * 6) - 15)) + 10));
}

function lerp(from: number, to: number, t: number): number {
  return f(from + f(f(to - from) * t));
}

/** The pull of the two corners on one edge of the cell. */
function edge(hashX: number, hashZ: number, u: number, fadedU: number, v: number): number {
  const left = hashCorner(hashX, hashZ);
  const right = hashCorner(hashX + STEP_X, hashZ);
  const along = lerp(f(gradientPart(left) * u), f(gradientPart(right) * f(u - 1)), fadedU);
  const across = lerp(gradientPart(left << 8), gradientPart(right << 8), fadedU);
  return f(along + f(across * v));
}

function gradientNoise(hashX: number, hashZ: number, u: number, v: number): number {
  const fadedU = fade(u);
  return lerp(edge(hashX, hashZ, u, fadedU, v), edge(hashX, hashZ + STEP_Z, u, fadedU, f(v - 1)), fade(v));
}

/** From -1 on a cell's point to 1 at a cell's width from the nearest point. */
function cellularNoise(hashX: number, hashZ: number, u: number, v: number): number {
  let nearest = 1;
  for (let row = -1; row <= 1; row++) {
    for (let column = -1; column <= 1; column++) {
      const bits = hashCorner(hashX + column * STEP_X, hashZ + row * STEP_Z);
      const dx = f(f(column - u) + (bits >>> 16) / 0x10000);
      const dz = f(f(row - v) + (bits & 0xffff) / 0x10000);
      nearest = Math.min(nearest, f(f(dx * dx) + f(dz * dz)));
    }
  }
  return f(2 * f(Math.sqrt(nearest)) - 1);
}

export function addOctave(grid: Grid, octave: Octave, planes: NoisePlanes): void {
  const { xs, zs, stride, rows, isScattered } = grid;
  const { style, frequency } = octave;
  const { target, ridgeWeight, warp, selection } = planes;
  const amplitude = f(octave.amplitude);

  for (let row = 0; row < rows; row++) {
    for (let entry = 0, count = countInRow(grid, selection, row); entry < count; entry++) {
      const column = columnInRow(selection, row, entry);
      const index = row * stride + column;
      // Cell and fraction come from the world position in doubles, so they never depend on the grid.
      const x = xs[column] * frequency + octave.shiftX;
      const z = zs[isScattered ? column : row] * frequency + octave.shiftZ;
      let cellX = Math.floor(x);
      let cellZ = Math.floor(z);
      let u = f(x - cellX);
      let v = f(z - cellZ);
      if (warp) {
        u = f(u + f(warp.x[index] * f(frequency)));
        v = f(v + f(warp.z[index] * f(frequency)));
        cellX += Math.floor(u);
        cellZ += Math.floor(v);
        u = f(u - Math.floor(u));
        v = f(v - Math.floor(v));
      }

      const hashX = (Math.imul(cellX, STEP_X) + octave.seedX) | 0;
      const hashZ = (Math.imul(cellZ, STEP_Z) + octave.seedZ) | 0;
      let value = style === CELLULAR ? cellularNoise(hashX, hashZ, u, v) : gradientNoise(hashX, hashZ, u, v);
      if (style === BILLOW) value = f(2 * Math.abs(value) - 1);
      if (style === RIDGED) {
        const crest = Math.max(f(1 - f(1.5 * Math.abs(value))), 0);
        value = f(f(crest * crest) * ridgeWeight[index]);
        ridgeWeight[index] = Math.min(2 * value, 1);
      }
      target[index] += f(value * amplitude);
    }
  }
}
