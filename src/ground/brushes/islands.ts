/** Specks that a dig cuts loose would hang in the air, too small to aim at and large enough to trip over. */
import type { Box, Vec3 } from "../../math/geometry.js";
import { lowestBit, NEIGHBOURS, type Block } from "../block.js";
import { carveSample, sampleIndexInBrick } from "../brick.js";
import { Draft } from "../draft.js";
import type { Ground } from "../ground.js";
import { clearanceOver } from "./footprint.js";
import type { Resistance } from "./resistance.js";

export const MAX_ISLAND_SAMPLES = 8;

/** The solid samples joined to the first, or nothing if they are too many. */
function findIsland(block: Block, first: Vec3): Vec3[] | undefined {
  const island = [first];
  for (const sample of island) {
    for (const step of NEIGHBOURS) {
      const [x, y, z] = [sample.x + step.x, sample.y + step.y, sample.z + step.z];
      if (!block.isSolid(x, y, z) || island.some((other) => other.x === x && other.y === y && other.z === z))
        continue;
      if (island.push({ x, y, z }) > MAX_ISLAND_SAMPLES) return undefined;
    }
  }
  return island;
}

/**
 * Drops the islands that have lost a neighbour since `resistance`'s ground. `samples` holds all that was dug, and lies more
 * than an island's length inside that block.
 */
export function dropIslands(ground: Ground, resistance: Resistance, { min, max }: Box): Ground {
  const before = resistance.block;
  const draft = new Draft(ground, before.range);
  const { block } = draft;
  const clearance = clearanceOver(ground, before.range);
  const isCutLoose = ({ x, y, z }: Vec3): boolean =>
    NEIGHBOURS.some((step) => {
      const next = [x + step.x, y + step.y, z + step.z] as const;
      return before.isSolid(...next) && !block.isSolid(...next);
    });
  const mustStay = ({ x, y, z }: Vec3): boolean => resistance.holds(x, y, z) || (clearance?.(x, z) ?? 0) < 0;

  for (let z = min.z; z <= max.z; z++) {
    for (let x = min.x; x <= max.x; x++) {
      for (let brickY = (min.y - MAX_ISLAND_SAMPLES) >> 3; brickY <= max.y >> 3; brickY += 2) {
        // Only a short run of solid samples, with air below and above it, can be part of an island.
        const signs = block.signs(x, brickY - 1, z);
        for (let feet = signs & ~(signs << 1) & 0xffff00; feet !== 0; feet &= feet - 1) {
          const bit = lowestBit(feet);
          if (((signs >>> bit) & 0x1ff) === 0x1ff) continue;
          const island = findIsland(block, { x, y: (brickY - 1) * 8 + bit, z });
          if (!island?.some(isCutLoose) || island.some(mustStay)) continue;
          for (const { x, y, z } of island)
            carveSample(draft.brickAt(x, y, z), sampleIndexInBrick(x, y, z), -1);
        }
      }
    }
  }
  return draft.finish();
}
