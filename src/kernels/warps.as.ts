/** AssemblyScript. `warps.ts` is its twin, and has the layout in numbers. Here, planes and places are byte offsets. */

const PLANE: usize = 512 * 8;
const WEIGHTS: usize = 3 * PLANE;
const SINES: usize = 4 * PLANE;
const COSINES: usize = 5 * PLANE;
const OFFSETS: usize = 6 * PLANE;
const VECTORS: usize = 8 * PLANE;
const SERIES: usize = 9 * PLANE;
const PACKED: usize = 10 * PLANE;

function clampTo(values: v128, least: v128, most: v128): v128 {
  return f64x2.pmin(f64x2.pmax(values, least), most);
}

function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}

function term(index: usize): v128 {
  return v128.load64_splat(SERIES + 8 * index);
}

function sumSeries(first: usize, square: v128): v128 {
  let sum = addProduct(term(first + 10), term(first + 12), square);
  sum = addProduct(term(first + 8), sum, square);
  sum = addProduct(term(first + 6), sum, square);
  sum = addProduct(term(first + 4), sum, square);
  sum = addProduct(term(first + 2), sum, square);
  return addProduct(term(first), sum, square);
}

function takeSines(at: usize, angle: v128): void {
  const halfTurns = f64x2.floor(addProduct(term(16), angle, term(15)));
  const rest = f64x2.sub(angle, f64x2.mul(halfTurns, term(14)));
  const sign = i64x2.shl(f64x2.add(halfTurns, term(17)), 63);
  const square = f64x2.mul(rest, rest);
  v128.store(at, v128.xor(f64x2.mul(rest, sumSeries(1, square)), sign), SINES);
  v128.store(at, v128.xor(sumSeries(0, square), sign), COSINES);
}

export function twist(
  count: i32,
  h: i32,
  centerH: f64,
  centerU: f64,
  centerW: f64,
  from: f64,
  to: f64,
  still: f64,
  rate: f64,
): void {
  const H = h * PLANE;
  const U = ((h + 1) % 3) * PLANE;
  const W = ((h + 2) % 3) * PLANE;
  for (let at: usize = 0; at < usize(8 * count); at += 16) {
    const height = clampTo(
      f64x2.sub(v128.load(H + at), f64x2.splat(centerH)),
      f64x2.splat(from),
      f64x2.splat(to),
    );
    const weighted = f64x2.mul(v128.load(at, WEIGHTS), f64x2.splat(rate));
    takeSines(at, f64x2.mul(weighted, f64x2.sub(height, f64x2.splat(still))));
  }
  for (let at: usize = 0; at < usize(8 * count); at += 16) {
    const u = f64x2.sub(v128.load(U + at), f64x2.splat(centerU));
    const w = f64x2.sub(v128.load(W + at), f64x2.splat(centerW));
    const sine = v128.load(at, SINES);
    const cosine = v128.load(at, COSINES);
    v128.store(U + at, f64x2.sub(addProduct(f64x2.splat(centerU), u, cosine), f64x2.mul(w, sine)));
    v128.store(W + at, addProduct(addProduct(f64x2.splat(centerW), u, sine), w, cosine));
  }
}

export function arc(
  count: i32,
  h: i32,
  centerH: f64,
  centerU: f64,
  centerW: f64,
  from: f64,
  to: f64,
  still: f64,
  rate: f64,
  towardU: f64,
  towardW: f64,
): void {
  const H = h * PLANE;
  const U = ((h + 1) % 3) * PLANE;
  const W = ((h + 2) % 3) * PLANE;
  const radius = f64x2.splat(1 / rate);
  for (let at: usize = 0; at < usize(8 * count); at += 16) {
    const height = clampTo(
      f64x2.sub(v128.load(H + at), f64x2.splat(centerH)),
      f64x2.splat(from),
      f64x2.splat(to),
    );
    takeSines(at, f64x2.mul(f64x2.splat(rate), f64x2.sub(height, f64x2.splat(still))));
  }
  for (let at: usize = 0; at < usize(8 * count); at += 16) {
    const height = f64x2.sub(v128.load(H + at), f64x2.splat(centerH));
    const beyond = f64x2.sub(height, clampTo(height, f64x2.splat(from), f64x2.splat(to)));
    const u = f64x2.mul(f64x2.sub(v128.load(U + at), f64x2.splat(centerU)), f64x2.splat(towardU));
    const w = f64x2.mul(f64x2.sub(v128.load(W + at), f64x2.splat(centerW)), f64x2.splat(towardW));
    const arm = f64x2.sub(f64x2.sub(radius, u), w);
    const sine = v128.load(at, SINES);
    const cosine = v128.load(at, COSINES);
    const shift = addProduct(f64x2.mul(arm, f64x2.sub(term(0), cosine)), beyond, sine);
    v128.store(H + at, addProduct(addProduct(f64x2.splat(centerH + still), arm, sine), beyond, cosine));
    v128.store(U + at, addProduct(v128.load(U + at), shift, f64x2.splat(towardU)));
    v128.store(W + at, addProduct(v128.load(W + at), shift, f64x2.splat(towardW)));
  }
}

