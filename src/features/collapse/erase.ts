/** Takes runs of samples out of the ground. */
import { carveSample, INSIDE, sampleIndexInBrick, unfillSample } from "../../ground/brick.js";
import { clearanceOver } from "../../ground/brushes/footprint.js";
import { Resistance } from "../../ground/brushes/resistance.js";
import { Draft } from "../../ground/draft.js";
import type { Ground } from "../../ground/ground.js";
import type { Run } from "./runs.js";
import { tilesOf } from "./tiles.js";

/** False if any sample is unbreakable, or lies where no edit may reach. */
export function mayErase(ground: Ground, all: readonly Run[]): boolean {
  return tilesOf(all).every(({ range, runs }) => {
    const resistance = new Resistance(ground, ground.blockOf(range));
    const clearance = clearanceOver(ground, range);
    return runs.every(({ x, z, foot, end }) => {
      for (let y = foot; y < end && y <= resistance.ceiling; y++) if (resistance.holds(x, y, z)) return false;
      return (clearance?.(x, z) ?? 0) >= 0;
    });
  });
}

/** It writes no other sample, so no surface moves but where one of these has a solid neighbour. */
export function erase(ground: Ground, all: readonly Run[]): Ground {
  for (const { range, runs } of tilesOf(all)) {
    const draft = new Draft(ground, range);
    for (const { x, z, foot, end } of runs) {
      const level = draft.block.levelAt(x, z);
      for (let y = foot; y < end; y++)
        (y < level ? carveSample : unfillSample)(draft.brickAt(x, y, z), sampleIndexInBrick(x, y, z), INSIDE);
    }
    ground = draft.finish();
  }
  return ground;
}
