/** AssemblyScript. `facings.ts` is its twin, and says what it does. Pointers are byte offsets. */

function tagOf(vertex: i32): i32 {
  return ((vertex * 0x2c1b3c6d) ^ 0x5bd1e995) * (2 * vertex + 1);
}

function rotate(parts: v128): v128 {
  return f32x4.shuffle(parts, parts, 1, 2, 0, 3);
}

function faceOf(points: usize, a: i32, b: i32, c: i32): v128 {
  const corner = v128.load(points + 12 * a);
  const u = f32x4.sub(v128.load(points + 12 * c), corner);
  const v = f32x4.sub(v128.load(points + 12 * b), corner);
  return rotate(f32x4.sub(f32x4.mul(u, rotate(v)), f32x4.mul(rotate(u), v)));
}

function addTo(facing: usize, before: v128, after: v128): void {
  v128.store(facing, f32x4.add(v128.load(facing), before));
  v128.store(facing, f32x4.add(v128.load(facing, 16), after), 16);
}

function addTag(sum: usize, tag: i32): void {
  store<i32>(sum, load<i32>(sum) + tag);
}

export function sumFaces(
  before: usize,
  after: usize,
  indices: usize,
  end: usize,
  facings: usize,
  tags: usize,
): void {
  for (let at = indices; at < end; at += 12) {
    const a = load<i32>(at);
    const b = load<i32>(at, 4);
    const c = load<i32>(at, 8);
    const was = faceOf(before, a, b, c);
    const now = faceOf(after, a, b, c);
    addTo(facings + 32 * a, was, now);
    addTo(facings + 32 * b, was, now);
    addTo(facings + 32 * c, was, now);
    const tagA = tagOf(a);
    const tagB = tagOf(b);
    const tagC = tagOf(c);
    addTag(tags + 4 * a, tagB - tagC);
    addTag(tags + 4 * b, tagC - tagA);
    addTag(tags + 4 * c, tagA - tagB);
  }
}

function pairAt(at: usize, stride: usize): v128 {
  return f64x2.promote_low_f32x4(v128.load32_lane(at + stride, v128.load32_zero(at), 1));
}

function dotOf(ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128): v128 {
  return f64x2.add(f64x2.add(f64x2.mul(ax, bx), f64x2.mul(ay, by)), f64x2.mul(az, bz));
}

function crossPart(ay: v128, az: v128, by: v128, bz: v128): v128 {
  return f64x2.sub(f64x2.mul(ay, bz), f64x2.mul(az, by));
}

function storeParts(at: usize, parts: v128): void {
  const floats = f32x4.demote_f64x2_zero(parts);
  v128.store32_lane(at, floats, 0);
  v128.store32_lane(at + 12, floats, 1);
}

/** Two at a time, so it may overwrite one normal past the end. */
export function turnNormals(normals: usize, end: usize, facings: usize): void {
  for (let at = normals, from = facings; at < end; at += 24, from += 64) {
    const ax = pairAt(from, 32);
    const ay = pairAt(from + 4, 32);
    const az = pairAt(from + 8, 32);
    const bx = pairAt(from + 16, 32);
    const by = pairAt(from + 20, 32);
    const bz = pairAt(from + 24, 32);
    const square = dotOf(bx, by, bz, bx, by, bz);
    const lengths = f64x2.sqrt(f64x2.mul(dotOf(ax, ay, az, ax, ay, az), square));
    const w = f64x2.add(lengths, dotOf(ax, ay, az, bx, by, bz));
    const kx = crossPart(ay, az, by, bz);
    const ky = crossPart(az, ax, bz, bx);
    const kz = crossPart(ax, ay, bx, by);
    const x = pairAt(at, 12);
    const y = pairAt(at + 4, 12);
    const z = pairAt(at + 8, 12);
    const sx = crossPart(ky, kz, y, z);
    const sy = crossPart(kz, kx, z, x);
    const sz = crossPart(kx, ky, x, y);
    const scale = f64x2.div(f64x2.splat(1), f64x2.mul(lengths, w));
    let toX = f64x2.add(x, f64x2.mul(f64x2.add(f64x2.mul(w, sx), crossPart(ky, kz, sy, sz)), scale));
    let toY = f64x2.add(y, f64x2.mul(f64x2.add(f64x2.mul(w, sy), crossPart(kz, kx, sz, sx)), scale));
    let toZ = f64x2.add(z, f64x2.mul(f64x2.add(f64x2.mul(w, sz), crossPart(kx, ky, sx, sy)), scale));
    const isTurn = f64x2.gt(w, f64x2.mul(f64x2.splat(1e-9), lengths));
    if (!i64x2.all_true(isTurn)) {
      const hasArea = v128.and(f64x2.gt(square, f64x2.splat(0)), f64x2.lt(square, f64x2.splat(Infinity)));
      const length = f64x2.sqrt(square);
      toX = v128.bitselect(toX, v128.bitselect(f64x2.div(bx, length), x, hasArea), isTurn);
      toY = v128.bitselect(toY, v128.bitselect(f64x2.div(by, length), y, hasArea), isTurn);
      toZ = v128.bitselect(toZ, v128.bitselect(f64x2.div(bz, length), z, hasArea), isTurn);
    }
    storeParts(at, toX);
    storeParts(at + 4, toY);
    storeParts(at + 8, toZ);
  }
}
