/** AssemblyScript. Where samples fall among an octave's noise cells. */

export const STEP_X: i32 = 0x9e3779b1;
export const STEP_Z: i32 = 0x85ebca77;
export const AXIS_BYTES = 256 * 4;

/** Writes the hash of each sample's cell along one axis, and `AXIS_BYTES` after it the fraction of that cell. */
export function locate(
  into: usize,
  axis: usize,
  rowBytes: usize,
  frequency: f64,
  shift: f64,
  step: i32,
  seed: i32,
): void {
  const frequencies = f64x2.splat(frequency);
  const shifts = f64x2.splat(shift);
  // Adding 1.5 * 2^52 leaves a whole number in a double's low bits.
  const bias = f64x2.splat(6755399441055744.0);
  for (let at: usize = 0; at < rowBytes; at += 16) {
    const low = f64x2.add(f64x2.mul(v128.load(axis + at * 2), frequencies), shifts);
    const high = f64x2.add(f64x2.mul(v128.load(axis + at * 2, 16), frequencies), shifts);
    const lowCells = f64x2.floor(low);
    const highCells = f64x2.floor(high);
    const cells = i32x4.shuffle(f64x2.add(lowCells, bias), f64x2.add(highCells, bias), 0, 2, 4, 6);
    const lowFractions = f32x4.demote_f64x2_zero(f64x2.sub(low, lowCells));
    const highFractions = f32x4.demote_f64x2_zero(f64x2.sub(high, highCells));
    v128.store(into + at, i32x4.add(i32x4.mul(cells, i32x4.splat(step)), i32x4.splat(seed)));
    v128.store(into + at, i32x4.shuffle(lowFractions, highFractions, 0, 1, 4, 5), AXIS_BYTES);
  }
}
