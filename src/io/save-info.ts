import type { Json } from "../base/plain-json.js";
import { finish } from "../base/steps.js";
import { ALL_FEATURES } from "../features/features.generated.js";
import type { WorldDefinition } from "../world/definition.js";
import { copyOfSave } from "../world/saves/load-options.js";
import { readContents, resolveContents } from "../world/saves/save.js";

/** What a save says about itself. */
export interface SaveInfo {
  /** That of the file. */
  formatVersion: number;
  /** The world's, when it was saved. */
  revision: number;
  /** The one that it was made on. Heightmaps and archives are not in a save. */
  definition: WorldDefinition;
  /** The game's own state, if it was saved with any. */
  data?: Json;
}

/** Reads a save's definition and the game's data without a world, so that a game can find its seed first. */
export function readSaveInfo(bytes: Uint8Array): SaveInfo {
  const written = finish(readContents(copyOfSave(bytes)));
  const { formatVersion, revision, definition, data } = finish(resolveContents(written, ALL_FEATURES));
  return { formatVersion, revision, definition, ...(data !== undefined && { data }) };
}
