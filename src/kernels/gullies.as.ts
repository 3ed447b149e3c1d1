/** AssemblyScript. One octave of gullies, four samples at a time. `gullies.ts` is its twin and says how they work. */
import { AXIS_BYTES, locate, STEP_X, STEP_Z } from "./cells.as";
import { lengthOf, listEveryGroup, listOf, offsetOf } from "./selection.as";

const COLUMN_CELLS = memory.data(AXIS_BYTES * 2, 16);
const ROW_CELLS = memory.data(AXIS_BYTES * 2, 16);

// Per column of one row, what each pass leaves for the next. Short loops let the processor overlap more of their rounds.
const ACROSS_X = memory.data(AXIS_BYTES, 16);
const ACROSS_Z = memory.data(AXIS_BYTES, 16);
const STRENGTH = memory.data(AXIS_BYTES, 16);
const SINE = memory.data(AXIS_BYTES, 16);
const COSINE = memory.data(AXIS_BYTES, 16);
const PHASES = memory.data(AXIS_BYTES * 4, 16);

// As in `noise.as.ts`, these are globals so that they are not rebuilt at every use.
let half = f32x4.splat(0.5);
let quarter = f32x4.splat(0.25);
let three = f32x4.splat(3);
let scramble = i32x4.splat(0x2c1b3c6d);
let perHalfWord = f32x4.splat(1.0 / 65536);
let sixteen = f32x4.splat(16);
let stepX = i32x4.splat(STEP_X);
let stepZ = i32x4.splat(STEP_Z);

/** Never called. */
export function overwriteGullyConstants(value: f32): void {
  half = quarter = three = scramble = perHalfWord = sixteen = stepX = stepZ = f32x4.splat(value);
}

function phaseOf(hashX: v128, hashZ: v128): v128 {
  const mixed = v128.xor(hashX, hashZ);
  const bits = i32x4.mul(v128.xor(mixed, i32x4.shr_u(mixed, 15)), scramble);
  return f32x4.mul(f32x4.convert_i32x4_s(i32x4.shr_u(bits, 16)), perHalfWord);
}

/** A sixteenth of it. */
function wave(turns: v128): v128 {
  const part = f32x4.sub(f32x4.sub(turns, f32x4.floor(turns)), half);
  return f32x4.mul(part, f32x4.sub(f32x4.abs(part), half));
}

function ease(t: v128): v128 {
  return f32x4.mul(f32x4.mul(t, t), f32x4.sub(three, f32x4.add(t, t)));
}

function blend(from: v128, to: v128, t: v128): v128 {
  return f32x4.add(from, f32x4.mul(f32x4.sub(to, from), t));
}

function blendWaves(a: v128, b: v128, c: v128, d: v128, u: v128, v: v128): v128 {
  return f32x4.mul(blend(blend(wave(a), wave(b), u), blend(wave(c), wave(d), u), v), sixteen);
}

/** The hashes of four samples' cells along z, or with an `offset` of `AXIS_BYTES` their fractions. */
function alongZ(offset: usize, at: usize, row: i32, isScattered: bool): v128 {
  return isScattered ? v128.load(ROW_CELLS + offset + at) : v128.load32_splat(ROW_CELLS + offset + row * 4);
}

function findStripes(list: usize, riseX: usize, riseZ: usize, stripes: v128, softSquare: v128): void {
  for (let entry: usize = 0, length = lengthOf(list); entry < length; entry++) {
    const at = offsetOf(list, entry);
    const gradientX = v128.load(riseX + at);
    const gradientZ = v128.load(riseZ + at);
    const square = f32x4.add(f32x4.mul(gradientX, gradientX), f32x4.mul(gradientZ, gradientZ));
    const padded = f32x4.add(square, softSquare);
    const scale = f32x4.div(stripes, f32x4.sqrt(padded));
    v128.store(ACROSS_X + at, f32x4.mul(f32x4.neg(gradientZ), scale));
    v128.store(ACROSS_Z + at, f32x4.mul(gradientX, scale));
    v128.store(STRENGTH + at, f32x4.div(square, padded));
  }
}

function findPhases(list: usize, row: i32, isScattered: bool): void {
  for (let entry: usize = 0, length = lengthOf(list); entry < length; entry++) {
    const at = offsetOf(list, entry);
    const acrossX = v128.load(ACROSS_X + at);
    const acrossZ = v128.load(ACROSS_Z + at);
    const u = v128.load(COLUMN_CELLS + at, AXIS_BYTES);
    const v = alongZ(AXIS_BYTES, at, row, isScattered);
    const turns = f32x4.add(f32x4.mul(acrossX, u), f32x4.mul(acrossZ, v));
    const eastTurns = f32x4.sub(turns, acrossX);
    const hashX = v128.load(COLUMN_CELLS + at);
    const hashZ = alongZ(0, at, row, isScattered);
    const nextX = i32x4.add(hashX, stepX);
    const nextZ = i32x4.add(hashZ, stepZ);
    const phases = PHASES + 4 * at;
    v128.store(phases, f32x4.add(phaseOf(hashX, hashZ), turns));
    v128.store(phases, f32x4.add(phaseOf(nextX, hashZ), eastTurns), 16);
    v128.store(phases, f32x4.add(phaseOf(hashX, nextZ), f32x4.sub(turns, acrossZ)), 32);
    v128.store(phases, f32x4.add(phaseOf(nextX, nextZ), f32x4.sub(eastTurns, acrossZ)), 48);
  }
}

