import { checkOptions } from "../../base/arguments.js";
import type { WorldDefinition } from "../definition.js";
import { alpine } from "./alpine.js";
import { arctic } from "./arctic.js";
import { crimson } from "./crimson.js";
import { desert } from "./desert.js";
import type { Landscape } from "./parts.js";
import { plains } from "./plains.js";
import { alpinePlants, temperatePlants } from "./plants.js";
import { scorchedMoor } from "./scorched-moor.js";
import { temperate } from "./temperate.js";
import { tundra } from "./tundra.js";

/** What a preset takes. */
export interface PresetOptions {
  /** Another seed is another world of the same kind. Default 1. */
  seed?: number;
  /** Metres between height samples. Default 0.5. */
  cellSize?: number;
}

function preset(landscape: () => Landscape): (options?: PresetOptions) => WorldDefinition {
  return (options = {}) => {
    const { seed = 1, cellSize = 0.5 } = checkOptions(options, { seed: true, cellSize: true });
    return { seed, cellSize, ...landscape() };
  };
}

/** Each returns a fresh definition, with dry ground of under 30° at the origin. */
export const presets = {
  /** Wooded hills, meadows and lakes. */
  temperate: preset(() => ({ ...temperate(), ...temperatePlants() })),
  /** Eroded peaks, scree and a tree line, around green valleys with tarns. */
  alpine: preset(() => ({ ...alpine(), ...alpinePlants() })),
  /** Long gentle rises, dunes, and sparse clusters of mesas. */
  desert: preset(desert),
  /** Broad, low-sloped ice with few outcrops. */
  arctic: preset(arctic),
  /** Quiet grassland with clustered knolls. */
  plains: preset(plains),
  /** Open to broken moor. */
  tundra: preset(tundra),
  /** Dark uplifts with broken edges. */
  scorchedMoor: preset(scorchedMoor),
  /** Alien red uplands and islands. */
  crimson: preset(crimson),
};

/** A key of `presets`. */
export type PresetName = keyof typeof presets;
