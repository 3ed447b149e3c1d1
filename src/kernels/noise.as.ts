/** AssemblyScript. One octave of noise, four samples at a time. `noise.ts` is its twin and names the papers. */
import { AXIS_BYTES, locate, STEP_X, STEP_Z } from "./cells.as";
import { lengthOf, listEveryGroup, listOf, offsetOf } from "./selection.as";

const RIDGED = 1;
const BILLOW = 2;
const CELLULAR = 3;

// Per column: its noise cell's hash, and after those its fraction of that cell. Scattered samples have the same along z.
const COLUMN_HASH = memory.data(AXIS_BYTES * 2, 16);
const COLUMN_FRACTION = COLUMN_HASH + AXIS_BYTES;
const SCATTERED_HASH = memory.data(AXIS_BYTES * 2, 16);
const COLUMN_FADE = memory.data(AXIS_BYTES, 16);

// Per column: the pull along and across one line of noise cells' corners. Two lines bound a row.
const LINE_A = memory.data(AXIS_BYTES * 2, 16);
const LINE_B = memory.data(AXIS_BYTES * 2, 16);

// Per column of one row, what each pass leaves for the next. Short loops let the processor overlap more of their rounds.
const PLACES_X = memory.data(AXIS_BYTES * 2, 16);
const PLACES_Z = memory.data(AXIS_BYTES * 2, 16);
const NOISE = memory.data(AXIS_BYTES, 16);

// V8 rebuilds a vector literal at every use. Mutable globals are read with one load.
let one = f32x4.splat(1);
let six = f32x4.splat(6);
let ten = f32x4.splat(10);
let fifteen = f32x4.splat(15);
let crestSlope = f32x4.splat(1.5);
let stepX = i32x4.splat(STEP_X);
let stepZ = i32x4.splat(STEP_Z);
let scramble = i32x4.splat(0x2c1b3c6d);
let signAndMantissa = i32x4.splat(0x807fffff);
let exponentOfHalf = i32x4.splat(0x3f000000);
let lowHalf = i32x4.splat(0xffff);
let perHalfWord = f32x4.splat(1.0 / 65536);
// Adding 1.5 * 2^23 leaves a small whole number in a float's low bits.
let wholeBias = f32x4.splat(12582912);

/** Never called. A write that the compiler cannot rule out keeps it from folding the globals into literals. */
export function overwriteConstants(value: f32): void {
  one = six = ten = fifteen = crestSlope = stepX = stepZ = scramble = f32x4.splat(value);
  signAndMantissa = exponentOfHalf = lowHalf = perHalfWord = wholeBias = one;
}

function hashCorner(hashX: v128, hashZ: v128): v128 {
  const bits = v128.xor(hashX, hashZ);
  return i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 15)), scramble);
}

function gradientX(bits: v128): v128 {
  return v128.or(v128.and(bits, signAndMantissa), exponentOfHalf);
}

function gradientZ(bits: v128): v128 {
  return gradientX(i32x4.shl(bits, 8));
}

function fade(t: v128): v128 {
  const cube = f32x4.mul(f32x4.mul(t, t), t);
  return f32x4.mul(cube, f32x4.add(f32x4.mul(t, f32x4.sub(f32x4.mul(t, six), fifteen)), ten));
}

function lerp(from: v128, to: v128, t: v128): v128 {
  return f32x4.add(from, f32x4.mul(f32x4.sub(to, from), t));
}

function pullAlong(left: v128, right: v128, u: v128, fadedU: v128): v128 {
  return lerp(f32x4.mul(gradientX(left), u), f32x4.mul(gradientX(right), f32x4.sub(u, one)), fadedU);
}

function pullAcross(left: v128, right: v128, fadedU: v128): v128 {
  return lerp(gradientZ(left), gradientZ(right), fadedU);
}

function edge(hashX: v128, hashZ: v128, u: v128, fadedU: v128, v: v128): v128 {
  const left = hashCorner(hashX, hashZ);
  const right = hashCorner(i32x4.add(hashX, stepX), hashZ);
  return f32x4.add(pullAlong(left, right, u, fadedU), f32x4.mul(pullAcross(left, right, fadedU), v));
}

function gradientNoise(hashX: v128, hashZ: v128, u: v128, v: v128, fadedU: v128, fadedV: v128): v128 {
  const near = edge(hashX, hashZ, u, fadedU, v);
  const far = edge(hashX, i32x4.add(hashZ, stepZ), u, fadedU, f32x4.sub(v, one));
  return lerp(near, far, fadedV);
}

