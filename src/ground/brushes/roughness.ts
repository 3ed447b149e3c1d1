import { streamKey } from "../../base/hash.js";
import { Noise3 } from "../../base/noise3.js";
import type { Terrain } from "../../terrain/terrain.js";
import type { VolumeBrush } from "../edit.js";

/** Bumps are as wide as the radius up to this many cells. Beyond that they would cost far more time than the brush. */
const MAX_WAVELENGTH_CELLS = 16;
const AMPLITUDE = 0.3;

/** The noise belongs to the world and not to the edit, so the same dig twice digs no more. */
export function roughnessOf({ cellSize, recipe }: Terrain, brush: VolumeBrush): Noise3 | undefined {
  if (brush.op === "paint" || !brush.roughness) return undefined;
  const wavelength = Math.min(brush.radius, MAX_WAVELENGTH_CELLS * cellSize);
  const amplitude = AMPLITUDE * brush.roughness * wavelength;
  return new Noise3({ wavelength, amplitude, octaves: 2 }, streamKey(recipe.seed, "brush"));
}
