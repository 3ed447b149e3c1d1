/** A chunk's own lattice, every 2ⁿth sample of the world's, put together from the definition's volumes and a snapshot. */
import { lowestBit } from "../../kernels/lattice.js";
import { Block } from "../../ground/block.js";
import {
  BRICK_COLUMNS,
  BRICK_SAMPLES,
  BRICK_SIDE,
  EMPTY_BRICK,
  INSIDE,
  MATERIAL,
  OUTSIDE,
  sampleIndexInBrick,
  seal,
  STEPS_PER_CELL,
  type Brick,
} from "../../ground/brick.js";
import { compareBricks } from "../../ground/difference.js";
import type { GridRange } from "../../ground/edit-tree.js";
import { GeneratedGround } from "../../ground/generated-ground.js";
import { spanOf, Stack } from "../../ground/stack.js";
import { growArea, scaleArea } from "../../base/geometry.js";
import type { Terrain } from "../../terrain/terrain.js";
import { chunkCoarseness, type ChunkAddress } from "./chunk-layout.js";
import { CHUNK_MARGIN, footprintOf, planeOf, thinnedBytes, thinnedSide, type Snapshot } from "./snapshot.js";

const ROWS_PER_STEP = 12;

/** A run of samples along y. Empty where `minY` is above `maxY`. */
export interface Extent {
  minY: number;
  maxY: number;
}

/** A stack, and where the full lattice has fields in it, seen by this level or not. */
interface LatticeStack extends Readonly<Extent> {
  readonly stack: Stack;
}

export interface ChunkLattice {
  /** Its columns, which reach past the chunk. */
  readonly range: GridRange;
  /** The chunk's corner. */
  readonly firstX: number;
  readonly firstZ: number;
  readonly cellSize: number;
  /** As they were generated, row by row. */
  readonly heights: Float32Array;
  /** Row by row. */
  readonly slots: readonly LatticeStack[];
  /** The height of the tallest stack of fields, in metres. */
  readonly tallest: number;
}

interface Slot extends Extent {
  readonly x: number;
  readonly z: number;
  readonly edited: Map<number, Brick>;
}

/** A distance in a coarser level's cells. Past its band it is unknown, and half a cell is the best guess. */
function coarsen(steps: number, level: number): number {
  const saturated = Math.max((2 * STEPS_PER_CELL) >> level, STEPS_PER_CELL / 2);
  return steps === OUTSIDE ? saturated : steps === INSIDE ? -saturated : steps >> level;
}

function placeThinned(samples: Int8Array, start: number, corner: number[], level: number, into: Brick): void {
  const side = thinnedSide(level);
  const [firstX, firstY, firstZ] = corner;
  for (let plane = 0; plane <= MATERIAL; plane += BRICK_SAMPLES) {
    for (let z = firstZ; z < firstZ + side; z++) {
      for (let x = firstX; x < firstX + side; x++) {
        for (let y = firstY; y < firstY + side; y++) {
          const value = samples[start++];
          into[plane + sampleIndexInBrick(x, y, z)] = plane === MATERIAL ? value : coarsen(value, level);
        }
      }
    }
  }
}

function readColumns<Values extends Int32Array | Uint8Array>(
  plane: Values,
  into: Values,
  { x, z }: Slot,
  range: GridRange,
  level: number,
): Values {
  const { side, perCell } = planeOf(level);
  for (let at = 0; at < BRICK_COLUMNS; at++) {
    const column = (x * BRICK_SIDE + (at & 7) - range.minX) * perCell;
    const row = (z * BRICK_SIDE + (at >> 3) - range.minZ) * perCell;
    if (column >= 0 && column < side && row >= 0 && row < side) into[at] = plane[row * side + column];
  }
  return into;
}

