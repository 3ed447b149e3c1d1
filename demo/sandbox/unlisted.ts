/**
 * Finds the edits that release 0.1 stored on a heightmap. It kept neither the map's settings nor a list of edited worlds, and it
 * read some files differently. So opening the file again need not lead to the same slot.
 */
import { browserStore, readSaveInfo } from "babylon-worldstream/core";
import { createStore, keys } from "idb-keyval";
import { keepAssets } from "../assets.js";
import { findSource, sourcesOf, type MapFile } from "../dropped-files.js";
import { findGroundOf } from "../dropped-save.js";
import { showError } from "../page.js";
import { editedWorlds, noteEditedWorld } from "./choice.js";

async function list(slot: string, maps: readonly MapFile[]): Promise<boolean> {
  const bytes = (await browserStore(slot).read()) as Uint8Array<ArrayBuffer>;
  const { formatVersion, definition } = readSaveInfo(bytes);
  const sources = sourcesOf(definition);
  const isOnMaps = sources.length > 0 && sources.every((source) => findSource(source, maps).map);
  if (formatVersion > 1 || !isOnMaps) return false;
  const { assets, world, checksum } = await findGroundOf(new File([bytes], slot), { maps }, "");
  if (checksum === undefined || checksum === world.checksum()) return false;
  const design = { definition: { ...definition }, files: await keepAssets(assets, showError) };
  noteEditedWorld(slot, { design, title: `${sources[0]}, earlier edits` });
  return true;
}

/** Puts them on the list of edited worlds, and says whether there were any. A slot that cannot be read is passed over. */
export async function listEarlierEdits(maps: readonly MapFile[]): Promise<boolean> {
  const readSlots = async (): Promise<IDBValidKey[]> => keys(createStore("babylon-worldstream", "saves"));
  let hasFound = false;
  for (const slot of await readSlots().catch(() => [])) {
    if (typeof slot !== "string" || !slot.startsWith("own ") || Object.hasOwn(editedWorlds(), slot)) continue;
    if (await list(slot, maps).catch(() => false)) hasFound = true;
  }
  return hasFound;
}
