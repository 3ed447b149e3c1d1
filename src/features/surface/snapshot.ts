/** The edits that one chunk needs, thinned to its level and packed to be sent to a worker. */
import {
  BRICK_BYTES,
  BRICK_SAMPLES,
  BRICK_SIDE,
  columnIndex,
  sampleIndexInBrick,
  type Brick,
} from "../../ground/brick.js";
import type { EditTree, GridRange } from "../../ground/edit-tree.js";
import type { Stack } from "../../ground/stack.js";
import { CHUNK_CELLS, type ChunkAddress } from "./chunk-layout.js";

/** A chunk reads this many of its own cells past its border: for normals, slopes and skirts. */
export const CHUNK_MARGIN = 2;
const WORK_PER_STEP = 2000;

export interface Snapshot {
  /** x, z, `firstY` and `endY` of each stack that has bricks, whether or not this level samples them. */
  readonly spans: Int32Array;
  /** x, y and z of each brick that this level samples, and where its samples start. */
  readonly bricks: Int32Array;
  /** At level 0, whole bricks. Above it, the three planes of every 2ⁿth sample. */
  readonly samples: Int8Array;
  /** Squares as `planeOf` lays them out. */
  readonly offsets: Int32Array | undefined;
  readonly cover: Uint8Array | undefined;
  /** The most that any column is sculpted, in metres. */
  readonly relief: number;
}

/** The lattice columns that a chunk depends on. */
export function footprintOf({ level, x, z }: ChunkAddress): GridRange {
  const scale = 1 << level;
  return {
    minX: (x * CHUNK_CELLS - CHUNK_MARGIN) * scale,
    minZ: (z * CHUNK_CELLS - CHUNK_MARGIN) * scale,
    maxX: ((x + 1) * CHUNK_CELLS + CHUNK_MARGIN) * scale,
    maxZ: ((z + 1) * CHUNK_CELLS + CHUNK_MARGIN) * scale,
  };
}

/** Offsets and covers span the footprint, with an entry for each texel that lies on the lattice. */
export function planeOf(level: number): { side: number; perCell: number; stride: number } {
  const perCell = level === 0 ? 1 : 2;
  return { side: (CHUNK_CELLS + 2 * CHUNK_MARGIN) * perCell + 1, perCell, stride: (1 << level) / perCell };
}

/** How many samples along a brick's side a level keeps, of those bricks that it samples at all. */
export function thinnedSide(level: number): number {
  return Math.max(BRICK_SIDE >> level, 1);
}

function thin(brick: Brick, level: number, into: Int8Array, at: number): void {
  const stride = BRICK_SIDE / thinnedSide(level);
  for (let plane = 0; plane < 3 * BRICK_SAMPLES; plane += BRICK_SAMPLES) {
    for (let z = 0; z < BRICK_SIDE; z += stride) {
      for (let x = 0; x < BRICK_SIDE; x += stride) {
        for (let y = 0; y < BRICK_SIDE; y += stride) into[at++] = brick[plane + sampleIndexInBrick(x, y, z)];
      }
    }
  }
}

function copyColumns(
  stack: Stack,
  from: ArrayLike<number>,
  into: Int32Array | Uint8Array,
  address: ChunkAddress,
): void {
  const { minX, minZ, maxX, maxZ } = footprintOf(address);
  const { side, stride } = planeOf(address.level);
  const first = (stackAt: number, min: number): number =>
    Math.max(Math.ceil((stackAt * BRICK_SIDE) / stride) * stride, min);
  for (let z = first(stack.z, minZ); z >> 3 === stack.z && z <= maxZ; z += stride) {
    for (let x = first(stack.x, minX); x >> 3 === stack.x && x <= maxX; x += stride) {
      into[((z - minZ) * side + x - minX) / stride] = from[columnIndex(x, z)];
    }
  }
}

/** Undefined where nothing is edited. */
export function* takeSnapshot(
  edits: EditTree,
  address: ChunkAddress,
  allocate = (length: number): Int8Array => new Int8Array(length),
): Generator<void, Snapshot | undefined> {
  if (edits.isEmpty) return undefined;
  const { level } = address;
  const { minX, minZ, maxX, maxZ } = footprintOf(address);
  const stackOf = (column: number): number => Math.floor(column / BRICK_SIDE);
  const stacks = edits.stacksIn({
    minX: stackOf(minX),
    minZ: stackOf(minZ),
    maxX: stackOf(maxX),
    maxZ: stackOf(maxZ),
  });
  if (stacks.length === 0) return undefined;

  const { side } = planeOf(level);
  const kept = thinnedSide(level);
  const bytes = level === 0 ? BRICK_BYTES : 3 * kept * kept * kept;
  const skipped = (Math.max(1 << level, BRICK_SIDE) >> 3) - 1;
  const [spans, bricks]: number[][] = [[], []];
  const starts = new Map<Brick, number>();
  let offsets: Int32Array | undefined;
  let cover: Uint8Array | undefined;
  let relief = 0;
  let work = 0;
  for (const stack of stacks) {
    const { x, z, firstY } = stack;
    relief = Math.max(relief, stack.relief);
    if (stack.offsets) copyColumns(stack, stack.offsets, (offsets ??= new Int32Array(side * side)), address);
    if (stack.cover) copyColumns(stack, stack.cover, (cover ??= new Uint8Array(side * side)), address);
    if (stack.bricks.length > 0) spans.push(x, z, firstY, stack.endY);
    stack.bricks.forEach((brick, index) => {
      if (!brick || (x | z | (firstY + index)) & skipped) return;
      if (!starts.has(brick)) starts.set(brick, starts.size * bytes);
      bricks.push(x, firstY + index, z, starts.get(brick) ?? 0);
    });
    if ((work += 8 + 2 * stack.bricks.length) < WORK_PER_STEP) continue;
    work = 0;
    yield;
  }

  const samples = allocate(starts.size * bytes);
  for (const [brick, start] of starts) {
    if (level === 0) samples.set(brick, start);
    else thin(brick, level, samples, start);
    if ((work += level === 1 ? 8 : 3) < WORK_PER_STEP) continue;
    work = 0;
    yield;
  }
  return { spans: Int32Array.from(spans), bricks: Int32Array.from(bricks), samples, offsets, cover, relief };
}
