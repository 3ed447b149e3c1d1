/** AssemblyScript. A step of flowing water, four links or nodes at a time. `flow.ts` is its twin, and explains it. Strides are in bytes. */

const MAX_SQUEEZE = 1 << 26;
/** The planes of nodes. */
const VOLUMES: usize = 1;
const GAINS: usize = 2;
const OUTFLOWS: usize = 3;
const PRESSURES: usize = 4;
const FLOORS: usize = 5;
const ROOMS: usize = 6;
const NATURALS: usize = 7;
const KINDS: usize = 8;
/** The planes of links. */
const AMOUNTS: usize = 1;
const SILLS: usize = 2;
const LINK_ROOMS: usize = 3;
const FROMS: usize = 4;
const TOS: usize = 5;
const SHIFTS: usize = 6;
/** Of a grid: the strides of its nodes and of its links, and of a row. Its northward links start one `GRID` after its eastward ones. */
const GRID: usize = 1024;
const GRID_LINKS: usize = 2048;
const ROW: usize = 64;

/**
 * What one pass over links leaves for the next, in a block for each four. The processor overlaps the turns of a short loop better than
 * those of a long one.
 */
const TERMS = memory.data(8192, 64);
const BLOCK: usize = 64;
const PULLS: usize = 0;
const SQUARES: usize = 16;
const MOSTS: usize = 32;
const LEASTS: usize = 48;
/** The amounts before they are truncated take the place of the pulls. */
const WANTED = PULLS;

/** The engine would build each of these anew at every use, which costs more than to read it. `KEPT` is divided by `FINE`. */
const MAX_PULL = memory.data<f32>([0.203125, 0.203125, 0.203125, 0.203125], 16);
const MAX_PRESSED_PULL = memory.data<f32>([0.046875, 0.046875, 0.046875, 0.046875], 16);
const KEPT = memory.data<f32>(
  [0.003875732421875, 0.003875732421875, 0.003875732421875, 0.003875732421875],
  16,
);
const KEPT_PRESSED = memory.data<f32>(
  [0.00384521484375, 0.00384521484375, 0.00384521484375, 0.00384521484375],
  16,
);
const MAX_SHARE = memory.data<f32>([0.25, 0.25, 0.25, 0.25], 16);
const MAX_AMOUNT = memory.data<f32>([4194304, 4194304, 4194304, 4194304], 16);
const HALF = memory.data<f32>([0.5, 0.5, 0.5, 0.5], 16);
const FINE = memory.data<f32>([256, 256, 256, 256], 16);
const ROUNDER = memory.data<f32>([12582912, 12582912, 12582912, 12582912], 16);
const SIGN = memory.data<u32>([1 << 31, 1 << 31, 1 << 31, 1 << 31], 16);
/** One more than `FILM` and `SOAK`. */
const DAMP = memory.data<i32>([136, 136, 136, 136], 16);
const SHEET = memory.data<i32>([9830, 9830, 9830, 9830], 16);
const SOAK = memory.data<i32>([4, 4, 4, 4], 16);
const STILL = memory.data<i32>([2, 2, 2, 2], 16);

/** For values up to 2²² either way. Adding 1.5 × 2²³ puts a whole number into the lowest bits. */
function truncate(values: v128): v128 {
  const rounder = v128.load(ROUNDER);
  return i32x4.sub(f32x4.add(f32x4.trunc(values), rounder), rounder);
}

function ints(value: i32): v128 {
  return i32x4.splat(value);
}

function floats(value: f32): v128 {
  return f32x4.splat(value);
}

function clampInts(values: v128, least: i32, most: i32): v128 {
  return i32x4.min_s(i32x4.max_s(values, ints(least)), ints(most));
}

function sumOf(values: v128): i32 {
  const pairs = i32x4.add(values, i32x4.shuffle(values, values, 2, 3, 0, 1));
  return i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1);
}

function addTo(at: usize, values: v128): void {
  v128.store(at, i32x4.add(v128.load(at), values));
}

