import { cross, dot, lengthOf, type Vec3 } from "../base/geometry.js";
import { finish } from "../base/steps.js";
import type { Block } from "./block.js";
import { PLANE_LIFT } from "./brick.js";
import { heightInCell, type CellCorners } from "./cell.js";
import { Marcher } from "./march.js";
import type { Stack } from "./stack.js";

/** Stands for a column's grid triangles, where others are named by the place of their first index. */
export const ON_GRID = -1;

/** Where a vertical line meets the ground. */
export interface Floor {
  y: number;
  triangle: number;
  /** Whether the point that was asked about lies inside the rock under it. */
  isAbove: boolean;
}

/** Queries stay this far inside a column, so that they never run along one of its walls. */
const INSET_U = 1e-9;
const INSET_V = 1.7e-9;
/** Rays hit this far outside a triangle, in shares of it, so that none slips between two. */
const EDGE_SLACK = 1e-9;

let marcher: Marcher | undefined;

/** The triangles of 8² columns of cells that edits or volumes come near, kept for queries. */
export class MeshedStack {
  /** Counts stacks from the origin. */
  readonly x: number;
  readonly z: number;
  /** The edited stacks that it was made from. */
  readonly sources: readonly Stack[];
  readonly block: Block;
  /** These four are as in `Marcher` and `Surface`. */
  readonly opened: Uint8Array;
  readonly columnStarts: Int32Array;
  readonly positions: Float64Array;
  readonly indices: Int32Array;
  readonly #corners: CellCorners = { h00: 0, h10: 0, h01: 0, h11: 0 };

  /** The block holds exactly the corners of the cells. */
  constructor(block: Block, sources: readonly Stack[]) {
    const { minX, minZ } = block.range;
    marcher ??= new Marcher();
    finish(marcher.march(block, block.cells));
    const { surface } = marcher;
    this.x = minX >> 3;
    this.z = minZ >> 3;
    this.sources = sources;
    this.block = block;
    this.opened = marcher.opened;
    this.columnStarts = marcher.columnStarts;
    this.positions = surface.positions.slice(0, 3 * surface.vertexCount);
    this.indices = surface.indices.slice(0, surface.indexCount);
  }

  /** Of the height surface. The result is reused by the next call. */
  cornersOf(column: number): CellCorners {
    const { heights, columns } = this.block;
    const at = (column >> 3) * columns + (column & 7);
    const corners = this.#corners;
    corners.h00 = heights[at];
    corners.h10 = heights[at + 1];
    corners.h01 = heights[at + columns];
    corners.h11 = heights[at + columns + 1];
    return corners;
  }

  /** Whether a column is nothing but its two grid triangles. */
  isPlain(column: number): boolean {
    return this.columnStarts[column] === this.columnStarts[column + 1];
  }

  /** The first floor at or under `y` at fractions of a column; from inside rock, the floor next above. */
  findFloor(column: number, u: number, v: number, y: number, floor: Floor): void {
    const { positions, indices } = this;
    const x = (column & 7) + Math.min(Math.max(u, INSET_U), 1 - INSET_U);
    const z = (column >> 3) + Math.min(Math.max(v, INSET_V), 1 - INSET_V);
    let [below, belowTriangle, above, aboveTriangle, nextFloor, nextFloorTriangle] = [
      -Infinity,
      ON_GRID,
      Infinity,
      ON_GRID,
      Infinity,
      ON_GRID,
    ];
    if (!this.opened[column]) {
      const height = heightInCell(this.cornersOf(column), u, v);
      if (height <= y) below = height;
      else above = nextFloor = height;
    }

    for (let at = this.columnStarts[column]; at < this.columnStarts[column + 1]; at += 3) {
      const a = 3 * indices[at];
      const b = 3 * indices[at + 1];
      const c = 3 * indices[at + 2];
      const toA = sideOf(positions, b, c, x, z);
      const toB = sideOf(positions, c, a, x, z);
      const toC = sideOf(positions, a, b, x, z);
      if (toA > 0 !== toB > 0 || toA > 0 !== toC > 0) continue;
      const rise = toB * (positions[b + 1] - positions[a + 1]) + toC * (positions[c + 1] - positions[a + 1]);
      const height = (positions[a + 1] + rise / (toA + toB + toC)) * this.block.cellSize + PLANE_LIFT;
      const isFloor = toA > 0;
      if (height <= y) {
        if (isFloor && height > below) [below, belowTriangle] = [height, at];
        continue;
      }
      if (height < above) [above, aboveTriangle] = [height, at];
      if (isFloor && height < nextFloor) [nextFloor, nextFloorTriangle] = [height, at];
    }
    floor.isAbove = nextFloor < Infinity && (aboveTriangle === nextFloorTriangle || below === -Infinity);
    floor.y = floor.isAbove ? nextFloor : below;
    floor.triangle = floor.isAbove ? nextFloorTriangle : belowTriangle;
  }

  /** Of unit length, pointing into the air. */
  normalOf(triangle: number): Vec3 {
    const [u, v] = [this.#edgeOf(triangle, 2), this.#edgeOf(triangle, 1)];
    const { x, y, z } = cross(u, v);
    const length = lengthOf(x, y, z);
    return { x: x / length, y: y / length, z: z / length };
  }

  /**
   * The nearest triangle of a column that a ray meets from the air, as in Möller and Trumbore, "Fast, Minimum Storage
   * Ray/Triangle Intersection" (1997). The distance is in metres.
   */
  intersect(
    column: number,
    origin: Vec3,
    direction: Vec3,
  ): { distance: number; triangle: number } | undefined {
    const { positions, indices } = this;
    const { cellSize, range } = this.block;
    let nearest: { distance: number; triangle: number } | undefined;
    for (let at = this.columnStarts[column]; at < this.columnStarts[column + 1]; at += 3) {
      const [first, second] = [this.#edgeOf(at, 2), this.#edgeOf(at, 1)];
      const across = cross(direction, second);
      const facing = dot(first, across);
      if (facing <= 0) continue;
      const a = 3 * indices[at];
      const offset = {
        x: origin.x / cellSize - range.minX - positions[a],
        y: (origin.y - PLANE_LIFT) / cellSize - positions[a + 1],
        z: origin.z / cellSize - range.minZ - positions[a + 2],
      };
      const turned = cross(offset, first);
      const u = dot(offset, across) / facing;
      const v = dot(direction, turned) / facing;
      if (u < -EDGE_SLACK || v < -EDGE_SLACK || u + v > 1 + EDGE_SLACK) continue;
      const distance = (dot(second, turned) / facing) * cellSize;
      if (distance > -1e-6 && distance < (nearest?.distance ?? Infinity))
        nearest = { distance, triangle: at };
    }
    return nearest;
  }

  /** From a triangle's first corner to another. */
  #edgeOf(triangle: number, corner: number): Vec3 {
    const { positions, indices } = this;
    const from = 3 * indices[triangle];
    const to = 3 * indices[triangle + corner];
    return {
      x: positions[to] - positions[from],
      y: positions[to + 1] - positions[from + 1],
      z: positions[to + 2] - positions[from + 2],
    };
  }
}

/** On which side of an edge a point lies, seen from above. It is never zero, and the reversed edge gives its negative. */
function sideOf(positions: Float64Array, from: number, to: number, x: number, z: number): number {
  const side =
    (positions[from] - x) * (positions[to + 2] - z) - (positions[from + 2] - z) * (positions[to] - x);
  if (side !== 0) return side;
  return (positions[from + 2] - positions[to + 2] || positions[to] - positions[from] || from - to) > 0
    ? 1e-300
    : -1e-300;
}
