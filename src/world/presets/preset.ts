import { checkOptions, invalidArgument } from "../../base/arguments.js";
import type { WorldDefinition } from "../definition.js";
import type { Landscape } from "./parts.js";
import { withRivers } from "./rivers.js";

/** What a preset takes. */
export interface PresetOptions {
  /** Another seed is another world of the same kind. Default 1. */
  seed?: number;
  /** Metres between height samples. Default 0.5. */
  cellSize?: number;
  /** Adds endless rivers, with gravel and plants along them. Their lakes take the place of the preset's own. Default false. */
  rivers?: boolean;
}

export function preset(landscape: () => Landscape): (options?: PresetOptions) => WorldDefinition {
  return (options = {}) => {
    const {
      seed = 1,
      cellSize = 0.5,
      rivers = false,
    } = checkOptions(options, { seed: true, cellSize: true, rivers: true });
    if (typeof rivers !== "boolean") throw invalidArgument("options.rivers", "true or false", rivers);
    return { seed, cellSize, ...(rivers ? withRivers(landscape()) : landscape()) };
  };
}