function* generateHeights(terrain: Terrain, range: GridRange, level: number): Generator<void, Float32Array> {
  const { workspace, cellSize } = terrain;
  const spacing = cellSize * (1 << level);
  const side = range.maxX - range.minX + 1;
  const heights = new Float32Array(side * side);
  for (let row = 0; row < side; row += ROWS_PER_STEP) {
    const rows = Math.min(ROWS_PER_STEP, side - row);
    workspace.useGrid({
      x: range.minX * spacing,
      z: (range.minZ + row) * spacing,
      columns: side,
      rows,
      spacing,
    });
    terrain.fromAfar(chunkCoarseness(level, cellSize), () => terrain.generateHeights());
    workspace.copyOut(workspace.height, heights, { start: row * side, stride: side });
    yield;
  }
  return heights;
}

/** Undefined where no field comes near the chunk. An `earlier` lattice of the same chunk saves generating the heights. */
export function* assembleLattice(
  terrain: Terrain,
  address: ChunkAddress,
  snapshot: Snapshot | undefined,
  earlier?: ChunkLattice,
): Generator<void, ChunkLattice | undefined> {
  const { level } = address;
  const scale = 1 << level;
  const cellSize = terrain.cellSize * scale;
  const range = scaleArea(footprintOf(address), 1 / scale);
  const volumesUnder = (columns: GridRange): Extent =>
    terrain.volumes.spanIn(scaleArea(growArea(columns, CHUNK_MARGIN), cellSize));
  const volumes = volumesUnder(range);
  let tallest = Math.max(volumes.maxY - volumes.minY, 0);
  if (!snapshot?.spans.length && tallest === 0) return undefined;

  const [firstX, firstZ] = [range.minX >> 3, range.minZ >> 3];
  const side = (range.maxX >> 3) - firstX + 1;
  const slots = Array.from({ length: side * side }, (_, index): Slot => {
    const [x, z] = [firstX + (index % side), firstZ + Math.floor(index / side)];
    const { minY, maxY } = volumesUnder({ minX: x * 8, minZ: z * 8, maxX: x * 8 + 7, maxZ: z * 8 + 7 });
    return { x, z, minY: Math.floor(minY / cellSize), maxY: Math.ceil(maxY / cellSize), edited: new Map() };
  });
  const draftAt = (x: number, z: number): Slot => slots[(z - firstZ) * side + x - firstX];
  const generated = GeneratedGround.of(terrain);
  for (const { x, z, maxY } of slots) {
    if (maxY === -Infinity) continue;
    generated.stackAt(x, z, level);
    yield;
  }

  const { spans = [], bricks = [], whole = [], thinned = new Int8Array(0), offsets, cover } = snapshot ?? {};
  for (let at = 0; at < spans.length; at += 4) {
    const slot = draftAt(spans[at] >> level, spans[at + 1] >> level);
    tallest = Math.max(tallest, (spans[at + 3] - spans[at + 2]) * BRICK_SIDE * terrain.cellSize);
    slot.minY = Math.min(slot.minY, (spans[at + 2] * BRICK_SIDE) >> level);
    slot.maxY = Math.max(slot.maxY, Math.ceil((spans[at + 3] * BRICK_SIDE) / scale));
  }
  for (let at = 0; at < bricks.length; at += 4) {
    const corner = [0, 1, 2].map((axis) => (bricks[at + axis] * BRICK_SIDE) >> level);
    const { x, z, edited } = draftAt(corner[0] >> 3, corner[2] >> 3);
    const [y, number] = [corner[1] >> 3, bricks[at + 3]];
    if (level === 0) {
      edited.set(y, whole[number]);
    } else {
      const brick = edited.get(y) ?? (generated.stackAt(x, z, level).brickAt(y) ?? EMPTY_BRICK).slice();
      placeThinned(thinned, number * thinnedBytes(level), corner, level, brick);
      edited.set(y, brick);
    }
    if (at % 1024 === 1020) yield;
  }

  const stackOf = (slot: Slot): Stack => {
    const { x, z, edited } = slot;
    if (edited.size === 0 && !offsets && !cover) return generated.stackAt(x, z, level);
    const firstY = Math.min(...edited.keys());
    const own = new Stack(x, z, {
      offsets: offsets && readColumns(offsets, new Int32Array(BRICK_COLUMNS), slot, range, level),
      cover: cover && readColumns(cover, new Uint8Array(BRICK_COLUMNS), slot, range, level),
      firstY,
      bricks: Array.from({ length: Math.max(...edited.keys()) - firstY + 1 }, (_, index) => {
        const brick = edited.get(firstY + index);
        return brick && level > 0 ? seal(brick) : brick;
      }),
    });
    return own.over(generated.stackAt(x, z, level));
  };
  return {
    range,
    firstX: range.minX + CHUNK_MARGIN,
    firstZ: range.minZ + CHUNK_MARGIN,
    cellSize,
    heights: earlier?.heights ?? (yield* generateHeights(terrain, range, level)),
    slots: slots.map((slot) => ({ stack: stackOf(slot), minY: slot.minY, maxY: slot.maxY })),
    tallest,
  };
}

