/**
 * AssemblyScript. Marching cubes over heights and bricks. `march.ts` is its twin, and `march-simd.ts` lays out its memory.
 * x and z count from the corner of the first stack of bricks.
 */

/** Fills a row of `CASES`. */
declare function deriveCase(solid: i32): void;

/** As in `march-simd.ts`. */
const HEADER: usize = 65536;
const CASES: usize = HEADER + 128;
const NO_BRICK: usize = CASES + 256 * 16;

/** The words of the header, in the order in which `march-simd.ts` writes them. These two are each an x, a 0 and a z. */
const FIRST_X = 0;
const FIRST_Z = 2;
const ORIGIN_X = 3;
const WIDTH = 6;
const DEPTH = 7;
const FOOT_Y = 8;
const LAYERS = 9;
const STACK_COLUMNS = 10;
const LEVEL_COLUMNS = 11;
const LEVELS = 12;
const BRICKS = 13;
const OPENED = 14;
const LOWS = 15;
const HIGHS = 16;

/** As in `brick.ts`. */
const CARVE = 512;
const FILL_SIGNS = 1536;
const CARVE_SIGNS = 1600;
const WORD_CELLS = 24;

/** For each edge of a cell, its place in the table of vertices. */
const SLOTS = memory.data(24 * 4);
/** From a sample to the corners 0 to 4 of its cell, as x, y and z. */
const CORNERS = memory.data<i32>([0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0], 16);
/** For each axis, the crossed edges of four lattice lines. */
const CROSSED = memory.data(3 * 16, 16);
/** One edge and its vertex, for `crossEdges`. */
const LONE_EDGE = memory.data(16 + 24, 16);

function read(word: i32): i32 {
  return load<i32>(HEADER + word * 4);
}

function levelsAt(x: i32, z: i32): usize {
  return read(LEVELS) + (z * read(LEVEL_COLUMNS) + x) * 8;
}

function stackAt(x: i32, z: i32): usize {
  return read(BRICKS) + ((z >> 3) * read(STACK_COLUMNS) + (x >> 3)) * (read(LAYERS) + 1) * 4;
}

/** Each stack has one more entry, of no brick, for all that lies under or over its layers. */
function brickAt(stack: usize, y: i32): usize {
  return load<u32>(stack + min<u32>((y - read(FOOT_Y)) >> 3, read(LAYERS)) * 4);
}

function columnIndex(x: i32, z: i32): i32 {
  return ((z & 7) << 3) | (x & 7);
}

function sampleOf(place: v128): usize {
  const x = i32x4.extract_lane(place, 0);
  const y = i32x4.extract_lane(place, 1);
  const z = i32x4.extract_lane(place, 2);
  return brickAt(stackAt(x, z), y) + (columnIndex(x, z) << 3) + (y & 7);
}

/** Under the height surface. */
function depthOf(place: v128): f64 {
  const level = load<f64>(levelsAt(i32x4.extract_lane(place, 0), i32x4.extract_lane(place, 2)));
  return level - f64(i32x4.extract_lane(place, 1));
}

function movePair(start: v128, along: v128, t: f64): v128 {
  return f64x2.add(
    f64x2.convert_low_i32x4_s(start),
    f64x2.mul(f64x2.splat(t), f64x2.convert_low_i32x4_s(along)),
  );
}

/** The bits under `count`, cut to one word's cells. */
function bitsUnder(count: i32): i32 {
  return (1 << min(max(count, 0), WORD_CELLS)) - 1;
}

/**
 * Finds the vertex on each of some edges, as `Block.crossing` does. An edge comes as a sample's x, y and z, and a byte each
 * for the corner of its solid end and of its other end. It is replaced by its entry of `Surface.sources`.
 */
