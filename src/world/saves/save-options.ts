/** What `world.save` needs before the code that writes a save has been downloaded. */
import { invalidArgument } from "../../base/arguments.js";
import { loadModule } from "../../base/load-module.js";
import { isPlainJson, type Json } from "../../base/plain-json.js";
import type * as Writer from "./write-save.js";

const MAX_DATA_DEPTH = 100;

/** The options of `world.save`. */
export interface SaveOptions {
  /** The game's own state, such as an inventory. `readSaveInfo(bytes).data` gives it back. */
  data?: Json;
}

export function textOfData(name: string, data: Json | undefined): string | undefined {
  if (data === undefined) return undefined;
  if (isPlainJson(data, MAX_DATA_DEPTH, true)) return JSON.stringify(data);
  throw invalidArgument(
    name,
    "plain JSON, with no NaN, Map, Set, Date, typed array, function or cycle",
    data,
  );
}

/** A world's first change asks for it, so that a game which then goes offline can still save. */
export function loadSaveWriter(): Promise<typeof Writer> {
  return loadModule("writing saves", () => import("./write-save.js"));
}
