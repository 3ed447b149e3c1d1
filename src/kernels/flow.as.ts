/** AssemblyScript. A step of flowing water, four links or nodes at a time. `flow.ts` is its twin, and explains it. Strides are in bytes. */

const FILM = 131;
const SOAK = 4;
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
/** Of a grid: the strides of its nodes and of its links, and where its eastward and northward links start. */
const GRID: usize = 1024;
const GRID_LINKS: usize = 2176;
const EAST: usize = 64;
const NORTH: usize = 1152;

/** The engine would build each of these anew at every use, which costs more than to read it. `KEPT` is divided by `FINE`. */
const MAX_PULL = memory.data<f32>([0.203125, 0.203125, 0.203125, 0.203125], 16);
const KEPT = memory.data<f32>(
  [0.003875732421875, 0.003875732421875, 0.003875732421875, 0.003875732421875],
  16,
);
const ONE = memory.data<f32>([1, 1, 1, 1], 16);
const MAX_AMOUNT = memory.data<f32>([4194304, 4194304, 4194304, 4194304], 16);
const HALF = memory.data<f32>([0.5, 0.5, 0.5, 0.5], 16);
const FINE = memory.data<f32>([256, 256, 256, 256], 16);
const ROUNDER = memory.data<f32>([12582912, 12582912, 12582912, 12582912], 16);
const FILMS = memory.data<i32>([FILM, FILM, FILM, FILM], 16);