export function spread(
  count: i32,
  h: i32,
  centerX: f64,
  centerY: f64,
  centerZ: f64,
  kept: f64,
  added: f64,
  wave: f64,
  rate: f64,
  phase: f64,
): void {
  const alongX = f64x2.splat(h === 0 ? 0 : 1);
  const alongY = f64x2.splat(h === 1 ? 0 : 1);
  const alongZ = f64x2.splat(h === 2 ? 0 : 1);
  for (let at: usize = 0; at < usize(8 * count); at += 16) {
    let reach = f64x2.splat(added);
    if (wave !== 0) {
      takeSines(at, f64x2.sub(f64x2.mul(f64x2.splat(rate), v128.load(h * PLANE + at)), f64x2.splat(phase)));
      reach = addProduct(reach, f64x2.splat(wave), v128.load(at, COSINES));
    }
    const x = f64x2.mul(f64x2.sub(v128.load(at), f64x2.splat(centerX)), alongX);
    const y = f64x2.mul(f64x2.sub(v128.load(at, PLANE), f64x2.splat(centerY)), alongY);
    const z = f64x2.mul(f64x2.sub(v128.load(at, 2 * PLANE), f64x2.splat(centerZ)), alongZ);
    const length = f64x2.sqrt(addProduct(addProduct(f64x2.mul(x, x), y, y), z, z));
    const factor = f64x2.pmax(f64x2.add(f64x2.splat(kept), f64x2.div(reach, length)), f64x2.splat(0));
    const growth = v128.and(f64x2.sub(factor, term(0)), f64x2.ge(length, term(18)));
    v128.store(at, addProduct(v128.load(at), x, growth));
    v128.store(at, addProduct(v128.load(at, PLANE), y, growth), PLANE);
    v128.store(at, addProduct(v128.load(at, 2 * PLANE), z, growth), 2 * PLANE);
  }
}

function vectorOf(corner: i32): v128 {
  return v128.load((((corner ^ (corner >>> 15)) * 0x2c1b3c6d) >>> 24) << 4, VECTORS);
}

function mix(from: v128, to: v128, share: v128): v128 {
  return f32x4.add(from, f32x4.mul(f32x4.sub(to, from), share));
}

function rowOf(corner: i32, share: v128): v128 {
  return mix(vectorOf(corner), vectorOf(corner + 0x8da6b343), share);
}

function faceOf(corner: i32, u: v128, v: v128): v128 {
  return mix(rowOf(corner, u), rowOf(corner + 0xd8163841, u), v);
}

/** Stores two faded shares of a cell, and gives the cells' numbers in the low halves of the lanes. */
function enterCells(to: usize, places: v128): v128 {
  const cells = f64x2.floor(places);
  const t = f64x2.sub(places, cells);
  const inner = addProduct(term(21), t, f64x2.sub(f64x2.mul(t, term(19)), term(20)));
  v128.store64_lane(to, f32x4.demote_f64x2_zero(f64x2.mul(f64x2.mul(f64x2.mul(t, t), t), inner)), 0);
  return f64x2.add(cells, term(17));
}