function blendPhases(list: usize, row: i32, isScattered: bool): void {
  for (let entry: usize = 0, length = lengthOf(list); entry < length; entry++) {
    const at = offsetOf(list, entry);
    const u = ease(v128.load(COLUMN_CELLS + at, AXIS_BYTES));
    const v = ease(alongZ(AXIS_BYTES, at, row, isScattered));
    const phases = PHASES + 4 * at;
    const a = v128.load(phases);
    const b = v128.load(phases, 16);
    const c = v128.load(phases, 32);
    const d = v128.load(phases, 48);
    v128.store(SINE + at, blendWaves(a, b, c, d, u, v));
    v128.store(
      COSINE + at,
      blendWaves(
        f32x4.add(a, quarter),
        f32x4.add(b, quarter),
        f32x4.add(c, quarter),
        f32x4.add(d, quarter),
        u,
        v,
      ),
    );
  }
}

/** Brings sine and cosine to a length of 1, and weakens the gullies where they were short. */
function normalise(list: usize): void {
  for (let entry: usize = 0, length = lengthOf(list); entry < length; entry++) {
    const at = offsetOf(list, entry);
    const sine = v128.load(SINE + at);
    const cosine = v128.load(COSINE + at);
    const size = f32x4.sqrt(f32x4.add(f32x4.mul(sine, sine), f32x4.mul(cosine, cosine)));
    const divisor = f32x4.pmax(size, perHalfWord);
    const capped = f32x4.pmin(size, half);
    v128.store(SINE + at, f32x4.div(sine, divisor));
    v128.store(COSINE + at, f32x4.div(cosine, divisor));
    v128.store(STRENGTH + at, f32x4.mul(v128.load(STRENGTH + at), f32x4.add(capped, capped)));
  }
}

function cut(list: usize, target: usize, amplitude: v128): void {
  for (let entry: usize = 0, length = lengthOf(list); entry < length; entry++) {
    const at = offsetOf(list, entry);
    const lift = f32x4.mul(v128.load(COSINE + at), half);
    const crest = f32x4.sub(
      f32x4.sqrt(f32x4.abs(f32x4.add(half, lift))),
      f32x4.sqrt(f32x4.abs(f32x4.sub(half, lift))),
    );
    const change = f32x4.mul(f32x4.mul(crest, v128.load(STRENGTH + at)), amplitude);
    v128.store(target + at, f32x4.add(v128.load(target + at), change));
  }
}

function tilt(list: usize, riseX: usize, riseZ: usize, push: v128): void {
  for (let entry: usize = 0, length = lengthOf(list); entry < length; entry++) {
    const at = offsetOf(list, entry);
    const flank = f32x4.mul(f32x4.mul(v128.load(SINE + at), v128.load(STRENGTH + at)), push);
    v128.store(riseX + at, f32x4.sub(v128.load(riseX + at), f32x4.mul(flank, v128.load(ACROSS_X + at))));
    v128.store(riseZ + at, f32x4.sub(v128.load(riseZ + at), f32x4.mul(flank, v128.load(ACROSS_Z + at))));
  }
}

/** Pointers are byte offsets; `selection` is 0 where there is none. */
export function addGullies(
  target: usize,
  riseX: usize,
  riseZ: usize,
  selection: usize,
  xs: usize,
  zs: usize,
  stride: i32,
  rows: i32,
  isScattered: bool,
  seedX: i32,
  seedZ: i32,
  frequency: f64,
  shiftX: f64,
  shiftZ: f64,
  amplitude: f32,
  stripes: f32,
  softSquare: f32,
  push: f32,
): void {
  const rowBytes = usize(stride * 4);
  locate(COLUMN_CELLS, xs, rowBytes, frequency, shiftX, STEP_X, seedX);
  locate(ROW_CELLS, zs, isScattered ? rowBytes : usize(rows * 4), frequency, shiftZ, STEP_Z, seedZ);
  listEveryGroup(stride);
  for (let row = 0; row < rows; row++) {
    const list = listOf(selection, row);
    const start = usize(row) * rowBytes;
    findStripes(list, riseX + start, riseZ + start, f32x4.splat(stripes), f32x4.splat(softSquare));
    findPhases(list, row, isScattered);
    blendPhases(list, row, isScattered);
    normalise(list);
    cut(list, target + start, f32x4.splat(amplitude));
    tilt(list, riseX + start, riseZ + start, f32x4.splat(push));
  }
}