/** `plane` holds the words, and `indices` says which four. */
function gather(plane: usize, indices: usize): v128 {
  let values = v128.load32_zero(plane + 4 * load<u32>(indices));
  values = v128.load32_lane(plane + 4 * load<u32>(indices, 4), values, 1);
  values = v128.load32_lane(plane + 4 * load<u32>(indices, 8), values, 2);
  return v128.load32_lane(plane + 4 * load<u32>(indices, 12), values, 3);
}

/** How far four heads lie above their sills. */
function depthOver(sill: v128, head: v128): v128 {
  return f32x4.convert_i32x4_s(i32x4.sub(i32x4.max_s(head, sill), sill));
}

/** The share of the water above their sills that four links may pass. */
function shareOf(pullPerUnit: v128, high: v128): v128 {
  return f32x4.pmin(f32x4.sqrt(f32x4.mul(pullPerUnit, high)), v128.load(MAX_SHARE));
}

/** `most` and `mostBack` are what each end may give. */
function writeTerms(terms: usize, pull: v128, depth: v128, most: v128, mostBack: v128): void {
  const limit = v128.load(MAX_AMOUNT);
  v128.store(terms, pull, PULLS);
  v128.store(terms, f32x4.mul(depth, depth), SQUARES);
  v128.store(terms, f32x4.pmin(most, limit), MOSTS);
  v128.store(terms, v128.xor(f32x4.pmin(mostBack, limit), v128.load(SIGN)), LEASTS);
}

/** Writes the terms of four links under the sky. */
function weighOpen(terms: usize, sill: v128, headA: v128, headB: v128, pullPerUnit: v128): void {
  const first = depthOver(sill, headA);
  const second = depthOver(sill, headB);
  const depth = f32x4.pmax(first, second);
  const share = shareOf(pullPerUnit, depth);
  const strength = f32x4.pmin(f32x4.mul(pullPerUnit, depth), v128.load(MAX_PULL));
  const pull = f32x4.mul(strength, f32x4.sub(first, second));
  writeTerms(terms, pull, depth, f32x4.mul(share, first), f32x4.mul(share, second));
}

/** A dry link gives 0 / 0. In this order, the operands turn that into a bound, which is then 0. */
function clampToTerms(terms: usize, values: v128): v128 {
  return f32x4.pmin(f32x4.pmax(v128.load(terms, LEASTS), values), v128.load(terms, MOSTS));
}

/** Writes the momenta of four links and what they pass, from their terms. Returns the momenta. */
function accelerate(terms: usize, link: usize, kept: v128, drag: v128): v128 {
  const pull = v128.load(terms, PULLS);
  const square = v128.load(terms, SQUARES);
  const free = f32x4.add(f32x4.mul(v128.load(link), kept), pull);
  const slowing = f32x4.div(square, f32x4.add(square, f32x4.mul(drag, v128.andnot(free, v128.load(SIGN)))));
  const momenta = f32x4.trunc(f32x4.mul(clampToTerms(terms, f32x4.mul(free, slowing)), v128.load(FINE)));
  const wanted = f32x4.mul(f32x4.add(free, f32x4.mul(v128.load(HALF), pull)), slowing);
  v128.store(terms, clampToTerms(terms, wanted), WANTED);
  v128.store(link, momenta);
  return momenta;
}

/** The same for all links of a plane under the sky. Returns the bits of their momenta, all in one. */
function accelerateOpen(links: usize, stride: usize, drag: f32): v128 {
  const drags = floats(drag);
  let moving = ints(0);
  for (let link = links, terms = TERMS; link < links + stride; link += 16, terms += BLOCK)
    moving = v128.or(moving, accelerate(terms, link, v128.load(KEPT), drags));
  return moving;
}

/** Takes the bits of momenta and amounts, all in one. A momentum may be -0, and an amount is never only a sign. */
function isAnyMoving(bits: v128): bool {
  return v128.any_true(i32x4.shl(bits, 1));
}

