/** AssemblyScript. One octave of gullies, four samples at a time. `gullies.ts` is its twin and says how they work. */
import { AXIS_BYTES, locate, STEP_X, STEP_Z } from "./cells.as";

const COLUMN_CELLS = memory.data(AXIS_BYTES * 2, 16);
const ROW_CELLS = memory.data(AXIS_BYTES * 2, 16);

// As in `noise.as.ts`, these are globals so that they are not rebuilt at every use.
let half = f32x4.splat(0.5);
let quarter = f32x4.splat(0.25);
let three = f32x4.splat(3);
let scramble = i32x4.splat(0x2c1b3c6d);
let perHalfWord = f32x4.splat(1.0 / 65536);
let sixteen = f32x4.splat(16);

/** Never called. */
export function overwriteGullyConstants(value: f32): void {
  half = quarter = three = scramble = perHalfWord = sixteen = f32x4.splat(value);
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

/** Pointers are byte offsets. */
export function addGullies(
  target: usize,
  riseX: usize,
  riseZ: usize,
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
  const stepX = i32x4.splat(STEP_X);
  const stepZ = i32x4.splat(STEP_Z);
  for (let row = 0; row < rows; row++) {
    for (let column: usize = 0; column < rowBytes; column += 16) {
      const at = usize(row) * rowBytes + column;
      const hashX = v128.load(COLUMN_CELLS + column);
      const u = v128.load(COLUMN_CELLS + column, AXIS_BYTES);
      const hashZ = isScattered ? v128.load(ROW_CELLS + column) : v128.load32_splat(ROW_CELLS + row * 4);
      const v = isScattered
        ? v128.load(ROW_CELLS + column, AXIS_BYTES)
        : v128.load32_splat(ROW_CELLS + row * 4, AXIS_BYTES);

      const gradientX = v128.load(riseX + at);
      const gradientZ = v128.load(riseZ + at);
      const square = f32x4.add(f32x4.mul(gradientX, gradientX), f32x4.mul(gradientZ, gradientZ));
      const padded = f32x4.add(square, f32x4.splat(softSquare));
      const scale = f32x4.div(f32x4.splat(stripes), f32x4.sqrt(padded));
      const acrossX = f32x4.mul(f32x4.neg(gradientZ), scale);
      const acrossZ = f32x4.mul(gradientX, scale);

      const turns = f32x4.add(f32x4.mul(acrossX, u), f32x4.mul(acrossZ, v));
      const nextX = i32x4.add(hashX, stepX);
      const nextZ = i32x4.add(hashZ, stepZ);
      const a = f32x4.add(phaseOf(hashX, hashZ), turns);
      const b = f32x4.add(phaseOf(nextX, hashZ), f32x4.sub(turns, acrossX));
      const c = f32x4.add(phaseOf(hashX, nextZ), f32x4.sub(turns, acrossZ));
      const d = f32x4.add(phaseOf(nextX, nextZ), f32x4.sub(f32x4.sub(turns, acrossX), acrossZ));
      const easedU = ease(u);
      const easedV = ease(v);
      const sine = blendWaves(a, b, c, d, easedU, easedV);
      const cosine = blendWaves(
        f32x4.add(a, quarter),
        f32x4.add(b, quarter),
        f32x4.add(c, quarter),
        f32x4.add(d, quarter),
        easedU,
        easedV,
      );

      const size = f32x4.sqrt(f32x4.add(f32x4.mul(sine, sine), f32x4.mul(cosine, cosine)));
      const length = f32x4.pmax(size, perHalfWord);
      const lift = f32x4.mul(f32x4.div(cosine, length), half);
      const crest = f32x4.sub(
        f32x4.sqrt(f32x4.abs(f32x4.add(half, lift))),
        f32x4.sqrt(f32x4.abs(f32x4.sub(half, lift))),
      );
      const strength = f32x4.mul(f32x4.div(square, padded), f32x4.div(f32x4.pmin(size, half), half));
      v128.store(
        target + at,
        f32x4.add(v128.load(target + at), f32x4.mul(f32x4.mul(crest, strength), f32x4.splat(amplitude))),
      );
      const tilt = f32x4.mul(f32x4.mul(f32x4.div(sine, length), strength), f32x4.splat(push));
      v128.store(riseX + at, f32x4.sub(gradientX, f32x4.mul(tilt, acrossX)));
      v128.store(riseZ + at, f32x4.sub(gradientZ, f32x4.mul(tilt, acrossZ)));
    }
  }
}
