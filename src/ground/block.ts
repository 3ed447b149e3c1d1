import { HEIGHT_STEPS_PER_METRE, type Vec3 } from "../base/geometry.js";
import { signsUnder } from "../kernels/lattice.js";
import type { ColumnTop } from "../terrain/geology.js";
import {
  CARVE,
  CARVE_SIGNS,
  columnIndex,
  EMPTY_BRICK,
  FILL,
  FILL_SIGNS,
  MATERIAL,
  PLANE_LIFT,
  sampleIndexInBrick,
  STEPS_PER_CELL,
  type Brick,
} from "./brick.js";
import type { GridRange } from "./edit-tree.js";
import type { Stack } from "./stack.js";

/** The steps to the six samples that share an edge with one. */
export const NEIGHBOURS: readonly Vec3[] = [
  { x: 0, y: -1, z: 0 },
  { x: -1, y: 0, z: 0 },
  { x: 1, y: 0, z: 0 },
  { x: 0, y: 0, z: -1 },
  { x: 0, y: 0, z: 1 },
  { x: 0, y: 1, z: 0 },
];

function writeLevels(heights: Float64Array, cellSize: number, levels: Float64Array): void {
  for (let at = 0; at < heights.length; at++) levels[at] = (heights[at] - PLANE_LIFT) / cellSize;
}

function joinSigns(first: Brick, second: Brick, third: Brick, fourth: Brick, at: number): number {
  return (first[at] & 0xff) | ((second[at] & 0xff) << 8) | ((third[at] & 0xff) << 16) | (fourth[at] << 24);
}

function applySigns(signs: number, brick: Brick, column: number, layer: number): number {
  return (
    (signs | ((brick[FILL_SIGNS + column] & 0xff) << (8 * layer))) &
    ~((brick[CARVE_SIGNS + column] & 0xff) << (8 * layer))
  );
}

/**
 * A rectangle of lattice columns, each from the depths to the sky, laid out for quick reading.
 * All coordinates count samples from the world's origin.
 */
export class Block {
  readonly range: GridRange;
  /** The range's corner again. Engines keep an area's fields as doubles, and hot loops want whole numbers. */
  readonly minX: number;
  readonly minZ: number;
  readonly cellSize: number;
  readonly columns: number;
  readonly generated: Float32Array;
  /** In metres, sculpting included. */
  readonly heights: Float64Array;
  /** The same heights as y coordinates of the lattice. None is a whole number. */
  readonly levels: Float64Array;
  readonly stacks: Stack[] = [];
  /** Its bricks hold the samples from the first of these up to the second. They are equal where it has none. */
  readonly footY: number;
  readonly topY: number;
  /** After `crossing`: how squarely the edge met the field that it crossed, from 0 to 1, or -1 for the height surface. */
  squareness = 0;
  readonly #stackX: number;
  readonly #stackZ: number;
  readonly #stackColumns: number;
  readonly #top: ColumnTop = { height: 0, generated: 0, cover: 0 };

  /** `generated` may be a block over the same range, whose heights are then shared as far as they are the same. */
  constructor(
    range: GridRange,
    cellSize: number,
    generated: Float32Array | Block,
    stackAt: (x: number, z: number) => Stack,
  ) {
    this.range = range;
    this.cellSize = cellSize;
    this.columns = (range.maxX - range.minX + 1) | 0;
    this.generated = generated instanceof Block ? generated.generated : generated;
    this.minX = range.minX | 0;
    this.minZ = range.minZ | 0;
    this.#stackX = range.minX >> 3;
    this.#stackZ = range.minZ >> 3;
    this.#stackColumns = (range.maxX >> 3) - this.#stackX + 1;
    let [firstY, endY] = [Infinity, -Infinity];
    for (let z = this.#stackZ; z <= range.maxZ >> 3; z++) {
      for (let x = this.#stackX; x <= range.maxX >> 3; x++) {
        const stack = stackAt(x, z);
        this.stacks.push(stack);
        if (stack.bricks.length === 0) continue;
        firstY = Math.min(firstY, stack.firstY);
        endY = Math.max(endY, stack.endY);
      }
    }
    if (firstY > endY) firstY = endY = 0;
    this.footY = (firstY * 8) | 0;
    this.topY = (endY * 8) | 0;

    if (
      generated instanceof Block &&
      this.stacks.every(({ offsets }, at) => offsets === generated.stacks[at].offsets)
    ) {
      this.heights = generated.heights;
      this.levels = generated.levels;
    } else {
      const both = new Float64Array(2 * this.generated.length);
      this.heights = both.subarray(0, this.generated.length);
      this.levels = both.subarray(this.generated.length);
      this.heights.set(this.generated);
      this.#sculpt();
      writeLevels(this.heights, cellSize, this.levels);
    }
  }

  /** The columns of cells whose corners it holds. */
  get cells(): GridRange {
    const { minX, minZ, maxX, maxZ } = this.range;
    return { minX, minZ, maxX: maxX - 1, maxZ: maxZ - 1 };
  }

  /** Into `generated`, `heights` and `levels`. */
  indexOf(x: number, z: number): number {
    return (z - this.minZ) * this.columns + x - this.minX;
  }