/** The amounts of the links from the west into four nodes, from those of the eastward links of the last four and of their own. */
function westOf(last: v128, east: v128): v128 {
  return i32x4.shuffle(last, east, 3, 4, 5, 6);
}

/** The last links of a row and of the grid are dead, so what is read and added beyond those has no effect. */
export function pushGrid(links: usize, nodes: usize, pull: f32, drag: f32, hasNature: bool): bool {
  const pulls = floats(pull);
  for (let at: usize = 0, terms = TERMS; at < GRID; at += 16, terms += BLOCK) {
    const head = v128.load(nodes + at);
    weighOpen(terms, v128.load(links + at, SILLS * GRID_LINKS), head, v128.load(nodes + at, 4), pulls);
    weighOpen(
      terms + 4 * GRID,
      v128.load(links + at, SILLS * GRID_LINKS + GRID),
      head,
      v128.load(nodes + at, ROW),
      pulls,
    );
  }
  let moving = accelerateOpen(links, GRID_LINKS, drag);
  let last = ints(0);
  for (let at: usize = 0, terms = TERMS; at < GRID; at += 16, terms += BLOCK) {
    const node = nodes + at;
    const east = truncate(v128.load(terms, WANTED));
    const north = truncate(v128.load(terms, WANTED + 4 * GRID));
    const west = westOf(last, east);
    last = east;
    addTo(node + GAINS * GRID, i32x4.sub(west, i32x4.add(east, north)));
    addTo(node + GAINS * GRID + ROW, north);
    moving = v128.or(moving, v128.or(east, north));
    if (!hasNature) continue;
    v128.store(links + at, east, AMOUNTS * GRID_LINKS);
    v128.store(links + at, north, AMOUNTS * GRID_LINKS + GRID);
    const onward = i32x4.max_s(north, ints(0));
    addTo(
      node + OUTFLOWS * GRID,
      i32x4.sub(i32x4.add(i32x4.max_s(east, ints(0)), onward), i32x4.min_s(west, ints(0))),
    );
    addTo(node + OUTFLOWS * GRID + ROW, i32x4.sub(onward, north));
  }
  return isAnyMoving(moving);
}

/** Four words of a grid's plane, along a row or else along a column. */
function readAlong(at: usize, isRow: bool): v128 {
  if (isRow) return v128.load(at);
  const two = v128.load32_lane(at + ROW, v128.load32_zero(at), 1);
  return v128.load32_lane(at + 3 * ROW, v128.load32_lane(at + 2 * ROW, two, 2), 3);
}

function addAlong(at: usize, isRow: bool, values: v128): void {
  const sums = i32x4.add(readAlong(at, isRow), values);
  if (isRow) {
    v128.store(at, sums);
    return;
  }
  v128.store32_lane(at, sums, 0);
  v128.store32_lane(at + ROW, sums, 1);
  v128.store32_lane(at + 2 * ROW, sums, 2);
  v128.store32_lane(at + 3 * ROW, sums, 3);
}

/** The 16 links from the last row of one grid to the first of the next, or else from its last column. */
export function pushBorder(
  links: usize,
  from: usize,
  to: usize,
  isRow: bool,
  pull: f32,
  drag: f32,
  hasNature: bool,
): bool {
  const pulls = floats(pull);
  const last = from + (isRow ? GRID - ROW : ROW - 4);
  const step: usize = isRow ? 1 : 16;
  for (let at: usize = 0; at < ROW; at += 16) {
    const sill = v128.load(links + at, SILLS * ROW);
    weighOpen(
      TERMS + 4 * at,
      sill,
      readAlong(last + step * at, isRow),
      readAlong(to + step * at, isRow),
      pulls,
    );
  }
  let moving = accelerateOpen(links, ROW, drag);
  for (let at: usize = 0; at < ROW; at += 16) {
    const a = last + step * at;
    const b = to + step * at;
    const amounts = truncate(v128.load(TERMS + 4 * at, WANTED));
    addAlong(a + GAINS * GRID, isRow, i32x4.neg(amounts));
    addAlong(b + GAINS * GRID, isRow, amounts);
    moving = v128.or(moving, amounts);
    if (!hasNature) continue;
    v128.store(links + at, amounts, AMOUNTS * ROW);
    const onward = i32x4.max_s(amounts, ints(0));
    addAlong(a + OUTFLOWS * GRID, isRow, onward);
    addAlong(b + OUTFLOWS * GRID, isRow, i32x4.sub(onward, amounts));
  }
  return isAnyMoving(moving);
}

