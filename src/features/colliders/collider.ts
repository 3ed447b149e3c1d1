/** The pieces that solid ground is made of, for one square of cells each. */
import { BRICK_SIDE } from "../../ground/brick.js";
import type { Ground } from "../../ground/ground.js";
import { materialInGround } from "../../ground/materials.js";
import { sampleOnLattice } from "../../ground/sample-heights.js";
import { HEIGHT_STEPS_PER_METRE, type Vec3 } from "../../base/geometry.js";

/** A square heightfield at full resolution. Its cells split from (x+1, z) to (x, z+1). Level ground comes in pieces whose heights are all the same. */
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

/** The height surface over a square, edits included. */
export interface SquareHeights {
  readonly square: Square;
  /** A whole number of metres near the heights, which sculpting does not change. */
  readonly y: number;
  /** Samples along its side. */
  readonly side: number;
  /** Above `y`, in the order of a heightfield's. */
  readonly heights: Float32Array;
  /** Above 0, and without the edits. */
  readonly generated: Float32Array;
}

/** The index of a square's first sample among those of a larger square. */
function cornerIn({ square, side }: SquareHeights, { x, z }: Square): number {
  return ((z - square.z) * side + x - square.x) * BRICK_SIDE;
}

/** `around` saves generating the heights again. Its square must cover this one. */
export function sampleSquare(ground: Ground, square: Square, around?: SquareHeights): SquareHeights {
  if (around?.square === square) return around;
  const { cellSize } = ground;
  const side = square.side * BRICK_SIDE + 1;
  const [firstX, firstZ] = [square.x * BRICK_SIDE, square.z * BRICK_SIDE];
  const generated = new Float32Array(side * side);
  if (around) {
    for (let row = 0, at = cornerIn(around, square); row < side; row++, at += around.side)
      generated.set(around.generated.subarray(at, at + side), row * side);
  } else {
    const grid = { x: firstX * cellSize, z: firstZ * cellSize, columns: side, rows: side, spacing: cellSize };
    sampleOnLattice(ground.terrain, grid, generated);
  }
  const y = Math.round(generated[generated.length >> 1]);
  const heights = new Float32Array(side * side);
  for (let index = 0; index < heights.length; index++) heights[index] = generated[index] - y;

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
  return { square, y, side, heights, generated };
}

/** The height of a square of one stack, which the samples must cover. Undefined unless all its samples have the same. */
export function levelOf(samples: SquareHeights, stack: Square): number | undefined {
  const { y, side, heights } = samples;
  const first = cornerIn(samples, stack);
  for (let row = 0; row <= BRICK_SIDE; row++) {
    for (let column = 0; column <= BRICK_SIDE; column++)
      if (heights[first + row * side + column] !== heights[first]) return undefined;
  }
  return y + heights[first];
}

export function buildHeightfield(
  ground: Ground,
  square: Square,
  friction: number,
  around?: SquareHeights,
): HeightfieldCollider {
  const { cellSize } = ground;
  const { y, side, heights } = sampleSquare(ground, square, around);
  const size = (side - 1) * cellSize;
  const middleOf = (stack: number): number => stack * BRICK_SIDE * cellSize + size / 2;
  const center = { x: middleOf(square.x), y, z: middleOf(square.z) };
  return { kind: "collider", key: heightfieldKey(square), center, size, friction, side, heights };
}
