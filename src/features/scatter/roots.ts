/** Whether a plant has ground to stand on. */
import { BRICK_SIDE, CARVE, FILL, PLANE_LIFT, sampleIndexInBrick } from "../../ground/brick.js";
import { heightInCell } from "../../ground/cell.js";
import type { GridRange } from "../../ground/edit-tree.js";
import type { Ground } from "../../ground/ground.js";
import { clamp, type Area } from "../../base/geometry.js";

/** In cells: a plant follows a dig or a fill this far down or up. */
export const GIVE = 0.25;
/** Marching cubes bevel the rim of a dig. A plant that the brush itself has spared follows the bevel this far. */
const BEVEL = 2;
/** A plant needs open air over it, for half its height and at most this many metres. */
const MAX_HEADROOM = 2;

/** No footprint has a larger radius, at any scale. */
export const MAX_FOOTPRINT = 64;

/** Whether two heights of an item differ by more than rounding. */
export function hasMoved(y: number, otherY: number): boolean {
  return Math.abs(y - otherY) > 1e-6;
}

/** The height surface as it is sculpted, without digs and fills. */
export function surfaceAt(ground: Ground, x: number, z: number): number {
  const { cellSize } = ground;
  const [cellX, cellZ] = [Math.floor(x / cellSize), Math.floor(z / cellSize)];
  return heightInCell(ground.cornersOf(cellX, cellZ), x / cellSize - cellX, z / cellSize - cellZ);
}

/** The height of a plant's root, or NaN where its ground is gone or buried. Sculpting takes it along. */
export function rootOn(ground: Ground, x: number, z: number, asset: { readonly height: number }): number {
  const { cellSize } = ground;
  const surface = surfaceAt(ground, x, z);
  const give = GIVE * cellSize;
  const { y } = ground.floorAt(x, z, surface + give + clamp(asset.height / 2, 0, MAX_HEADROOM));
  const moved = Math.abs(y - surface);
  return moved <= give || (moved <= BEVEL * cellSize && isOutsideFields(ground, x, surface, z)) ? y : NaN;
}

function isOutsideFields(ground: Ground, x: number, y: number, z: number): boolean {
  const block = ground.meshedStackAt(stackIndex(x, ground), stackIndex(z, ground))?.block;
  const place = [x, y - PLANE_LIFT, z].map((along) => along / ground.cellSize);
  return [FILL, CARVE].every((field) => {
    let distance = 0;
    for (let corner = 0; block && corner < 8; corner++) {
      const [sampleX, sampleY, sampleZ] = place.map(
        (along, axis) => Math.floor(along) + ((corner >> axis) & 1),
      );
      const weight = [sampleX, sampleY, sampleZ].reduce(
        (share, at, axis) => share * (1 - Math.abs(at - place[axis])),
        1,
      );
      distance +=
        weight *
        (block.brickAt(sampleX, sampleY, sampleZ)[field + sampleIndexInBrick(sampleX, sampleY, sampleZ)] +
          0.5);
    }
    return distance >= 0;
  });
}

export function stackIndex(along: number, { cellSize }: Ground): number {
  return Math.floor(Math.floor(along / cellSize) / BRICK_SIDE);
}

/** The stacks whose edits can reach a root in the area. */
export function stacksNear({ minX, minZ, maxX, maxZ }: Area, ground: Ground): GridRange {
  return {
    minX: stackIndex(minX, ground),
    minZ: stackIndex(minZ, ground),
    maxX: stackIndex(maxX + ground.cellSize, ground),
    maxZ: stackIndex(maxZ + ground.cellSize, ground),
  };
}

/** Where the edits of a stack can reach a root. */
export function reachOf({ x, z }: { x: number; z: number }, { cellSize }: Ground): Area {
  const [minX, minZ] = [x * BRICK_SIDE * cellSize, z * BRICK_SIDE * cellSize];
  const side = BRICK_SIDE * cellSize;
  return { minX: minX - cellSize, minZ: minZ - cellSize, maxX: minX + side, maxZ: minZ + side };
}

export function isEditedAt(ground: Ground, x: number, z: number): boolean {
  const { minX, minZ, maxX, maxZ } = stacksNear({ minX: x, minZ: z, maxX: x, maxZ: z }, ground);
  for (let row = minZ; row <= maxZ; row++) {
    for (let column = minX; column <= maxX; column++)
      if (!ground.edits.stackAt(column, row).isEmpty) return true;
  }
  return false;
}