/** Takes a column. */
export function slotAt({ range, slots }: ChunkLattice, x: number, z: number): LatticeStack {
  const side = (range.maxX >> 3) - (range.minX >> 3) + 1;
  return slots[((z >> 3) - (range.minZ >> 3)) * side + (x >> 3) - (range.minX >> 3)];
}

/** Some of its columns. Undefined where no field comes near them. */
export function blockOf(lattice: ChunkLattice, columns: GridRange): Block | undefined {
  const { range, heights, cellSize } = lattice;
  let hasFields = false;
  for (let z = columns.minZ & ~7; z <= columns.maxZ; z += BRICK_SIDE) {
    for (let x = columns.minX & ~7; x <= columns.maxX; x += BRICK_SIDE) {
      const { stack, minY, maxY } = slotAt(lattice, x, z);
      hasFields ||= minY <= maxY || stack.bricks.length > 0;
    }
  }
  if (!hasFields) return undefined;

  const [width, stride] = [columns.maxX - columns.minX + 1, range.maxX - range.minX + 1];
  const own = new Float32Array(width * (columns.maxZ - columns.minZ + 1));
  for (let z = columns.minZ, at = 0; z <= columns.maxZ; z++) {
    const start = (z - range.minZ) * stride + columns.minX - range.minX;
    for (let x = 0; x < width; x++) own[at++] = heights[start + x];
  }
  return new Block(columns, cellSize, own, (x, z) => slotAt(lattice, x * BRICK_SIDE, z * BRICK_SIDE).stack);
}

/** A bit for each x, and above those for each z, at which the bricks of two stacks differ. */
function columnsDiffering(ours: Stack, theirs: Stack): number {
  let bits = 0;
  const { firstY, length } = spanOf(ours, theirs);
  for (let y = firstY; y < firstY + length; y++) {
    const [a, b] = [ours.brickAt(y) ?? EMPTY_BRICK, theirs.brickAt(y) ?? EMPTY_BRICK];
    if (a !== b) bits |= compareBricks(a, b) & 0xffff;
  }
  return bits;
}

/** Where the fields of two lattices of one chunk differ. */
export function changedColumns({ range, slots }: ChunkLattice, earlier: ChunkLattice): GridRange[] {
  const side = (range.maxX >> 3) - (range.minX >> 3) + 1;
  return slots.flatMap(({ stack, minY, maxY }, index) => {
    const [column, row, before] = [index % side, Math.floor(index / side), earlier.slots[index]];
    // The skirt reads the extents of whole stacks, on both sides of the border.
    const isAtRim = Math.min(column, row, side - 1 - column, side - 1 - row) <= 1;
    const bits =
      isAtRim && (minY !== before.minY || maxY !== before.maxY)
        ? 0xffff
        : columnsDiffering(stack, before.stack);
    if (bits === 0) return [];
    const [x, z] = [((range.minX >> 3) + column) * BRICK_SIDE, ((range.minZ >> 3) + row) * BRICK_SIDE];
    const [xs, zs] = [bits & 0xff, bits >> 8];
    return {
      minX: x + lowestBit(xs),
      minZ: z + lowestBit(zs),
      maxX: x + 31 - Math.clz32(xs),
      maxZ: z + 31 - Math.clz32(zs),
    };
  });
}
