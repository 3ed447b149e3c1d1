/** AssemblyScript. Kernels that work in doubles, two samples at a time. `doubles.ts` is their twin. Pointers are byte offsets. */

function loadPair(plane: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load64_zero(plane));
}

function storePair(plane: usize, values: v128): void {
  v128.store64_lane(plane, f32x4.demote_f64x2_zero(values), 0);
}

function clampPair(values: v128, least: v128, most: v128): v128 {
  return f64x2.pmin(f64x2.pmax(values, least), most);
}

export function measureDistances(
  target: usize,
  xs: usize,
  zs: usize,
  stride: i32,
  rows: i32,
  isScattered: bool,
  x: f64,
  z: f64,
): void {
  const fromX = f64x2.splat(x);
  const fromZ = f64x2.splat(z);
  for (let row = 0, at = target; row < rows; row++) {
    for (let column: usize = 0; column < usize(stride * 8); column += 16, at += 8) {
      const dx = f64x2.sub(v128.load(xs + column), fromX);
      const dz = f64x2.sub(isScattered ? v128.load(zs + column) : v128.load64_splat(zs + row * 8), fromZ);
      storePair(at, f64x2.sqrt(f64x2.add(f64x2.mul(dx, dx), f64x2.mul(dz, dz))));
    }
  }
}

export function cutTerraces(
  heights: usize,
  weights: usize,
  stride: i32,
  rows: i32,
  step: f64,
  tread: f64,
  offset: f64,
  maxHeight: f64,
): void {
  const zero = f64x2.splat(0);
  const one = f64x2.splat(1);
  const three = f64x2.splat(3);
  const offsets = f64x2.splat(offset);
  const stepHeights = f64x2.splat(step);
  const halfTreads = f64x2.splat(tread / 2);
  const riserWidths = f64x2.splat(1 - tread);
  const lowest = f64x2.splat(-maxHeight);
  const highest = f64x2.splat(maxHeight);
  for (let at: usize = 0; at < usize(stride * rows * 4); at += 8) {
    if (load<u64>(weights + at) == 0) continue;
    const height = loadPair(heights + at);
    const steps = f64x2.div(f64x2.sub(height, offsets), stepHeights);
    const whole = f64x2.floor(steps);
    const riser = clampPair(
      f64x2.div(f64x2.sub(f64x2.sub(steps, whole), halfTreads), riserWidths),
      zero,
      one,
    );
    const eased = f64x2.mul(f64x2.mul(riser, riser), f64x2.sub(three, f64x2.add(riser, riser)));
    const shaped = f64x2.add(offsets, f64x2.mul(stepHeights, f64x2.add(whole, eased)));
    const change = f64x2.sub(clampPair(shaped, lowest, highest), height);
    storePair(heights + at, f64x2.add(height, f64x2.mul(loadPair(weights + at), change)));
  }
}
