import { checkOptions } from "../../base/arguments.js";
import type { WorldDefinition } from "../definition.js";
import type { Landscape } from "./parts.js";

/** What a preset takes. */
export interface PresetOptions {
  /** Another seed is another world of the same kind. Default 1. */
  seed?: number;
  /** Metres between height samples. Default 0.5. */
  cellSize?: number;
}

export function preset(landscape: () => Landscape): (options?: PresetOptions) => WorldDefinition {
  return (options = {}) => {
    const { seed = 1, cellSize = 0.5 } = checkOptions(options, { seed: true, cellSize: true });
    return { seed, cellSize, ...landscape() };
  };
}
