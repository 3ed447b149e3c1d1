import { sampleHeights } from "../ground/sample-heights.js";
import type { Vec3 } from "../math/geometry.js";
import type { Terrain } from "../terrain/terrain.js";

/** Cells along a collider tile's side. */
export const COLLIDER_CELLS = 64;

/** A square of solid ground at full resolution. Its cells split from (x+1, z) to (x, z+1). */
export interface Collider {
  readonly kind: "collider";
  readonly key: string;
  /** Its centre in the world, at a height near its own. */
  readonly center: Vec3;
  /** Its side in metres. */
  readonly size: number;
  /** Samples along its side. */
  readonly side: number;
  /** Above `center.y`; row-major from the least x and z, with rows along x. */
  readonly heights: Float32Array;
}

/** `x` and `z` count tiles from the origin. */
export function colliderKey(x: number, z: number): string {
  return `collider ${x}/${z}`;
}

export function buildCollider(terrain: Terrain, x: number, z: number): Collider {
  const size = COLLIDER_CELLS * terrain.cellSize;
  const side = COLLIDER_CELLS + 1;
  const heights = new Float32Array(side * side);
  sampleHeights(
    terrain,
    { x: x * size, z: z * size, columns: side, rows: side, spacing: terrain.cellSize },
    heights,
  );

  const y = Math.round(heights[heights.length >> 1]);
  for (let index = 0; index < heights.length; index++) heights[index] -= y;
  const center = { x: (x + 0.5) * size, y, z: (z + 0.5) * size };
  return { kind: "collider", key: colliderKey(x, z), center, size, side, heights };
}
