/** The edits that one chunk needs, thinned to its level. */
import {
  BRICK_SAMPLES,
  BRICK_SIDE,
  columnIndex,
  sampleIndexInBrick,
  type Brick,
} from "../../ground/brick.js";
import type { EditTree, GridRange } from "../../ground/edit-tree.js";
import type { Stack } from "../../ground/stack.js";
import { CHUNK_CELLS, type ChunkAddress } from "./chunk-layout.js";
import { SHELTER_REACH } from "../../ground/shelter.js";

/** A chunk reads this many of its own cells past its border: for normals, slopes and skirts. */
export const CHUNK_MARGIN = SHELTER_REACH;
const WORK_PER_STEP = 2000;

export interface Snapshot {
  /** x, z, `firstY` and `endY` of each stack that has bricks, whether or not this level samples them. */
  readonly spans: Int32Array;
  /** x, y and z of each brick that this level samples, and its number in `whole` or `thinned`. */
  readonly bricks: Int32Array;
  /** At level 0. */
  readonly whole: readonly Brick[];
  /** Above level 0: for one brick after another, the three planes of every 2ⁿth sample. */
  readonly thinned: Int8Array;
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

/** Whether any of these columns lie in a chunk's footprint. */
export function isInFootprint({ level, x, z }: ChunkAddress, columns: GridRange): boolean {
  const side = CHUNK_CELLS << level;
  const margin = CHUNK_MARGIN << level;
  return (
    columns.maxX >= x * side - margin &&
    columns.minX <= (x + 1) * side + margin &&
    columns.maxZ >= z * side - margin &&
    columns.minZ <= (z + 1) * side + margin
  );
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

export function thinnedBytes(level: number): number {
  const side = thinnedSide(level);
  return 3 * side * side * side;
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
export function* takeSnapshot(edits: EditTree, address: ChunkAddress): Generator<void, Snapshot | undefined> {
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
  const skipped = (Math.max(1 << level, BRICK_SIDE) >> 3) - 1;
  const [spans, bricks]: number[][] = [[], []];
  const numbers = new Map<Brick, number>();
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
    for (let index = 0; index < stack.bricks.length; index++) {
      const brick = stack.bricks[index];
      if (!brick || (x | z | (firstY + index)) & skipped) continue;
      if (!numbers.has(brick)) numbers.set(brick, numbers.size);
      bricks.push(x, firstY + index, z, numbers.get(brick) ?? 0);
    }
    if ((work += 8 + 2 * stack.bricks.length) < WORK_PER_STEP) continue;
    work = 0;
    yield;
  }

  const distinct = [...numbers.keys()];
  const thinned = new Int8Array(level > 0 ? distinct.length * thinnedBytes(level) : 0);
  for (let number = 0; level > 0 && number < distinct.length; number++) {
    thin(distinct[number], level, thinned, number * thinnedBytes(level));
    if ((work += level === 1 ? 8 : 3) < WORK_PER_STEP) continue;
    work = 0;
    yield;
  }
  const whole = level === 0 ? distinct : [];
  return {
    spans: new Int32Array(spans),
    bricks: new Int32Array(bricks),
    whole,
    thinned,
    offsets,
    cover,
    relief,
  };
}
