/** Specks that a dig cuts loose would hang in the air, too small to aim at and large enough to trip over. */
import { growArea, type Box, type Vec3 } from "../../base/geometry.js";
import { lowestBit } from "../../kernels/lattice.js";
import type { Block } from "../block.js";
import { carveSample, sampleIndexInBrick } from "../brick.js";
import { Draft } from "../draft.js";
import type { Ground } from "../ground.js";
import { clearanceOver } from "./footprint.js";
import type { Resistance } from "./resistance.js";

export const MAX_ISLAND_SAMPLES = 8;

/** x, y and z of each sample. */
const found = /* @__PURE__ */ new Int32Array(3 * MAX_ISLAND_SAMPLES);

function isFound(x: number, y: number, z: number, end: number): boolean {
  for (let at = 0; at < end; at += 3)
    if (found[at] === x && found[at + 1] === y && found[at + 2] === z) return true;
  return false;
}

/** The solid samples joined to one, or nothing if they are too many. */
function findIsland(block: Block, firstX: number, firstY: number, firstZ: number): Vec3[] | undefined {
  [found[0], found[1], found[2]] = [firstX, firstY, firstZ];
  let end = 3;
  for (let at = 0; at < end; at += 3) {
    for (let side = 0; side < 6; side++) {
      const step = (side & 1) * 2 - 1;
      const x = found[at] + (side >> 1 === 1 ? step : 0);
      const y = found[at + 1] + (side >> 1 === 0 ? step : 0);
      const z = found[at + 2] + (side >> 1 === 2 ? step : 0);
      if (!block.isSolid(x, y, z) || isFound(x, y, z, end)) continue;
      if (end === found.length) return undefined;
      found[end++] = x;
      found[end++] = y;
      found[end++] = z;
    }
  }
  return Array.from({ length: end / 3 }, (_, index) => ({
    x: found[3 * index],
    y: found[3 * index + 1],
    z: found[3 * index + 2],
  }));
}

/** The upright runs of solid samples that hold any of `seeds`. */
function runsThrough(seeds: number, signs: number): number {
  let runs = seeds & signs;
  for (let before = 0; runs !== before; runs = (runs | (runs << 1) | (runs >>> 1)) & signs) before = runs;
  return runs;
}

function countBits(bits: number): number {
  let count = 0;
  for (let rest = bits; rest !== 0; rest &= rest - 1) count++;
  return count;
}

/** Whether a sample's own run and the runs beside that are too many samples for an island. */
function isPlainlyHeld(signs: Int32Array, at: number, columns: number, bit: number): boolean {
  const run = runsThrough(1 << bit, signs[at]);
  let count = countBits(run);
  for (let side = 0; side < 4 && count <= MAX_ISLAND_SAMPLES; side++)
    count += countBits(runsThrough(run, signs[at + (side & 1 ? 1 : -1) * (side & 2 ? columns : 1)]));
  return count > MAX_ISLAND_SAMPLES;
}

/** The solid samples that are in no upright run too long for an island. Only the middle 16 bits can be told. */
function inShortRuns(signs: number): number {
  let feet = signs;
  for (let step = 1; step <= MAX_ISLAND_SAMPLES; step++) feet &= signs >>> step;
  let long = feet;
  for (let step = 1; step <= MAX_ISLAND_SAMPLES; step++) long |= feet << step;
  return signs & ~long & 0xffff00;
}

/**
 * Drops the islands that have lost a neighbour since `resistance`'s ground. The box holds all that was dug, and lies more
 * than an island's length inside that block.
 */
export function dropIslands(ground: Ground, resistance: Resistance, { min, max }: Box): Ground {
  const before = resistance.block;
  const draft = new Draft(ground, before);
  const { block } = draft;
  const clearance = clearanceOver(ground, before.range);
  const range = growArea({ minX: min.x, minZ: min.z, maxX: max.x, maxZ: max.z }, 1);
  const mustStay = ({ x, y, z }: Vec3): boolean => resistance.holds(x, y, z) || (clearance?.(x, z) ?? 0) < 0;

  for (let brickY = (min.y >> 3) - 1; (brickY + 1) * 8 <= max.y; brickY += 2) {
    const [lost, is] = [before.readSigns(brickY, range), block.readSigns(brickY, range)];
    for (let at = 0; at < lost.length; at++) lost[at] &= ~is[at];
    for (let z = min.z | 0; z <= max.z; z++) {
      for (let x = min.x | 0, at = block.indexOf(x, z); x <= max.x; x++, at++) {
        const beside = lost[at - 1] | lost[at + 1] | lost[at - block.columns] | lost[at + block.columns];
        const cut = is[at] & (beside | (lost[at] << 1) | (lost[at] >>> 1));
        for (let suspects = cut && cut & inShortRuns(is[at]); suspects !== 0; suspects &= suspects - 1) {
          if (isPlainlyHeld(is, at, block.columns, lowestBit(suspects))) continue;
          const island = findIsland(block, x, brickY * 8 + lowestBit(suspects), z);
          if (!island || island.some(mustStay)) continue;
          for (const { x, y, z } of island)
            carveSample(draft.brickAt(x, y, z), sampleIndexInBrick(x, y, z), -1);
        }
      }
    }
  }
  return draft.finish();
}
