/** What the ground and the water do to the picture of one brick of smoke. Each array has an entry for each texel of its tile. */
import type { Vec3 } from "../../src/base/geometry.js";
import type { WaterFlow } from "../../src/features/water/flow.js";
import type { Block } from "../../src/ground/block.js";
import { BRICK_SIDE, PLANE_LIFT } from "../../src/ground/brick.js";
import type { Ground } from "../../src/ground/ground.js";
import { Shelter, SHELTER_REACH } from "../../src/ground/shelter.js";
import { texelIndex, TILE_SIDE, TILE_TEXELS } from "./atlas.js";

const HALF = TILE_SIDE / 2;

/** The sample of the lattice that a tile starts with. `brick` counts bricks. */
function originOf({ x, y, z }: Vec3): Vec3 {
  return { x: x * BRICK_SIDE - 1, y: y * BRICK_SIDE - 1, z: z * BRICK_SIDE - 1 };
}

function blockAround(ground: Ground, { x, z }: Vec3, margin: number): Block {
  const last = TILE_SIDE - 1 + margin;
  return ground.blockOf({ minX: x - margin, minZ: z - margin, maxX: x + last, maxZ: z + last });
}

/** From 0 to 255, as the walls around have it. */
export function* shelterOf(ground: Ground, brick: Vec3): Generator<void, Uint8Array> {
  const origin = originOf(brick);
  const shelter = new Shelter(blockAround(ground, origin, SHELTER_REACH));
  const shares = new Uint8Array(TILE_TEXELS);
  for (let z = 0; z < TILE_SIDE; z++) {
    if (z % HALF === 0) yield;
    for (let x = 0; x < TILE_SIDE; x++) {
      for (let y = 0; y < TILE_SIDE; y++)
        shares[texelIndex(x, y, z)] = 255 * shelter.at(origin.x + x, origin.y + y, origin.z + z);
    }
  }
  return shares;
}

/** 1 for each texel under water, or nothing where all are dry. */
export function* wetnessOf(
  water: WaterFlow,
  ground: Ground,
  brick: Vec3,
): Generator<void, Uint8Array | undefined> {
  const [origin, { cellSize }] = [originOf(brick), ground];
  const block = blockAround(ground, origin, 0);
  const isAir = (x: number, y: number, z: number): boolean =>
    !block.isSolid(origin.x + x, origin.y + y, origin.z + z);
  const cellsUnder = (x: number, y: number, z: number): number =>
    water.depthAt(ground, {
      x: (origin.x + x) * cellSize,
      y: (origin.y + y) * cellSize + PLANE_LIFT,
      z: (origin.z + z) * cellSize,
    }) / cellSize;
  // Asking is dear, and water lies in the lowest air.
  const isQuarterWet = (quarter: number): boolean => {
    for (let at = 0; at < HALF * HALF * TILE_SIDE; at++) {
      const x = HALF * (quarter & 1) + (at % HALF);
      const z = HALF * (quarter >> 1) + (Math.floor(at / HALF) % HALF);
      const y = Math.floor(at / (HALF * HALF));
      if (isAir(x, y, z)) return cellsUnder(x, y, z) > 0;
    }
    return false;
  };
  if (![0, 1, 2, 3].some(isQuarterWet)) return undefined;

  const wet = new Uint8Array(TILE_TEXELS);
  for (let z = 0; z < TILE_SIDE; z++) {
    yield;
    for (let x = 0; x < TILE_SIDE; x++) {
      for (let y = 0, level = NaN; y < TILE_SIDE; y++) {
        if (!isAir(x, y, z)) level = NaN;
        else if (Number.isNaN(level)) level = y + cellsUnder(x, y, z);
        wet[texelIndex(x, y, z)] = Number(y < level);
      }
    }
  }
  return wet;
}
