/** Takes the ground that an edit has cut loose out of the world. */
import { carveSample, INSIDE, sampleIndexInBrick, unfillSample } from "../../ground/brick.js";
import { clearanceOver } from "../../ground/brushes/footprint.js";
import { Resistance } from "../../ground/brushes/resistance.js";
import { Draft } from "../../ground/draft.js";
import type { Ground } from "../../ground/ground.js";
import { describePiece, type LoosePiece } from "./loose-piece.js";
import { maxSamplesOf } from "./schema.js";
import { findLoose } from "./search.js";
import { tilesOf, type Tile } from "./tiles.js";

/** Whether any of it is unbreakable, or lies where no edit may reach. */
function mustStay(ground: Ground, { range, runs }: Tile): boolean {
  const resistance = new Resistance(ground, ground.blockOf(range));
  const clearance = clearanceOver(ground, range);
  return runs.some(({ x, z, foot, end }) => {
    for (let y = foot; y < end && y <= resistance.ceiling; y++) if (resistance.holds(x, y, z)) return true;
    return (clearance?.(x, z) ?? 0) < 0;
  });
}

/** No other solid sample shares an edge with these, so no other surface moves. */
function erase(ground: Ground, { range, runs }: Tile): Ground {
  const draft = new Draft(ground, range);
  for (const { x, z, foot, end } of runs) {
    const level = draft.block.levelAt(x, z);
    for (let y = foot; y < end; y++)
      (y < level ? carveSample : unfillSample)(draft.brickAt(x, y, z), sampleIndexInBrick(x, y, z), INSIDE);
  }
  return draft.finish();
}

/** `cut` is the ground that a brush has made of `before`. */
export function dropLoose(before: Ground, cut: Ground): { ground: Ground; loose: LoosePiece[] } {
  const maxSamples = maxSamplesOf(cut.terrain.recipe);
  const pieces = (maxSamples >= 1 ? findLoose(before, cut, maxSamples) : []).filter(
    (runs) => !tilesOf(runs).some((tile) => mustStay(cut, tile)),
  );
  const ground = tilesOf(pieces.flat()).reduce(erase, cut);
  return { ground, loose: pieces.map((runs) => describePiece(runs, cut, ground)) };
}
