/** AssemblyScript. The kernels whose twins are in `surface.ts`. Pointers are byte offsets; `bytes` is a plane's size. */

const MULTIPLY = 0;
const ADD = 1;
const SUBTRACT = 2;
const MIN = 3;

/** Adding 1.5 * 2^23 rounds to a whole number and leaves it in the float's low bits. */
function roundToInteger(value: v128): v128 {
  const bias = f32x4.splat(12582912);
  return i32x4.sub(f32x4.add(value, bias), bias);
}

function clamp(value: v128, min: f32, max: f32): v128 {
  return f32x4.pmin(f32x4.pmax(value, f32x4.splat(min)), f32x4.splat(max));
}

function sumOfSquares(a: v128, b: v128): v128 {
  return f32x4.add(f32x4.mul(a, a), f32x4.mul(b, b));
}

export function addWeighted(target: usize, values: usize, weights: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    const product = f32x4.mul(v128.load(values + at), v128.load(weights + at));
    v128.store(target + at, f32x4.add(v128.load(target + at), product));
  }
}

export function subtractAndScale(target: usize, values: usize, bytes: usize, scale: f32): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    const difference = f32x4.sub(v128.load(target + at), v128.load(values + at));
    v128.store(target + at, f32x4.mul(difference, f32x4.splat(scale)));
  }
}

export function multiplyByRamp(target: usize, values: usize, bytes: usize, from: f32, perUnit: f32): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    const t = clamp(
      f32x4.mul(f32x4.sub(v128.load(values + at), f32x4.splat(from)), f32x4.splat(perUnit)),
      0,
      1,
    );
    const weight = f32x4.mul(f32x4.mul(t, t), f32x4.sub(f32x4.splat(3), f32x4.add(t, t)));
    v128.store(target + at, f32x4.mul(v128.load(target + at), weight));
  }
}

function blendOf(before: v128, own: v128, blend: i32): v128 {
  if (blend == MULTIPLY) return f32x4.mul(before, own);
  if (blend == ADD) return f32x4.pmin(f32x4.add(before, own), f32x4.splat(1));
  if (blend == SUBTRACT) return f32x4.pmax(f32x4.sub(before, own), f32x4.splat(0));
  return blend == MIN ? f32x4.pmin(before, own) : f32x4.pmax(before, own);
}

export function blendWeights(target: usize, weights: usize, bytes: usize, blend: i32): void {
  for (let at: usize = 0; at < bytes; at += 16)
    v128.store(target + at, blendOf(v128.load(target + at), v128.load(weights + at), blend));
}

export function snapHeights(heights: usize, bytes: usize, maxHeight: f32, stepsPerMetre: f32): void {
  const metresPerStep = f32x4.splat(1 / stepsPerMetre);
  const lowest = -maxHeight;
  for (let at: usize = 0; at < bytes; at += 16) {
    const height = clamp(v128.load(heights + at), lowest, maxHeight);
    const steps = f32x4.nearest(f32x4.mul(height, f32x4.splat(stepsPerMetre)));
    // Adding zero turns -0 into 0.
    v128.store(heights + at, f32x4.add(f32x4.mul(steps, metresPerStep), f32x4.splat(0)));
  }
}

function arcTangent(t: v128): v128 {
  const square = f32x4.mul(t, t);
  let sum = f32x4.add(f32x4.mul(f32x4.splat(0.0208351), square), f32x4.splat(-0.085133));
  sum = f32x4.add(f32x4.mul(sum, square), f32x4.splat(0.180141));
  sum = f32x4.add(f32x4.mul(sum, square), f32x4.splat(-0.3302995));
  sum = f32x4.add(f32x4.mul(sum, square), f32x4.splat(0.999866));
  return f32x4.mul(sum, t);
}

export function measureSlopes(
  target: usize,
  here: usize,
  east: usize,
  north: usize,
  bytes: usize,
  length: f32,
): void {
  const run = f32x4.splat(length);
  for (let at: usize = 0; at < bytes; at += 16) {
    const height = v128.load(here + at);
    const riseX = f32x4.sub(v128.load(east + at), height);
    const riseZ = f32x4.sub(v128.load(north + at), height);
    const rise = f32x4.sqrt(sumOfSquares(riseX, riseZ));
    const angle = arcTangent(f32x4.div(f32x4.pmin(rise, run), f32x4.pmax(rise, run)));
    const steepAngle = f32x4.sub(f32x4.splat(Mathf.PI / 2), angle);
    v128.store(target + at, v128.bitselect(steepAngle, angle, f32x4.gt(rise, run)));
  }
}

function normalByte(part: v128, scale: v128): v128 {
  return i32x4.add(roundToInteger(f32x4.mul(part, scale)), i32x4.splat(128));
}

export function packNormals(
  target: usize,
  heights: usize,
  rowBytes: usize,
  bytes: usize,
  spacing: f32,
): void {
  const y = f32x4.splat(2 * spacing);
  for (let at: usize = 0; at < bytes - 2 * rowBytes; at += 16) {
    const centre = heights + at + rowBytes + 4;
    const x = f32x4.sub(v128.load(centre - 4), v128.load(centre + 4));
    const z = f32x4.sub(v128.load(centre - rowBytes), v128.load(centre + rowBytes));
    const scale = f32x4.div(f32x4.splat(127), f32x4.sqrt(f32x4.add(sumOfSquares(x, z), f32x4.mul(y, y))));
    const upper = v128.or(i32x4.shl(normalByte(y, scale), 8), i32x4.shl(normalByte(z, scale), 16));
    v128.store(target + at, v128.or(normalByte(x, scale), upper));
  }
}

function shareByte(share: v128): v128 {
  return roundToInteger(f32x4.mul(share, f32x4.splat(255)));
}

export function packWeight(target: usize, cover: usize, uncovered: usize, bytes: usize, channel: i32): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    const before = v128.load(uncovered + at);
    const after = f32x4.sub(before, f32x4.mul(before, f32x4.pmin(v128.load(cover + at), f32x4.splat(1))));
    v128.store(uncovered + at, after);
    const weight = i32x4.sub(shareByte(before), shareByte(after));
    v128.store(target + at, v128.or(v128.load(target + at), i32x4.shl(weight, channel * 8)));
  }
}
