/**
 * The twin of `gullies.as.ts`. Each corner of a noise cell sends out stripes that run down the slope, and their phases are blended, as
 * in Tricard and others, "Procedural Phasor Noise" (2019). An octave adds its own flanks to the slope, so the next one's gullies branch
 * off it, as in Grenier and others, "Real-time Terrain Enhancement with Controlled Procedural Patterns" (2024).
 */
import { hashCorner, STEP_X, STEP_Z } from "./noise.js";
import { columnInRow, countInRow } from "./selection.js";
import type { Grid, GullyOctave, GullyPlanes } from "./types.js";

const f = Math.fround;

function phaseOf(hashX: number, hashZ: number): number {
  return (hashCorner(hashX, hashZ) >>> 16) / 0x10000;
}

/** A sixteenth of two parabolas that are within 6% of a sine. */
function wave(turns: number): number {
  const part = f(f(turns - Math.floor(turns)) - 0.5);
  return f(part * f(Math.abs(part) - 0.5));
}

function ease(t: number): number {
  return f(f(t * t) * f(3 - 2 * t));
}

function blend(from: number, to: number, t: number): number {
  return f(from + f(f(to - from) * t));
}

function blendWaves(phases: Float32Array, ahead: number, u: number, v: number): number {
  const near = blend(wave(f(phases[0] + ahead)), wave(f(phases[1] + ahead)), u);
  return 16 * blend(near, blend(wave(f(phases[2] + ahead)), wave(f(phases[3] + ahead)), u), v);
}

export function addGullies(
  grid: Grid,
  octave: GullyOctave,
  { target, riseX, riseZ, selection }: GullyPlanes,
): void {
  const { xs, zs, stride, rows, isScattered } = grid;
  const phases = new Float32Array(4);
  for (let row = 0; row < rows; row++) {
    for (let entry = 0, count = countInRow(grid, selection, row); entry < count; entry++) {
      const column = columnInRow(selection, row, entry);
      const at = row * stride + column;
      const x = xs[column] * octave.frequency + octave.shiftX;
      const z = zs[isScattered ? column : row] * octave.frequency + octave.shiftZ;
      const u = f(x - Math.floor(x));
      const v = f(z - Math.floor(z));
      const hashX = (Math.imul(Math.floor(x), STEP_X) + octave.seedX) | 0;
      const hashZ = (Math.imul(Math.floor(z), STEP_Z) + octave.seedZ) | 0;

      // Toward level ground the stripes widen and fade, so they have no seam where the slope turns round.
      const square = f(f(riseX[at] * riseX[at]) + f(riseZ[at] * riseZ[at]));
      const padded = f(square + f(octave.softSquare));
      const scale = f(f(octave.stripes) / f(Math.sqrt(padded)));
      const acrossX = f(-riseZ[at] * scale);
      const acrossZ = f(riseX[at] * scale);

      const turns = f(f(acrossX * u) + f(acrossZ * v));
      phases[0] = phaseOf(hashX, hashZ) + turns;
      phases[1] = phaseOf(hashX + STEP_X, hashZ) + f(turns - acrossX);
      phases[2] = phaseOf(hashX, hashZ + STEP_Z) + f(turns - acrossZ);
      phases[3] = phaseOf(hashX + STEP_X, hashZ + STEP_Z) + f(f(turns - acrossX) - acrossZ);
      const sine = blendWaves(phases, 0, ease(u), ease(v));
      const cosine = blendWaves(phases, 0.25, ease(u), ease(v));

      // The half angle gives sharp crests and beds. They fade where the phases cancel.
      const size = f(Math.sqrt(f(f(sine * sine) + f(cosine * cosine))));
      const length = Math.max(size, 1 / 0x10000);
      const lift = f(f(cosine / length) * 0.5);
      const crest = f(f(Math.sqrt(Math.abs(f(0.5 + lift)))) - f(Math.sqrt(Math.abs(f(0.5 - lift)))));
      const strength = f(f(square / padded) * 2 * Math.min(size, 0.5));
      target[at] += f(f(crest * strength) * f(octave.amplitude));
      const tilt = f(f(f(sine / length) * strength) * f(octave.push));
      riseX[at] -= f(tilt * acrossX);
      riseZ[at] -= f(tilt * acrossZ);
    }
  }
}