/** Each lane has its own shift. */
function shiftEach(values: v128, shifts: usize): v128 {
  if (i32x4.all_true(i32x4.le_s(v128.load(shifts), ints(2)))) return i32x4.shr_s(values, 2);
  let shifted = i32x4.replace_lane(values, 0, i32x4.extract_lane(values, 0) >> load<i32>(shifts));
  shifted = i32x4.replace_lane(shifted, 1, i32x4.extract_lane(values, 1) >> load<i32>(shifts, 4));
  shifted = i32x4.replace_lane(shifted, 2, i32x4.extract_lane(values, 2) >> load<i32>(shifts, 8));
  return i32x4.replace_lane(shifted, 3, i32x4.extract_lane(values, 3) >> load<i32>(shifts, 12));
}

/** The most that four nodes may give to a link each. */
function spareOf(volumes: usize, indices: usize, shifts: usize): v128 {
  return f32x4.convert_i32x4_s(shiftEach(gather(volumes, indices), shifts));
}

export function pushList(
  links: usize,
  stride: usize,
  from: usize,
  fromStride: usize,
  to: usize,
  toStride: usize,
  pull: f32,
  drag: f32,
  hasNature: bool,
): bool {
  const pulls = floats(pull);
  const drags = floats(drag);
  let moving = ints(0);
  for (let link = links; link < links + stride; link += 16) {
    const froms = link + FROMS * stride;
    const tos = link + TOS * stride;
    const spareA = spareOf(from + VOLUMES * fromStride, froms, link + SHIFTS * stride);
    const spareB = spareOf(to + VOLUMES * toStride, tos, link + SHIFTS * stride);
    const sill = v128.load(link + SILLS * stride);
    const room = f32x4.convert_i32x4_s(v128.load(link + LINK_ROOMS * stride));
    const first = depthOver(sill, gather(from, froms));
    const second = depthOver(sill, gather(to, tos));
    const high = f32x4.pmax(first, second);
    const isPressed = f32x4.gt(high, room);
    const depth = f32x4.pmin(high, room);
    const share = shareOf(pulls, high);
    const strongest = v128.bitselect(v128.load(MAX_PRESSED_PULL), v128.load(MAX_PULL), isPressed);
    writeTerms(
      TERMS,
      f32x4.mul(f32x4.pmin(f32x4.mul(pulls, depth), strongest), f32x4.sub(first, second)),
      depth,
      f32x4.pmin(f32x4.mul(share, f32x4.pmin(first, room)), spareA),
      f32x4.pmin(f32x4.mul(share, f32x4.pmin(second, room)), spareB),
    );
    const kept = v128.bitselect(v128.load(KEPT_PRESSED), v128.load(KEPT), isPressed);
    const momenta = accelerate(TERMS, link, kept, drags);
    const amounts = truncate(v128.load(TERMS, WANTED));
    v128.store(link + AMOUNTS * stride, amounts);
    moving = v128.or(moving, v128.or(amounts, momenta));
  }
  if (!isAnyMoving(moving)) return false;
  for (let link = links; link < links + stride; link += 4) {
    const amount = load<i32>(link + AMOUNTS * stride);
    const a = from + GAINS * fromStride + 4 * load<u32>(link + FROMS * stride);
    const b = to + GAINS * toStride + 4 * load<u32>(link + TOS * stride);
    store<i32>(a, load<i32>(a) - amount);
    store<i32>(b, load<i32>(b) + amount);
    if (!hasNature) continue;
    const outflow = select<usize>(a + fromStride, b + toStride, amount > 0);
    store<i32>(outflow, load<i32>(outflow) + abs(amount));
  }
  return true;
}