export function crossEdges(edges: usize, end: usize, positions: usize): void {
  for (let at = edges; at < end; at += 16, positions += 24) {
    const solid = i32x4.add(v128.load(at), v128.load(usize(load<u8>(at, 12)) * 16, CORNERS));
    const air = i32x4.add(v128.load(at), v128.load(usize(load<u8>(at, 13)) * 16, CORNERS));
    const solidSample = sampleOf(solid);
    const airSample = sampleOf(air);
    const airDepth = depthOf(air);
    const airFill = i32(load<i8>(airSample));
    const airCarve = i32(load<i8>(airSample, CARVE));
    let t: f64 = 1;
    let isCut = false;
    if (airDepth < 0 && airFill >= 0) {
      const depth = depthOf(solid);
      const fill = i32(load<i8>(solidSample));
      t = depth > 0 ? depth / (depth - airDepth) : 0;
      isCut = fill < 0 && -0.5 - f64(fill) > t * f64(airFill - fill);
      if (isCut) t = (-0.5 - f64(fill)) / f64(airFill - fill);
    }
    if (airCarve < 0) {
      const carve = i32(load<i8>(solidSample, CARVE));
      if (f64(carve) + 0.5 < t * f64(carve - airCarve)) {
        t = (f64(carve) + 0.5) / f64(carve - airCarve);
        isCut = true;
      }
    }

    const start = i32x4.sub(solid, v128.load(HEADER + FIRST_X * 4));
    const along = i32x4.sub(air, solid);
    v128.store(positions, movePair(start, along, t));
    v128.store(
      positions,
      movePair(i32x4.shuffle(start, start, 1, 2, 3, 0), i32x4.shuffle(along, along, 1, 2, 3, 0), t),
      8,
    );
    v128.store(at, i32x4.add(solid, v128.load(HEADER + ORIGIN_X * 4)));
    store<i32>(at, isCut, 12);
  }
}

function topAt(x: i32, z: i32): i32 {
  return i32(floor(load<f64>(levelsAt(x, z))));
}

/** Corners count round the column. Whether a field changes a sign is asked of all four before any edge is crossed. */
function isOpened(cellX: i32, cellZ: i32, low: i32, high: i32): bool {
  let inFields = 0;
  for (let pass = 0; pass < 4 || (pass < 8 && inFields != 0); pass++) {
    const x = cellX + (((pass + 1) >> 1) & 1);
    const z = cellZ + ((pass >> 1) & 1);
    const top = topAt(x, z);
    for (let y = low & ~7; pass < 4 && y <= high; y += 8) {
      const signs = brickAt(stackAt(x, z), y) + columnIndex(x, z);
      const wanted = bitsUnder(high + 1 - y) & ~bitsUnder(low - y);
      const fill = load<u8>(signs, FILL_SIGNS) & wanted;
      const carve = load<u8>(signs, CARVE_SIGNS) & wanted;
      const under = bitsUnder(top + 1 - y);
      if (((under | fill) & ~carve) != under) return true;
      inFields |= fill | carve;
    }
    if (pass < 4) continue;

    // First the upright edge, and then those that lead to the next corner.
    const nextX = cellX + (((pass + 2) >> 1) & 1);
    const nextZ = cellZ + (((pass + 1) >> 1) & 1);
    const nextTop = topAt(nextX, nextZ);
    const lower = min(top, nextTop);
    for (let y = lower; y <= max(top, nextTop); y++) {
      const isUpright = y == lower;
      store<i32>(LONE_EDGE, isUpright ? x : min(x, nextX));
      store<i32>(LONE_EDGE, isUpright ? top : y, 4);
      store<i32>(LONE_EDGE, isUpright ? z : min(z, nextZ), 8);
      store<i32>(LONE_EDGE, isUpright ? 0x100 : (top > nextTop == pass < 6 ? 0x200 : 2) << (pass & 1), 12);
      crossEdges(LONE_EDGE, LONE_EDGE + 16, LONE_EDGE + 16);
      if (load<bool>(LONE_EDGE, 12)) return true;
    }
  }
  return false;
}

export function openColumns(): void {
  for (let column = 0; column < read(WIDTH) * read(DEPTH); column++) {
    if (!load<bool>(read(OPENED) + column)) continue;
    const x = read(FIRST_X) + (column % read(WIDTH));
    const z = read(FIRST_Z) + column / read(WIDTH);
    const low = load<i32>(read(LOWS) + column * 4);
    store<u8>(read(OPENED) + column, isOpened(x, z, low, load<i32>(read(HIGHS) + column * 4) + 1));
  }
}

/** Four bytes, each in a lane of its own. */
function loadSigns(at: usize): v128 {
  return i32x4.extend_low_i16x8_u(v128.load8x8_u(at));
}

