import * as presets from "./presets.js";

/** Each returns a fresh definition, with dry ground of under 30° at the origin. */
export { presets };
export type { PresetOptions } from "./preset.js";

/** A key of `presets`. */
export type PresetName = keyof typeof presets;