/** What stays of four volumes on the ground as it was generated. */
function soak(node: usize, stride: usize, before: v128, gained: v128, rims: v128, running: v128): v128 {
  const natural = v128.load(node + NATURALS * stride);
  const kind = v128.load(node + KINDS * stride);
  const own = i32x4.sub(gained, natural);
  const outflow = f32x4.convert_i32x4_s(v128.load(node + OUTFLOWS * stride));
  v128.store(node + OUTFLOWS * stride, ints(0));
  const runs = f32x4.gt(outflow, f32x4.mul(running, f32x4.convert_i32x4_s(own)));
  const soaks = v128.or(i32x4.gt_s(v128.load(DAMP), own), v128.and(i32x4.gt_s(v128.load(SHEET), own), runs));
  const lost = i32x4.add(v128.and(soaks, v128.load(SOAK)), v128.and(i32x4.shr_s(own, 2), rims));
  const soaked = v128.bitselect(
    gained,
    i32x4.max_s(i32x4.sub(gained, lost), natural),
    i32x4.eq(kind, ints(0)),
  );
  return v128.bitselect(before, soaked, i32x4.eq(kind, v128.load(STILL)));
}

/** Writes the pressures and heads of four nodes, and returns the bits in which the pressures have changed. */
function press(node: usize, stride: usize, volume: v128): v128 {
  const earlier = v128.load(node + PRESSURES * stride);
  const excess = i32x4.sub(volume, v128.load(node + ROOMS * stride));
  let head = i32x4.add(v128.load(node + FLOORS * stride), volume);
  let pressure = earlier;
  if (v128.any_true(v128.or(earlier, i32x4.gt_s(excess, ints(0))))) {
    const squeeze = clampInts(excess, -MAX_SQUEEZE, MAX_SQUEEZE);
    const push = i32x4.add(squeeze, i32x4.shl(squeeze, 1));
    const vented = v128.and(i32x4.shr_s(earlier, 3), i32x4.lt_s(squeeze, ints(-6554)));
    const change = i32x4.sub(i32x4.shr_s(i32x4.add(push, ints(64)), 7), vented);
    pressure = clampInts(i32x4.add(earlier, change), 0, 2000 * 65536);
    v128.store(node + PRESSURES * stride, pressure);
    head = i32x4.add(head, i32x4.max_s(i32x4.add(pressure, push), ints(0)));
  }
  v128.store(node, head);
  return v128.xor(pressure, earlier);
}

/** Writes its three sums at the start of the memory. */
export function settle(
  nodes: usize,
  stride: usize,
  rim: i32,
  running: f32,
  hasNature: bool,
  hasRoof: bool,
): void {
  const rims = ints(rim);
  const runnings = floats(running);
  let drift = ints(0);
  let motion = ints(0);
  let changed = ints(0);
  for (let node = nodes; node < nodes + stride; node += 16) {
    const before = v128.load(node + VOLUMES * stride);
    let volume = i32x4.add(before, v128.load(node + GAINS * stride));
    if (hasNature) volume = soak(node, stride, before, volume, rims, runnings);
    v128.store(node + VOLUMES * stride, volume);
    v128.store(node + GAINS * stride, ints(0));
    const change = i32x4.sub(volume, before);
    if (hasRoof) changed = v128.or(changed, press(node, stride, volume));
    else v128.store(node, i32x4.add(v128.load(node + FLOORS * stride), volume));
    drift = i32x4.add(drift, change);
    motion = i32x4.add(motion, i32x4.abs(change));
  }
  store<i32>(0, sumOf(drift));
  store<i32>(4, sumOf(motion));
  store<i32>(8, i32(v128.any_true(v128.or(changed, motion))));
}