function ceilPair(at: usize): v128 {
  return i32x4.trunc_sat_f64x2_s_zero(f64x2.ceil(v128.load(at)));
}

/** For each lane, the bits under its count, cut to the samples of one word. */
function lanesUnder(counts: v128, most: i32): v128 {
  const cut = i32x4.min_s(i32x4.max_s(counts, i32x4.splat(0)), i32x4.splat(most));
  // No shift takes a count for each lane, but a float's exponent does.
  return i32x4.sub(i32x4.trunc_sat_f32x4_s(i32x4.shl(i32x4.add(cut, i32x4.splat(127)), 23)), i32x4.splat(1));
}

/**
 * Writes the words of signs of all lattice lines, and at the same places of `cells`, which is zeros, a bit for each cell to
 * march. Each row has its words one after another, `stride` bytes apart, and before them a word that stays 0. Before
 * that is one that is not 0 where the column has any cell. Returns no less than the number of cells.
 */
export function findCells(
  firstY: i32,
  endY: i32,
  signs: usize,
  cells: usize,
  stride: i32,
  rowBytes: i32,
): i32 {
  const width = read(WIDTH);
  let count = 0;
  for (let row = 0; row <= read(DEPTH); row++) {
    const z = read(FIRST_Z) + row;
    for (let x = 0; x <= read(FIRST_X) + width; x += 4) {
      const levels = levelsAt(x, z);
      const tops = i64x2.shuffle(ceilPair(levels), ceilPair(levels + 16), 0, 2);
      const stack = stackAt(x, z);
      for (let y = firstY, at = row * rowBytes + x * 4; y < endY; y += WORD_CELLS, at += stride) {
        let solid = lanesUnder(i32x4.sub(tops, i32x4.splat(y)), WORD_CELLS + 1);
        for (let shift = 0; shift < 32; shift += 8) {
          const brick = brickAt(stack, y + shift);
          if (brick == NO_BRICK) continue;
          solid = v128.or(solid, i32x4.shl(loadSigns(brick + columnIndex(x, z) + FILL_SIGNS), shift));
          solid = v128.andnot(solid, i32x4.shl(loadSigns(brick + columnIndex(x, z) + CARVE_SIGNS), shift));
        }
        v128.store(signs + at, solid);
      }
    }
    if (row == 0) continue;

    const summary = cells + (row - 1) * rowBytes + read(FIRST_X) * 4 - 2 * stride;
    for (
      let y = firstY, first = (row - 1) * rowBytes + read(FIRST_X) * 4;
      y < endY;
      y += WORD_CELLS, first += stride
    ) {
      const wanted = i32x4.splat(bitsUnder(endY - y));
      for (let line = 0; line < width; line += 4) {
        const near = signs + first + line * 4;
        const a = v128.load(near);
        const b = v128.load(near, 4);
        const c = v128.load(near + rowBytes);
        const d = v128.load(near + rowBytes, 4);
        const any = v128.or(v128.or(a, b), v128.or(c, d));
        const all = v128.and(v128.and(a, b), v128.and(c, d));
        const mixed = v128.andnot(v128.or(any, i32x4.shr_u(any, 1)), v128.and(all, i32x4.shr_u(all, 1)));
        let crossed = v128.and(mixed, wanted);
        if (!v128.any_true(crossed)) continue;
        const column = (row - 1) * width + line;
        const low = i32x4.sub(v128.load(read(LOWS) + column * 4), i32x4.splat(y));
        const end = i32x4.sub(v128.load(read(HIGHS) + column * 4), i32x4.splat(y - 1));
        const onGrid = v128.andnot(lanesUnder(end, WORD_CELLS), lanesUnder(low, WORD_CELLS));
        crossed = v128.andnot(
          crossed,
          v128.and(onGrid, i32x4.eq(loadSigns(read(OPENED) + column), i32x4.splat(0))),
        );
        v128.store(cells + first + line * 4, crossed);
        v128.store(summary + line * 4, v128.or(v128.load(summary + line * 4), crossed));
        count += i32(popcnt(i64x2.extract_lane(crossed, 0)) + popcnt(i64x2.extract_lane(crossed, 1)));
      }
      v128.store(cells + first + width * 4, i32x4.splat(0));
    }
  }
  return count;
}

