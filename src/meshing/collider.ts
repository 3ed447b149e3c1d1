/** The pieces that solid ground is made of, for one square of cells each. */
import { BRICK_SIDE } from "../ground/brick.js";
import type { Ground } from "../ground/ground.js";
import { materialInGround } from "../ground/materials.js";
import { sampleOnLattice } from "../ground/sample-heights.js";
import { HEIGHT_STEPS_PER_METRE, type Vec3 } from "../math/geometry.js";

/** A square heightfield at full resolution. Its cells split from (x+1, z) to (x, z+1). */
export interface HeightfieldCollider {
  readonly kind: "collider";
  /** Unique in the scene. A piece replaces the one with its key. */
  readonly key: string;
  /** Its centre in the world, at a height near its own. Pieces with one key have one centre. */
  readonly center: Vec3;
  /** Its side in metres. */
  readonly size: number;
  /** That of the material at one point of it. */
  readonly friction: number;
  /** Samples along its side. */
  readonly side: number;
  /** Above `center.y`; row-major from the least x and z, with rows along x. */
  readonly heights: Float32Array;
}

/** Some of the triangles in 8³ cells that a heightfield cannot show. */
export interface MeshCollider extends Pick<HeightfieldCollider, "key" | "center" | "friction"> {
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

export function buildHeightfield(ground: Ground, square: Square, friction: number): HeightfieldCollider {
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
