import { checkObject } from "../../math/arguments.js";
import type { WorldDefinition } from "../definition.js";
import { alpine } from "./alpine.js";
import { alpinePlants, temperatePlants } from "./plants.js";
import { temperate } from "./temperate.js";

export interface PresetOptions {
  /** Default 1. */
  seed?: number;
  /** Default 0.5. */
  cellSize?: number;
}

function preset(
  landscape: () => Omit<WorldDefinition, "seed">,
): (options?: PresetOptions) => WorldDefinition {
  return (options = {}) => {
    const { seed = 1, cellSize = 0.5 } = checkObject("options", options, "an object such as { seed: 7 }");
    return { seed, cellSize, ...landscape() };
  };
}

/** Each returns a fresh definition, with dry ground of under 30° at the origin. */
export const presets = {
  /** Rolling meadows between craggy hills. */
  temperate: preset(() => ({ ...temperate(), ...temperatePlants() })),
  /** Snowy ridges around a green valley. */
  alpine: preset(() => ({ ...alpine(), ...alpinePlants() })),
};