/** For values up to 2²² either way. Adding 1.5 × 2²³ puts a whole number into the lowest bits. */
function truncate(values: v128): v128 {
  return i32x4.sub(f32x4.add(f32x4.trunc(values), v128.load(ROUNDER)), v128.load(ROUNDER));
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

/** Writes the momenta and amounts of four links, and returns their bits. `spareA` and `spareB` are what each end may give. */
function pushFour(
  link: usize,
  stride: usize,
  isGrid: bool,
  headA: v128,
  headB: v128,
  spareA: v128,
  spareB: v128,
  pullPerUnit: v128,
  drag: v128,
): v128 {
  const sill = v128.load(link + SILLS * stride);
  const first = i32x4.sub(i32x4.max_s(headA, sill), sill);
  const second = i32x4.sub(i32x4.max_s(headB, sill), sill);
  const highest = i32x4.max_s(first, second);
  const high = f32x4.convert_i32x4_s(highest);
  let depth = high;
  let strongest = v128.load(MAX_PULL);
  let kept = v128.load(KEPT);
  if (!isGrid) {
    const room = v128.load(link + LINK_ROOMS * stride);
    const isPressed = i32x4.gt_s(highest, room);
    depth = f32x4.convert_i32x4_s(i32x4.min_s(highest, room));
    strongest = v128.bitselect(floats(0.046875), strongest, isPressed);
    kept = v128.bitselect(floats(0.984375 / 256), kept, isPressed);
  }
  const strength = f32x4.pmin(f32x4.mul(pullPerUnit, depth), strongest);
  const pull = f32x4.mul(strength, f32x4.convert_i32x4_s(i32x4.sub(first, second)));
  const free = f32x4.add(f32x4.mul(f32x4.convert_i32x4_s(v128.load(link)), kept), pull);
  const square = f32x4.mul(depth, depth);
  const slowing = f32x4.div(
    square,
    f32x4.add(f32x4.add(square, v128.load(ONE)), f32x4.mul(drag, f32x4.abs(free))),
  );
  const limit = f32x4.pmin(f32x4.mul(f32x4.sqrt(f32x4.mul(pullPerUnit, high)), depth), v128.load(MAX_AMOUNT));
  const most = f32x4.pmin(
    limit,
    f32x4.convert_i32x4_s(v128.and(spareA, i32x4.gt_s(first, v128.load(FILMS)))),
  );
  const least = f32x4.neg(
    f32x4.pmin(limit, f32x4.convert_i32x4_s(v128.and(spareB, i32x4.gt_s(second, v128.load(FILMS))))),
  );
  const momentum = f32x4.pmin(f32x4.pmax(f32x4.mul(free, slowing), least), most);
  const wanted = f32x4.add(momentum, f32x4.mul(v128.load(HALF), f32x4.mul(pull, slowing)));
  const amounts = truncate(f32x4.pmin(f32x4.pmax(wanted, least), most));
  const momenta = i32x4.trunc_sat_f32x4_s(f32x4.mul(momentum, v128.load(FINE)));
  v128.store(link, momenta);
  v128.store(link + AMOUNTS * stride, amounts);
  return v128.or(momenta, amounts);
}

export function pushGrid(links: usize, nodes: usize, pull: f32, drag: f32): bool {
  const pulls = floats(pull);
  const drags = floats(drag);
  let moving = ints(0);
  for (let at: usize = 0; at < GRID; at += 16) {
    const node = nodes + at;
    const head = v128.load(node);
    const spare = i32x4.shr_s(v128.load(node, VOLUMES * GRID), 2);
    const spareEast = i32x4.shr_s(v128.load(node, VOLUMES * GRID + 4), 2);
    const spareNorth = i32x4.shr_s(v128.load(node, VOLUMES * GRID + 64), 2);
    const east = pushFour(
      links + EAST + at,
      GRID_LINKS,
      true,
      head,
      v128.load(node, 4),
      spare,
      spareEast,
      pulls,
      drags,
    );
    const north = pushFour(
      links + NORTH + at,
      GRID_LINKS,
      true,
      head,
      v128.load(node, 64),
      spare,
      spareNorth,
      pulls,
      drags,
    );
    moving = v128.or(moving, v128.or(east, north));
  }
  if (!v128.any_true(moving)) return false;
  for (let at: usize = 0; at < GRID; at += 16) {
    const amounts = links + AMOUNTS * GRID_LINKS + at;
    const east = v128.load(amounts, EAST);
    const west = v128.load(amounts, EAST - 4);
    const north = v128.load(amounts, NORTH);
    const south = v128.load(amounts, NORTH - 64);
    const onward = i32x4.add(i32x4.max_s(east, ints(0)), i32x4.max_s(north, ints(0)));
    const back = i32x4.add(i32x4.min_s(west, ints(0)), i32x4.min_s(south, ints(0)));
    addTo(nodes + GAINS * GRID + at, i32x4.sub(i32x4.add(west, south), i32x4.add(east, north)));
    addTo(nodes + OUTFLOWS * GRID + at, i32x4.sub(onward, back));
  }
  return true;
}

/** Each lane has its own shift. */
function shiftEach(values: v128, shifts: usize): v128 {
  if (i32x4.all_true(i32x4.le_s(v128.load(shifts), ints(2)))) return i32x4.shr_s(values, 2);
  let shifted = i32x4.replace_lane(values, 0, i32x4.extract_lane(values, 0) >> load<i32>(shifts));
  shifted = i32x4.replace_lane(shifted, 1, i32x4.extract_lane(values, 1) >> load<i32>(shifts, 4));
  shifted = i32x4.replace_lane(shifted, 2, i32x4.extract_lane(values, 2) >> load<i32>(shifts, 8));
  return i32x4.replace_lane(shifted, 3, i32x4.extract_lane(values, 3) >> load<i32>(shifts, 12));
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
): bool {
  const pulls = floats(pull);
  const drags = floats(drag);
  let moving = ints(0);
  for (let link = links; link < links + stride; link += 16) {
    const froms = link + FROMS * stride;
    const tos = link + TOS * stride;
    const spareA = shiftEach(gather(from + VOLUMES * fromStride, froms), link + SHIFTS * stride);
    const spareB = shiftEach(gather(to + VOLUMES * toStride, tos), link + SHIFTS * stride);
    moving = v128.or(
      moving,
      pushFour(link, stride, false, gather(from, froms), gather(to, tos), spareA, spareB, pulls, drags),
    );
  }
  if (!v128.any_true(moving)) return false;
  for (let link = links; link < links + stride; link += 4) {
    const amount = load<i32>(link + AMOUNTS * stride);
    const a = from + GAINS * fromStride + 4 * load<u32>(link + FROMS * stride);
    const b = to + GAINS * toStride + 4 * load<u32>(link + TOS * stride);
    store<i32>(a, load<i32>(a) - amount);
    store<i32>(b, load<i32>(b) + amount);
    const outflow = select<usize>(a + fromStride, b + toStride, amount > 0);
    store<i32>(outflow, load<i32>(outflow) + abs(amount));
  }
  return true;
}

/** Writes its three sums at the start of the memory. */
export function settle(nodes: usize, stride: usize, rim: i32, running: f32): void {
  let drift = ints(0);
  let motion = ints(0);
  let changed = ints(0);
  for (let node = nodes; node < nodes + stride; node += 16) {
    const before = v128.load(node + VOLUMES * stride);
    const natural = v128.load(node + NATURALS * stride);
    const kind = v128.load(node + KINDS * stride);
    const gained = i32x4.add(before, v128.load(node + GAINS * stride));
    const own = i32x4.sub(gained, natural);
    const outflow = f32x4.convert_i32x4_s(v128.load(node + OUTFLOWS * stride));
    const runs = f32x4.gt(outflow, f32x4.mul(floats(running), f32x4.convert_i32x4_s(own)));
    const soaks = v128.or(
      i32x4.lt_s(own, ints(FILM + SOAK + 1)),
      v128.and(i32x4.lt_s(own, ints(9830)), runs),
    );
    const lost = i32x4.add(v128.and(soaks, ints(SOAK)), v128.and(i32x4.shr_s(own, 2), ints(rim)));
    const soaked = v128.bitselect(
      gained,
      i32x4.max_s(i32x4.sub(gained, lost), natural),
      i32x4.eq(kind, ints(0)),
    );
    const volume = v128.bitselect(before, soaked, i32x4.eq(kind, ints(2)));
    v128.store(node + VOLUMES * stride, volume);
    v128.store(node + GAINS * stride, ints(0));
    v128.store(node + OUTFLOWS * stride, ints(0));

    const earlier = v128.load(node + PRESSURES * stride);
    const excess = i32x4.sub(volume, v128.load(node + ROOMS * stride));
    let head = i32x4.add(v128.load(node + FLOORS * stride), volume);
    if (v128.any_true(v128.or(earlier, i32x4.gt_s(excess, ints(0))))) {
      const squeeze = clampInts(excess, -MAX_SQUEEZE, MAX_SQUEEZE);
      const push = i32x4.add(squeeze, i32x4.shl(squeeze, 1));
      const vented = v128.and(i32x4.shr_s(earlier, 3), i32x4.lt_s(squeeze, ints(-6554)));
      const change = i32x4.sub(i32x4.shr_s(i32x4.add(push, ints(64)), 7), vented);
      const pressure = clampInts(i32x4.add(earlier, change), 0, 2000 * 65536);
      v128.store(node + PRESSURES * stride, pressure);
      head = i32x4.add(head, i32x4.max_s(i32x4.add(pressure, push), ints(0)));
      changed = v128.or(changed, v128.xor(pressure, earlier));
    }
    v128.store(node, head);
    drift = i32x4.add(drift, i32x4.sub(volume, before));
    motion = i32x4.add(motion, i32x4.abs(i32x4.sub(volume, before)));
  }
  store<i32>(0, sumOf(drift));
  store<i32>(4, sumOf(motion));
  store<i32>(8, i32(v128.any_true(v128.or(changed, motion))));
}
