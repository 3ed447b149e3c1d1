/** Takes the ground that an edit has cut loose out of the world. */
import type { Ground } from "../../ground/ground.js";
import { erase, mayErase } from "./erase.js";
import { describePiece, type LoosePiece } from "./loose-piece.js";
import { breakOff, findHangingCores } from "./necks.js";
import { maxSamplesOf } from "./schema.js";
import { findLoose } from "./search.js";
import { SolidColumns } from "./solid-columns.js";

/** `cut` is the ground that a brush has made of `before`. */
export function dropLoose(before: Ground, cut: Ground): { ground: Ground; loose: LoosePiece[] } {
  const { recipe } = cut.terrain;
  const maxSamples = maxSamplesOf(recipe);
  if (maxSamples < 1) return { ground: cut, loose: [] };
  const solid = new SolidColumns(cut);
  const flood = findLoose(before, solid, maxSamples);
  const pieces = flood.pieces.filter((runs) => mayErase(cut, runs));
  let ground = erase(cut, pieces.flat());

  const strength = recipe.collapse?.strength;
  if (strength !== undefined) {
    const limits = { maxSamples, maxLoad: strength / cut.cellSize };
    for (const run of flood.pieces.flat()) flood.reached.delete(run);
    for (const core of findHangingCores(solid, flood.reached.keys(), limits)) {
      const broken = breakOff(ground, core, limits);
      if (!broken) continue;
      pieces.push(broken.runs);
      ground = broken.left;
    }
  }
  return { ground, loose: pieces.map((runs) => describePiece(runs, cut, ground)) };
}