function cellularNoise(hashX: v128, hashZ: v128, u: v128, v: v128): v128 {
  let nearest = one;
  for (let row = -1; row <= 1; row++) {
    const rowHash = i32x4.add(hashZ, i32x4.splat(row * STEP_Z));
    const toRow = f32x4.sub(f32x4.splat(f32(row)), v);
    for (let column = -1; column <= 1; column++) {
      const bits = hashCorner(i32x4.add(hashX, i32x4.splat(column * STEP_X)), rowHash);
      const pointX = f32x4.mul(f32x4.convert_i32x4_s(i32x4.shr_u(bits, 16)), perHalfWord);
      const pointZ = f32x4.mul(f32x4.convert_i32x4_s(v128.and(bits, lowHalf)), perHalfWord);
      const dx = f32x4.add(f32x4.sub(f32x4.splat(f32(column)), u), pointX);
      const dz = f32x4.add(toRow, pointZ);
      nearest = f32x4.pmin(nearest, f32x4.add(f32x4.mul(dx, dx), f32x4.mul(dz, dz)));
    }
  }
  const distance = f32x4.sqrt(nearest);
  return f32x4.sub(f32x4.add(distance, distance), one);
}

/** Gives four samples their style and adds them at `target`. */
function addSamples(target: usize, ridgeWeight: usize, noise: v128, style: i32, amplitude: v128): void {
  let value = noise;
  if (style == BILLOW) {
    const size = f32x4.abs(noise);
    value = f32x4.sub(f32x4.add(size, size), one);
  } else if (style == RIDGED) {
    const crest = f32x4.pmax(f32x4.sub(one, f32x4.mul(crestSlope, f32x4.abs(noise))), f32x4.splat(0));
    value = f32x4.mul(f32x4.mul(crest, crest), v128.load(ridgeWeight));
    v128.store(ridgeWeight, f32x4.pmin(f32x4.add(value, value), one));
  }
  v128.store(target, f32x4.add(v128.load(target), f32x4.mul(value, amplitude)));
}

/** The low 32 bits of a whole number. */
function wrap(whole: f64): i32 {
  return i32(reinterpret<i64>(whole + 6755399441055744.0));
}

/** The hash of the cell that lies a whole number of cells further on. */
function advance(hash: v128, cells: v128, step: v128): v128 {
  return i32x4.add(hash, i32x4.mul(i32x4.sub(f32x4.add(cells, wholeBias), wholeBias), step));
}

function fillLine(line: usize, rowBytes: usize, hash: i32): void {
  const hashZ = i32x4.splat(hash);
  for (let at: usize = 0; at < rowBytes; at += 16) {
    const hashX = v128.load(COLUMN_HASH + at);
    const u = v128.load(COLUMN_FRACTION + at);
    const fadedU = v128.load(COLUMN_FADE + at);
    const left = hashCorner(hashX, hashZ);
    const right = hashCorner(i32x4.add(hashX, stepX), hashZ);
    v128.store(line + at, pullAlong(left, right, u, fadedU));
    v128.store(line + at, pullAcross(left, right, fadedU), AXIS_BYTES);
  }
}

/** Without a warp, all rows within a noise cell blend the same two lines, and nothing is hashed per sample. */
function blendLines(near: usize, far: usize, v: v128, farV: v128, fadedV: v128): v128 {
  return lerp(
    f32x4.add(v128.load(near), f32x4.mul(v128.load(near, AXIS_BYTES), v)),
    f32x4.add(v128.load(far), f32x4.mul(v128.load(far, AXIS_BYTES), farV)),
    fadedV,
  );
}

function keep(into: usize, hash: v128, fraction: v128): void {
  v128.store(into, hash);
  v128.store(into, fraction, AXIS_BYTES);
}

/** `place` is in cells from the corner of the one with that hash. */
function keepWarped(into: usize, hash: v128, place: v128, step: v128): void {
  const cells = f32x4.floor(place);
  keep(into, advance(hash, cells, step), f32x4.sub(place, cells));
}

/** Writes the noise of samples that each have their own hash and fraction on both axes. */
function readPlaces(list: usize, placesX: usize, placesZ: usize, isCellular: bool): void {
  const length = lengthOf(list);
  for (let entry: usize = 0; entry < length; entry++) {
    const at = offsetOf(list, entry);
    const hashX = v128.load(placesX + at);
    const hashZ = v128.load(placesZ + at);
    const u = v128.load(placesX + at, AXIS_BYTES);
    const v = v128.load(placesZ + at, AXIS_BYTES);
    v128.store(
      NOISE + at,
      isCellular ? cellularNoise(hashX, hashZ, u, v) : gradientNoise(hashX, hashZ, u, v, fade(u), fade(v)),
    );
  }
}

