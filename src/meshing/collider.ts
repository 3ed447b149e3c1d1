/** The pieces that solid ground is made of, for one square of cells each. */
import { BRICK_COLUMNS, BRICK_SIDE, PLANE_LIFT } from "../ground/brick.js";
import { CELL_TRIANGLES } from "../ground/cell.js";
import type { Ground } from "../ground/ground.js";
import { materialInGround } from "../ground/materials.js";
import { sampleOnLattice } from "../ground/sample-heights.js";
import type { Site } from "../ground/site.js";
import { HEIGHT_STEPS_PER_METRE, type Vec3 } from "../math/geometry.js";

/** A mesh shape costs about 2 µs a triangle to build, on the main thread. */
const PIECE_TRIANGLES = 256;

/** A square heightfield at full resolution. Its cells split from (x+1, z) to (x, z+1). */
export interface Collider {
  readonly kind: "collider";
  readonly key: string;
  /** Its centre in the world, at a height near its own. Pieces with one key have one centre. */
  readonly center: Vec3;
  /** Its side in metres. */
  readonly size: number;
  readonly friction: number;
  /** Samples along its side. */
  readonly side: number;
  /** Above `center.y`; row-major from the least x and z, with rows along x. */
  readonly heights: Float32Array;
}

/** Some of the triangles in 8³ cells that a heightfield cannot show. */
export interface MeshCollider extends Pick<Collider, "key" | "center" | "friction"> {
  readonly kind: "mesh-collider";
  /** x, y and z of each vertex, from the centre. */
  readonly positions: Float32Array;
  /** Wound as a chunk's are. */
  readonly indices: Uint16Array;
}

/** Counted in stacks. */
export interface Square {
  readonly x: number;
  readonly z: number;
  readonly side: number;
}

export function heightfieldKey({ x, z, side }: Square): string {
  return `collider ${x}/${z}+${side}`;
}

export function frictionAt(ground: Ground, point: () => Vec3): number {
  const { materials } = ground.terrain.recipe;
  const isUniform = materials.every(({ friction }) => friction === materials[0].friction);
  return materials[isUniform ? 0 : materialInGround(ground, point())].friction;
}

export function buildHeightfield(ground: Ground, square: Square, friction: number): Collider {
  const { cellSize } = ground;
  const side = square.side * BRICK_SIDE + 1;
  const [firstX, firstZ, size] = [square.x * BRICK_SIDE, square.z * BRICK_SIDE, (side - 1) * cellSize];
  const heights = new Float32Array(side * side);
  const grid = { x: firstX * cellSize, z: firstZ * cellSize, columns: side, rows: side, spacing: cellSize };
  sampleOnLattice(ground.terrain, grid, heights);
  const y = Math.round(heights[heights.length >> 1]);
  for (let index = 0; index < heights.length; index++) heights[index] -= y;

  const stacks = {
    minX: square.x,
    minZ: square.z,
    maxX: square.x + square.side,
    maxZ: square.z + square.side,
  };
  for (const { x, z, offsets } of ground.edits.stacksIn(stacks)) {
    offsets?.forEach((offset, at) => {
      const [column, row] = [x * BRICK_SIDE + (at & 7) - firstX, z * BRICK_SIDE + (at >> 3) - firstZ];
      if (column < side && row < side) heights[row * side + column] += offset / HEIGHT_STEPS_PER_METRE;
    });
  }
  const center = { x: grid.x + size / 2, y, z: grid.z + size / 2 };
  return { kind: "collider", key: heightfieldKey(square), center, size, friction, side, heights };
}

/** Triangles by the brick that they lie in. A vertex below zero is a corner of the grid, by its place in the block. */
function groupTriangles(site: Site, hasGrid: boolean): Map<number, number[]> {
  const { positions, indices, block } = site;
  const groups = new Map<number, number[]>();
  const levelOf = (vertex: number): number =>
    vertex < 0 ? block.levels[~vertex] : positions[3 * vertex + 1];
  const add = (a: number, b: number, c: number): void => {
    const brickY = Math.floor((levelOf(a) + levelOf(b) + levelOf(c)) / (3 * BRICK_SIDE));
    const group = groups.get(brickY);
    if (group) group.push(a, b, c);
    else groups.set(brickY, [a, b, c]);
  };
  for (let column = 0; column < BRICK_COLUMNS; column++) {
    if (hasGrid && !site.opened[column]) {
      const corners = CELL_TRIANGLES.map(
        ([x, z]) => ~(((column >> 3) + z) * block.columns + (column & 7) + x),
      );
      add(corners[0], corners[1], corners[2]);
      add(corners[3], corners[4], corners[5]);
    }
    for (let at = site.columnStarts[column]; at < site.columnStarts[column + 1]; at += 3) {
      add(indices[at], indices[at + 1], indices[at + 2]);
    }
  }
  return groups;
}

/** Where a column is opened no heightfield will do, and the rest of the site's grid goes into the meshes too. */
export function buildMeshes(ground: Ground, site: Site): MeshCollider[] {
  const { block, x, z } = site;
  const { cellSize } = ground;
  const half = BRICK_SIDE / 2;
  const pieces: MeshCollider[] = [];
  const numbers = new Int32Array(block.levels.length + site.positions.length / 3);
  for (const [y, triangles] of groupTriangles(site, site.opened.includes(1))) {
    const middleY = y * BRICK_SIDE + half;
    const center = {
      x: (x * BRICK_SIDE + half) * cellSize,
      y: middleY * cellSize + PLANE_LIFT,
      z: (z * BRICK_SIDE + half) * cellSize,
    };
    const count = triangles.length / 3;
    const parts = Math.ceil(count / PIECE_TRIANGLES);
    for (let part = 0; part < parts; part++) {
      const corners = triangles.slice(
        3 * Math.floor((count * part) / parts),
        3 * Math.floor((count * (part + 1)) / parts),
      );
      const indices = new Uint16Array(corners.length);
      const cells: number[] = [];
      numbers.fill(-1);
      corners.forEach((vertex, at) => {
        const slot = vertex + block.levels.length;
        if (numbers[slot] < 0) {
          numbers[slot] = cells.length / 3;
          if (vertex < 0)
            cells.push(~vertex % block.columns, block.levels[~vertex], Math.floor(~vertex / block.columns));
          else
            cells.push(
              site.positions[3 * vertex],
              site.positions[3 * vertex + 1],
              site.positions[3 * vertex + 2],
            );
        }
        indices[at] = numbers[slot];
      });
      const positions = new Float32Array(cells.length);
      for (let at = 0; at < cells.length; at++)
        positions[at] = (cells[at] - (at % 3 === 1 ? middleY : half)) * cellSize;

      const middle = 3 * Math.floor(positions.length / 6);
      const friction = frictionAt(ground, () => ({
        x: center.x + positions[middle],
        y: center.y + positions[middle + 1],
        z: center.z + positions[middle + 2],
      }));
      pieces.push({
        kind: "mesh-collider",
        key: `collider ${x}/${y}/${z}#${part}`,
        center,
        friction,
        positions,
        indices,
      });
    }
  }
  return pieces;
}