  /** Into `stacks`. */
  stackIndexOf(x: number, z: number): number {
    return ((z >> 3) - this.#stackZ) * this.#stackColumns + (x >> 3) - this.#stackX;
  }

  stackAt(x: number, z: number): Stack {
    return this.stacks[this.stackIndexOf(x, z)];
  }

  brickAt(x: number, y: number, z: number): Brick {
    return this.stackAt(x, z).brickAt(y >> 3) ?? EMPTY_BRICK;
  }

  levelAt(x: number, z: number): number {
    return this.levels[this.indexOf(x, z)];
  }

  coverAt(x: number, z: number): number {
    return this.stackAt(x, z).cover?.[columnIndex(x, z)] ?? 0;
  }

  /** The result is reused by the next call. */
  topAt(x: number, z: number): ColumnTop {
    const top = this.#top;
    top.height = this.heights[this.indexOf(x, z)];
    top.generated = this.generated[this.indexOf(x, z)];
    top.cover = this.coverAt(x, z);
    return top;
  }

  /** The material that a brush or a rock gave a sample, or -1. */
  givenMaterial(x: number, y: number, z: number): number {
    return this.brickAt(x, y, z)[MATERIAL + sampleIndexInBrick(x, y, z)] - 1;
  }

  isSolid(x: number, y: number, z: number): boolean {
    const brick = this.brickAt(x, y, z);
    const at = sampleIndexInBrick(x, y, z);
    return brick[CARVE + at] >= 0 && (brick[FILL + at] < 0 || y < this.levelAt(x, z));
  }

  /** A bit for each solid sample among the 32 from the foot of a brick upward. */
  signs(x: number, brickY: number, z: number): number {
    let signs = signsUnder(this.levelAt(x, z), brickY * 8);
    for (let layer = 0; layer < 4; layer++) {
      signs = applySigns(signs, this.brickAt(x, (brickY + layer) * 8, z), columnIndex(x, z), layer);
    }
    return signs;
  }

  /** `signs` for each column of a range, laid out as `levels` is. */
  readSigns(brickY: number, range = this.range): Int32Array {
    const { levels } = this;
    const signs = new Int32Array(levels.length);
    this.#forEachStack(range, (firstX, firstZ, lastX, lastZ) => {
      const first = this.brickAt(firstX, brickY * 8, firstZ);
      const second = this.brickAt(firstX, brickY * 8 + 8, firstZ);
      const third = this.brickAt(firstX, brickY * 8 + 16, firstZ);
      const fourth = this.brickAt(firstX, brickY * 8 + 24, firstZ);
      for (let z = firstZ; z <= lastZ; z++) {
        const end = columnIndex(lastX, z);
        for (
          let column = columnIndex(firstX, z), at = this.indexOf(firstX, z);
          column <= end;
          column++, at++
        ) {
          const fill = joinSigns(first, second, third, fourth, FILL_SIGNS + column);
          const carve = joinSigns(first, second, third, fourth, CARVE_SIGNS + column);
          signs[at] = (signsUnder(levels[at], brickY * 8) | fill) & ~carve;
        }
      }
    });
    return signs;
  }

  /**
   * How far along the edge from a solid sample to the air next to it the surface lies. `y - height` is no distance, and
   * blending it with the fields would move cliffs that no brush touched. So each is crossed by itself.
   */
  crossing(x: number, y: number, z: number, airX: number, airY: number, airZ: number): number {
    const solid = this.brickAt(x, y, z);
    const air = this.brickAt(airX, airY, airZ);
    const from = sampleIndexInBrick(x, y, z);
    const to = sampleIndexInBrick(airX, airY, airZ);
    const depth = this.levelAt(x, z) - y;
    const airDepth = this.levelAt(airX, airZ) - airY;

    let t = 1;
    let span = -STEPS_PER_CELL;
    if (airDepth < 0 && air[FILL + to] >= 0) {
      t = depth > 0 ? depth / (depth - airDepth) : 0;
      const fill = solid[FILL + from];
      const fillSpan = air[FILL + to] - fill;
      if (fill < 0 && -(fill + 0.5) > t * fillSpan) t = -(fill + 0.5) / (span = fillSpan);
    }
    if (air[CARVE + to] < 0) {
      const carve = solid[CARVE + from];
      const carveSpan = carve - air[CARVE + to];
      if (carve + 0.5 < t * carveSpan) t = (carve + 0.5) / (span = carveSpan);
    }
    this.squareness = Math.min(span / STEPS_PER_CELL, 1);
    return t;
  }

  /** How the height surface climbs along an axis at a column that is not on the block's border. */
  slopeAt(x: number, z: number, axis: "x" | "z"): number {
    const index = this.indexOf(x, z);
    const stride = axis === "x" ? 1 : this.columns;
    return (this.levels[index + stride] - this.levels[index - stride]) / 2;
  }

  /** Visits the part of a range that lies in each stack. */
  #forEachStack(
    range: GridRange,
    visit: (firstX: number, firstZ: number, lastX: number, lastZ: number) => void,
  ): void {
    for (let z = range.minZ | 0; z <= range.maxZ; z = (z | 7) + 1) {
      for (let x = range.minX | 0; x <= range.maxX; x = (x | 7) + 1) {
        visit(x, z, Math.min(x | 7, range.maxX | 0), Math.min(z | 7, range.maxZ | 0));
      }
    }
  }

  #sculpt(): void {
    this.#forEachStack(this.range, (firstX, firstZ, lastX, lastZ) => {
      const { offsets } = this.stackAt(firstX, firstZ);
      for (let z = firstZ; offsets && z <= lastZ; z++) {
        for (let x = firstX; x <= lastX; x++)
          this.heights[this.indexOf(x, z)] += offsets[columnIndex(x, z)] / HEIGHT_STEPS_PER_METRE;
      }
    });
  }
}
