/** The heightmaps and the archive that a definition may need. No link can hold them, so the browser keeps them, and a link holds their id. */
import {
  readArchive,
  World,
  WorldError,
  type Archive,
  type Heightmap,
  type WorldDefinition,
  type WorldOptions,
} from "babylon-worldstream/core";
import { get, keys, set } from "idb-keyval";
import type { MapFile } from "./dropped-files.js";

const KEY = "worldstream demo assets";

/** Plain data. */
export interface Assets {
  readonly heightmaps?: Record<string, Heightmap>;
  readonly archiveBytes?: Uint8Array;
  /** What a lone dropped map was read from, so that it can be read in another encoding. */
  readonly mapFile?: MapFile;
}

const archives = new WeakMap<Uint8Array, Promise<Archive>>();

export function archiveOf(bytes: Uint8Array, name?: string): Promise<Archive> {
  const archive = archives.get(bytes) ?? readArchive(bytes, { name });
  archives.set(bytes, archive);
  return archive;
}

/** A definition that has moved away from the archive's bakes is baked afresh, unless it needs the archive's maps. */
async function withAssets<Result>(
  { heightmaps, archiveBytes }: Assets,
  make: (options: WorldOptions) => Promise<Result>,
): Promise<Result> {
  const makeWith = (archive?: Archive): Promise<Result> => make({ heightmaps, archive });
  if (!archiveBytes) return makeWith();
  return makeWith(await archiveOf(archiveBytes)).catch((refusal: unknown) => {
    if (!(refusal instanceof WorldError)) throw refusal;
    return makeWith().catch(() => Promise.reject(refusal));
  });
}

export function createWorld(definition: object, assets: Assets, options: WorldOptions): Promise<World> {
  return withAssets(assets, (given) => World.create(definition as WorldDefinition, { ...options, ...given }));
}

export function redefineWorld(
  world: World,
  definition: object,
  assets: Assets,
  signal: AbortSignal,
): Promise<void> {
  return withAssets(assets, (given) => world.redefine(definition as WorldDefinition, { ...given, signal }));
}

/** Two 32-bit lanes of FNV-1a over words, each with a shift that carries high bits down. */
function digestOf(parts: readonly ArrayLike<number>[]): string {
  let [low, high] = [0x811c9dc5, 0x811c9dc5];
  for (const part of parts) {
    for (let at = 0; at < part.length; at++) {
      low = Math.imul(low ^ (low >>> 15) ^ part[at], 0x01000193);
      high = Math.imul(high ^ (high >>> 13) ^ part[at], 0x9e3779b1);
    }
  }
  return [high, low].map((lane) => (lane >>> 0).toString(16).padStart(8, "0")).join("");
}

/** It follows the contents, so files of one name are told apart, and a file that is dropped twice is kept once. */
export function idOf({ heightmaps = {}, archiveBytes, mapFile }: Assets): string {
  const maps = Object.entries(heightmaps).flatMap(([name, { data, ...facts }]) => [
    new TextEncoder().encode(JSON.stringify([name, facts, mapFile?.file.name])),
    new Uint32Array(data.buffer, data.byteOffset, data.length),
  ]);
  const parts = archiveBytes ? [...maps, archiveBytes] : maps;
  return parts.length > 0 ? digestOf(parts) : "";
}

/** A link without an id gets the record that has none. */
const keyOf = (id: string): string => `${KEY} ${id}`.trim();

/** The last that were used, and all that the browser has refused to keep. */
let latest: { id: string; assets: Promise<Assets> } | undefined;
const unkept = new Map<string, Assets>();

/** Gives their id. After `onRefusal` they last until the page is left. */
export async function keepAssets(assets: Assets, onRefusal: (error: Error) => void): Promise<string> {
  const id = idOf(assets);
  if (id === "") return id;
  try {
    await set(keyOf(id), assets);
  } catch (cause) {
    unkept.set(id, assets);
    const message = "This browser could not keep these files. After a reload, open them again.";
    onRefusal(new Error(message, { cause }));
  }
  latest = { id, assets: Promise.resolve(assets) };
  return id;
}

/** Empty if this browser does not have them. */
export function keptAssets(id: string): Promise<Assets> {
  const read = async (): Promise<Assets> => unkept.get(id) ?? (await get<Assets>(keyOf(id))) ?? {};
  if (latest?.id !== id) latest = { id, assets: read().catch(() => ({})) };
  return latest.assets;
}

export async function keptIds(): Promise<string[]> {
  const read = async (): Promise<string[]> => (await keys()).map(String);
  const kept = (await read().catch(() => [])).filter((key) => key.startsWith(KEY));
  return [...unkept.keys(), ...kept.map((key) => key.slice(KEY.length).trim())];
}
