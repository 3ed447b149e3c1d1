import type { BakeOptions } from "../features/bakes/bake-runner.js";
import { checkCallbacks, checkNumber, invalidArgument, type KeysOf } from "../base/arguments.js";
import { checkProgressOptions } from "../base/progress-options.js";
import type { Heightmap } from "../raster/heightmap.js";
import type { CustomOperator } from "../terrain/custom/operator.js";
import { checkOperators } from "../terrain/custom/registry.js";
import type { Archive } from "../io/archives/archive.js";

/** The options of `World.create`. */
export interface WorldOptions extends BakeOptions {
  /** What layers and masks name as `source`. The world keeps its own copy. */
  heightmaps?: Record<string, Heightmap>;
  /** Takes the place of the heightmaps that it holds, and of all baking. Worlds share it. */
  archive?: Archive;
  /** What `custom` layers, masks and nodes name, from `defineOperator`. */
  operators?: readonly CustomOperator[];
  /** The oldest undo steps are dropped past this, though never the newest. Default 16 MB; 0 turns undo off. */
  undoBytes?: number;
}

/** The options of `world.redefine`. What is left out of `heightmaps`, `archive`, `operators`, `createWorker` and `onWarning` stays as the world has it. */
export type RedefineOptions = Omit<WorldOptions, "undoBytes">;

export const REDEFINE_OPTION_KEYS: KeysOf<RedefineOptions> = {
  heightmaps: true,
  archive: true,
  operators: true,
  signal: true,
  onProgress: true,
  createWorker: true,
  onWarning: true,
};

export const WORLD_OPTION_KEYS: KeysOf<WorldOptions> = { ...REDEFINE_OPTION_KEYS, undoBytes: true };

/** Those that a later definition needs too. Of the heightmaps, the world has copies. */
export function lastingOptions({
  archive,
  operators = [],
  createWorker,
  onWarning,
}: WorldOptions): WorldOptions {
  return { archive, operators: [...operators], createWorker, onWarning };
}

export function checkWorldOptions<Options extends WorldOptions>(options: Options): Options {
  const { archive, operators, undoBytes = 0 } = checkCallbacks(options, "onWarning", "createWorker");
  checkNumber("options.undoBytes", undoBytes, 0, Infinity);
  if (archive !== undefined && typeof archive?.sourcesFor !== "function")
    throw invalidArgument(
      "options.archive",
      "an archive, from `await loadArchive(url)` or `await readArchive(bytes)`",
      archive,
    );
  checkOperators(operators);
  return checkProgressOptions(options);
}