/** The cells of four columns, or of those that lie some bytes before them. */
function eitherOf(cells: usize, before: i32): v128 {
  return v128.or(v128.load(cells), v128.load(cells - before));
}

/** The level edges between those cells. A word's lowest sample is left to the word under it, if that has the edge too. */
function levelEdges(cells: usize, before: i32, stride: i32): v128 {
  const beside = eitherOf(cells, before);
  return v128.andnot(
    v128.or(beside, i32x4.shl(beside, 1)),
    i32x4.shr_u(eitherOf(cells - stride, before), WORD_CELLS - 1),
  );
}

/** A bit for each lane that is not 0, of numbers that are not negative. */
function lanesOf(words: v128): i32 {
  return i32x4.bitmask(i32x4.neg(words));
}

/**
 * Lists the edges that the cells of `findCells` cross, for `crossEdges`, and writes the cells' triangles. A row of zeros lies
 * before `cells`. `table` has 32 bytes for each sample of a row: the vertices on its three edges, in even and in odd rows.
 * Returns the number of edges.
 */
export function march(
  firstY: i32,
  endY: i32,
  signs: usize,
  cells: usize,
  stride: i32,
  rowBytes: i32,
  table: usize,
  columnStarts: usize,
  indices: usize,
  edges: usize,
): i32 {
  const width = read(WIDTH);
  const lineBytes = 32 * (endY - firstY + 1);
  let vertexCount = 0;
  let indexBytes = 0;

  for (let row = 0; row <= read(DEPTH); row++) {
    const first = row * rowBytes + read(FIRST_X) * 4;
    for (let y = firstY, start = first; y < endY; y += WORD_CELLS, start += stride) {
      for (let group = 0; group <= width; group += 4) {
        const at = start + group * 4;
        const around = v128.or(eitherOf(cells + at, rowBytes), eitherOf(cells + at - 4, rowBytes));
        if (!v128.any_true(around)) continue;
        const solid = v128.load(signs + at);
        const upright = v128.and(v128.xor(solid, i32x4.shr_u(solid, 1)), around);
        const alongX = v128.and(
          v128.xor(solid, v128.load(signs + at, 4)),
          levelEdges(cells + at, rowBytes, stride),
        );
        const alongZ = v128.and(
          v128.xor(solid, v128.load(signs + at + rowBytes)),
          levelEdges(cells + at, 4, stride),
        );
        v128.store(CROSSED, upright);
        v128.store(CROSSED, alongX, 16);
        v128.store(CROSSED, alongZ, 32);
        for (
          let lanes = lanesOf(upright) | (lanesOf(alongX) << 4) | (lanesOf(alongZ) << 8);
          lanes != 0;
          lanes &= lanes - 1
        ) {
          const lane = ctz(lanes);
          const line = group + (lane & 3);
          const slots = table + line * lineBytes + (y - firstY) * 32 + (row & 1) * 16 + (lane & 12);
          let crossed = load<i32>(lane * 4, CROSSED);
          do {
            const bit = ctz(crossed);
            store<i32>(slots + bit * 32, vertexCount++);
            store<i32>(edges, read(FIRST_X) + line);
            store<i32>(edges, y + bit, 4);
            store<i32>(edges, read(FIRST_Z) + row, 8);
            store<i32>(
              edges,
              1 << ((lane >> 2) + ((load<i32>(signs + start + line * 4) >> bit) & 1) * 8),
              12,
            );
            edges += 16;
          } while ((crossed &= crossed - 1) != 0);
        }
      }
    }
    if (row == 0) continue;

    for (let edge = 0; edge < 24; edge++) {
      const parity = (row + 1 + (edge >> 2)) & 1;
      store<i32>(
        edge * 4,
        ((edge >> 1) & 1) * lineBytes + (edge & 1) * 32 + parity * 16 + (edge >> 3) * 4,
        SLOTS,
      );
    }
    for (let line = 0; line < width; line++, columnStarts += 4) {
      store<i32>(columnStarts, indexBytes >> 2);
      if (load<i32>(cells + first - rowBytes - 2 * stride + line * 4) == 0) continue;
      for (let y = firstY, at = first - rowBytes + line * 4; y < endY; y += WORD_CELLS, at += stride) {
        for (let crossed = load<i32>(cells + at); crossed != 0; crossed &= crossed - 1) {
          const bit = ctz(crossed);
          const corners = i32x4.shl(
            v128.load64_lane(signs + at + rowBytes, v128.load64_zero(signs + at), 1),
            30 - bit,
          );
          // Each line's two bits become the top bits of its lane's halves.
          const solid = i16x8.bitmask(
            i8x16.shuffle(
              i32x4.shl(corners, 1),
              corners,
              2,
              3,
              18,
              19,
              6,
              7,
              22,
              23,
              10,
              11,
              26,
              27,
              14,
              15,
              30,
              31,
            ),
          );
          let corner = CASES + solid * 16;
          if (load<u8>(corner) == 0) deriveCase(solid);
          const slots = table + line * lineBytes + (y - firstY + bit) * 32;
          const end = corner + load<u8>(corner);
          do {
            store<i32>(indices + indexBytes, vertexOn(slots, load<u8>(corner, 1)));
            store<i32>(indices + indexBytes, vertexOn(slots, load<u8>(corner, 2)), 4);
            store<i32>(indices + indexBytes, vertexOn(slots, load<u8>(corner, 3)), 8);
            indexBytes += 12;
          } while ((corner += 3) < end);
        }
      }
    }
  }
  store<i32>(columnStarts, indexBytes >> 2);
  return vertexCount;
}

