import { HEIGHT_STEPS_PER_METRE, type Vec3 } from "../math/geometry.js";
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

/** The cells of a column that one word of signs covers: three bricks, and a spare one for the top corners. */
export const WORD_CELLS = 24;

/** The steps to the six samples that share an edge with one. */
export const NEIGHBOURS: readonly Vec3[] = [
  { x: 0, y: -1, z: 0 },
  { x: -1, y: 0, z: 0 },
  { x: 1, y: 0, z: 0 },
  { x: 0, y: 0, z: -1 },
  { x: 0, y: 0, z: 1 },
  { x: 0, y: 1, z: 0 },
];

/** The signs of 32 samples from `firstY` up, for a height surface at `level`. */
export function signsUnder(level: number, firstY: number): number {
  const count = Math.ceil(level) - firstY;
  return count <= 0 ? 0 : count >= 32 ? -1 : ~(-1 << count);
}

export function lowestBit(bits: number): number {
  return 31 - Math.clz32(bits & -bits);
}

/**
 * A rectangle of lattice columns, each from the depths to the sky, laid out for quick reading.
 * All coordinates count samples from the world's origin.
 */
export class Block {
  readonly range: GridRange;
  readonly cellSize: number;
  readonly columns: number;
  readonly generated: Float32Array;
  /** In metres, sculpting included. */
  readonly heights: Float64Array;
  /** The same heights as y coordinates of the lattice. None is a whole number. */
  readonly levels: Float64Array;
  readonly stacks: Stack[] = [];
  /** After `crossing`: how squarely the edge met the field that it crossed, from 0 to 1, or -1 for the height surface. */
  squareness = 0;
  readonly #stackX: number;
  readonly #stackZ: number;
  readonly #stackColumns: number;
  readonly #top: ColumnTop = { height: 0, generated: 0, cover: 0 };

  constructor(
    range: GridRange,
    cellSize: number,
    generated: Float32Array,
    stackAt: (x: number, z: number) => Stack,
  ) {
    this.range = range;
    this.cellSize = cellSize;
    this.columns = range.maxX - range.minX + 1;
    this.generated = generated;
    this.#stackX = range.minX >> 3;
    this.#stackZ = range.minZ >> 3;
    this.#stackColumns = (range.maxX >> 3) - this.#stackX + 1;
    for (let z = this.#stackZ; z <= range.maxZ >> 3; z++) {
      for (let x = this.#stackX; x <= range.maxX >> 3; x++) this.stacks.push(stackAt(x, z));
    }

    const both = new Float64Array(2 * generated.length);
    const heights = (this.heights = both.subarray(0, generated.length));
    const levels = (this.levels = both.subarray(generated.length));
    for (let z = range.minZ, index = 0; z <= range.maxZ; z++) {
      for (let x = range.minX; x <= range.maxX; x++, index++) {
        const { offsets } = this.stackAt(x, z);
        heights[index] =
          generated[index] + (offsets ? offsets[columnIndex(x, z)] / HEIGHT_STEPS_PER_METRE : 0);
        levels[index] = (heights[index] - PLANE_LIFT) / cellSize;
      }
    }
  }

  /** Into `generated`, `heights` and `levels`. */
  indexOf(x: number, z: number): number {
    return (z - this.range.minZ) * this.columns + x - this.range.minX;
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
    const { firstY, bricks } = this.stackAt(x, z);
    const column = columnIndex(x, z);
    let signs = signsUnder(this.levelAt(x, z), brickY * 8);
    const end = Math.min(brickY + 4, firstY + bricks.length);
    for (let y = Math.max(brickY, firstY); y < end; y++) {
      const brick = bricks[y - firstY];
      if (!brick) continue;
      const shift = (y - brickY) * 8;
      signs =
        (signs | ((brick[FILL_SIGNS + column] & 0xff) << shift)) &
        ~((brick[CARVE_SIGNS + column] & 0xff) << shift);
    }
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
}