/** Pointers are byte offsets; `warpX` is 0 where there is no warp, and `selection` where there is none. */
export function addOctave(
  target: usize,
  ridgeWeight: usize,
  warpX: usize,
  warpZ: usize,
  selection: usize,
  xs: usize,
  zs: usize,
  stride: i32,
  rows: i32,
  isScattered: bool,
  style: i32,
  seedX: i32,
  seedZ: i32,
  frequency: f64,
  shiftX: f64,
  shiftZ: f64,
  amplitude: f32,
): void {
  const rowBytes = usize(stride * 4);
  const amplitudes = f32x4.splat(amplitude);
  const frequencies = f32x4.splat(f32(frequency));
  listEveryGroup(stride);
  locate(COLUMN_HASH, xs, rowBytes, frequency, shiftX, STEP_X, seedX);
  if (isScattered) locate(SCATTERED_HASH, zs, rowBytes, frequency, shiftZ, STEP_Z, seedZ);
  for (let at: usize = 0; at < rowBytes; at += 16)
    v128.store(COLUMN_FADE + at, fade(v128.load(COLUMN_FRACTION + at)));
  // Only speed depends on it.
  const linesPerRow = rows > 1 ? abs(load<f64>(zs, 8) - load<f64>(zs)) * frequency : 2;

  let near = LINE_A;
  let far = LINE_B;
  let lineCell = NaN;
  for (let row = 0; row < rows; row++) {
    const list = listOf(selection, row);
    const length = lengthOf(list);
    if (length == 0) continue;
    const z = load<f64>(zs + row * 8) * frequency + shiftZ;
    const cell = floor(z);
    const rowHash = wrap(cell) * STEP_Z + seedZ;
    const rowV = f32x4.splat(f32(z - cell));
    const fadedV = fade(rowV);
    const start = usize(row) * rowBytes;
    const targetRow = target + start;
    const weightRow = ridgeWeight + start;

    if (warpX != 0 || style == CELLULAR || isScattered) {
      for (let entry: usize = 0; entry < length; entry++) {
        const at = offsetOf(list, entry);
        const hashZ = isScattered ? v128.load(SCATTERED_HASH + at) : i32x4.splat(rowHash);
        const v = isScattered ? v128.load(SCATTERED_HASH + at, AXIS_BYTES) : rowV;
        if (warpX == 0) {
          keep(PLACES_Z + at, hashZ, v);
          continue;
        }
        const u = v128.load(COLUMN_FRACTION + at);
        const warpedU = f32x4.add(u, f32x4.mul(v128.load(warpX + start + at), frequencies));
        const warpedV = f32x4.add(v, f32x4.mul(v128.load(warpZ + start + at), frequencies));
        keepWarped(PLACES_X + at, v128.load(COLUMN_HASH + at), warpedU, stepX);
        keepWarped(PLACES_Z + at, hashZ, warpedV, stepZ);
      }
      readPlaces(list, warpX == 0 ? COLUMN_HASH : PLACES_X, PLACES_Z, style == CELLULAR);
    } else if (linesPerRow * f64(stride) > 8 * f64(length)) {
      // A sample costs twice as much without lines as a column of one line does.
      const hashZ = i32x4.splat(rowHash);
      for (let entry: usize = 0; entry < length; entry++) {
        const at = offsetOf(list, entry);
        const hashX = v128.load(COLUMN_HASH + at);
        const u = v128.load(COLUMN_FRACTION + at);
        v128.store(NOISE + at, gradientNoise(hashX, hashZ, u, rowV, v128.load(COLUMN_FADE + at), fadedV));
      }
    } else {
      if (cell != lineCell) {
        const spare = near;
        near = far;
        far = spare;
        if (cell != lineCell + 1) fillLine(near, rowBytes, rowHash);
        fillLine(far, rowBytes, rowHash + STEP_Z);
        lineCell = cell;
      }
      const farV = f32x4.sub(rowV, one);
      if (style == 0 && length * 16 == rowBytes) {
        // The commonest case is apart, so that it takes one pass and no branch.
        for (let at: usize = 0; at < rowBytes; at += 16)
          addSamples(targetRow + at, 0, blendLines(near + at, far + at, rowV, farV, fadedV), 0, amplitudes);
        continue;
      }
      for (let entry: usize = 0; entry < length; entry++) {
        const at = offsetOf(list, entry);
        const noise = blendLines(near + at, far + at, rowV, farV, fadedV);
        addSamples(targetRow + at, weightRow + at, noise, style, amplitudes);
      }
      continue;
    }

    for (let entry: usize = 0; entry < length; entry++) {
      const at = offsetOf(list, entry);
      addSamples(targetRow + at, weightRow + at, v128.load(NOISE + at), style, amplitudes);
    }
  }
}