/** `CASES` holds four times each edge's number. */
function vertexOn(slots: usize, edge: usize): i32 {
  return load<i32>(slots + load<i32>(edge, SLOTS));
}

function addNormal(at: usize, xy: v128, z: f64): void {
  v128.store(at, f64x2.add(v128.load(at), xy));
  store<f64>(at, load<f64>(at, 16) + z, 16);
}

/** The arrays follow each other in this order, and the normals are zeros, with room for one more. */
export function computeNormals(positions: usize, normals: usize, indices: usize, end: usize): void {
  for (let at = indices; at < end; at += 12) {
    const a = load<u32>(at) * 24;
    const b = load<u32>(at, 4) * 24;
    const c = load<u32>(at, 8) * 24;
    const uxy = f64x2.sub(v128.load(positions + c), v128.load(positions + a));
    const uyz = f64x2.sub(v128.load(positions + c, 8), v128.load(positions + a, 8));
    const vxy = f64x2.sub(v128.load(positions + b), v128.load(positions + a));
    const vyz = f64x2.sub(v128.load(positions + b, 8), v128.load(positions + a, 8));
    const xy = f64x2.sub(
      f64x2.mul(uyz, f64x2.shuffle(vyz, vxy, 1, 2)),
      f64x2.mul(f64x2.shuffle(uyz, uxy, 1, 2), vyz),
    );
    const z = f64x2.extract_lane(f64x2.sub(f64x2.mul(uxy, vyz), f64x2.mul(uyz, vxy)), 0);
    addNormal(normals + a, xy, z);
    addNormal(normals + b, xy, z);
    addNormal(normals + c, xy, z);
  }
  for (let at = normals; at + 48 <= indices; at += 48) {
    const first = v128.load(at);
    const middle = v128.load(at, 16);
    const last = v128.load(at, 32);
    const x = f64x2.shuffle(first, middle, 0, 3);
    const y = f64x2.shuffle(first, last, 1, 2);
    const z = f64x2.shuffle(middle, last, 0, 3);
    const lengths = f64x2.sqrt(f64x2.add(f64x2.add(f64x2.mul(x, x), f64x2.mul(y, y)), f64x2.mul(z, z)));
    const one = f64x2.splat(1);
    const scales = f64x2.div(one, v128.bitselect(one, lengths, f64x2.eq(lengths, f64x2.splat(0))));
    v128.store(at, f64x2.mul(first, f64x2.shuffle(scales, scales, 0, 0)));
    v128.store(at, f64x2.mul(middle, scales), 16);
    v128.store(at, f64x2.mul(last, f64x2.shuffle(scales, scales, 1, 1)), 32);
  }
}