export function addOctave(
  count: i32,
  key: i32,
  frequency: f64,
  amplitude: f32,
  shift: f64,
  isFirst: bool,
): void {
  const scale = f64x2.splat(frequency);
  const twoThirds = f64x2.splat((2 * frequency) / 3);
  // The planes of sines hold the shares along x, y and z and the hashes, at four bytes each.
  const part = PLANE / 2;
  for (let at: usize = 0; at < usize(8 * count); at += 16) {
    const x = v128.load(at);
    const y = v128.load(at, PLANE);
    const z = v128.load(at, 2 * PLANE);
    const mean = addProduct(f64x2.splat(shift), twoThirds, f64x2.add(f64x2.add(x, y), z));
    const to = SINES + at / 2;
    const a = i32x4.mul(enterCells(to, f64x2.sub(mean, f64x2.mul(scale, x))), i32x4.splat(0x8da6b343));
    const b = i32x4.mul(enterCells(to + part, f64x2.sub(mean, f64x2.mul(scale, y))), i32x4.splat(0xd8163841));
    const c = i32x4.mul(
      enterCells(to + 2 * part, f64x2.sub(mean, f64x2.mul(scale, z))),
      i32x4.splat(0xcb1ab31f),
    );
    const hashes = i32x4.add(i32x4.add(a, b), c);
    v128.store64_lane(to + 3 * part, i32x4.shuffle(hashes, hashes, 0, 2, 0, 2), 0);
  }
  for (let at: usize = 0; at < usize(4 * count); at += 4) {
    const u = v128.load32_splat(at, SINES);
    const v = v128.load32_splat(at, SINES + part);
    const corner = key + load<i32>(at, SINES + 3 * part);
    const value = mix(
      faceOf(corner, u, v),
      faceOf(corner + 0xcb1ab31f, u, v),
      v128.load32_splat(at, SINES + 2 * part),
    );
    const offset = f32x4.mul(value, f32x4.splat(amplitude));
    v128.store(4 * at, isFirst ? offset : f32x4.add(v128.load(4 * at, OFFSETS), offset), OFFSETS);
  }
}

export function addOffsets(count: i32, to: i32, from: i32, factor: f64): void {
  for (let at: usize = 0; at < usize(8 * count); at += 16) {
    const source = OFFSETS + 2 * at + 4 * from;
    const pair = f64x2.promote_low_f32x4(v128.load32_lane(source + 16, v128.load32_zero(source), 1));
    v128.store(to * PLANE + at, addProduct(v128.load(to * PLANE + at), f64x2.splat(factor), pair));
  }
}

export function unpack(count: i32): void {
  for (let at: usize = 0, from = PACKED; at < usize(8 * count); at += 16, from += 24) {
    const a = v128.load(from);
    const b = v128.load(from, 12);
    v128.store(at, f64x2.promote_low_f32x4(f32x4.shuffle(a, b, 0, 4, 1, 5)));
    v128.store(at, f64x2.promote_low_f32x4(f32x4.shuffle(a, b, 1, 5, 1, 5)), PLANE);
    v128.store(at, f64x2.promote_low_f32x4(f32x4.shuffle(a, b, 2, 6, 3, 7)), 2 * PLANE);
  }
}

export function pack(count: i32): void {
  for (let at: usize = 0, to = PACKED; at < usize(8 * count); at += 16, to += 24) {
    const x = f32x4.demote_f64x2_zero(v128.load(at));
    const y = f32x4.demote_f64x2_zero(v128.load(at, PLANE));
    const z = f32x4.demote_f64x2_zero(v128.load(at, 2 * PLANE));
    const xy = f32x4.shuffle(x, y, 0, 4, 1, 5);
    v128.store(to, f32x4.shuffle(xy, z, 0, 1, 4, 2));
    v128.store64_lane(to + 16, f32x4.shuffle(xy, z, 3, 5, 3, 5), 0);
  }
}

export function largestWord(count: i32, mask: i32): i32 {
  const end = PACKED + usize(4 * count);
  v128.store(end, i32x4.splat(0));
  let most = i32x4.splat(0);
  for (let at = PACKED; at < end; at += 16)
    most = i32x4.max_u(most, v128.and(v128.load(at), i32x4.splat(mask)));
  most = i32x4.max_u(most, i32x4.shuffle(most, most, 2, 3, 0, 1));
  return i32x4.extract_lane(i32x4.max_u(most, i32x4.shuffle(most, most, 1, 0, 3, 2)), 0);
}
