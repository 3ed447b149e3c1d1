/** The heightmaps and the archive that a definition may need. No link can hold them, so the browser keeps the last ones for both pages. */
import {
  readArchive,
  World,
  WorldError,
  type Archive,
  type Heightmap,
  type WorldDefinition,
  type WorldOptions,
} from "babylon-worldstream/core";
import { get, set } from "idb-keyval";

const KEY = "worldstream demo assets";

/** Plain data. */
export interface Assets {
  readonly heightmaps?: Record<string, Heightmap>;
  readonly archiveBytes?: Uint8Array;
}

const archives = new WeakMap<Uint8Array, Promise<Archive>>();

export function archiveOf(bytes: Uint8Array, name?: string): Promise<Archive> {
  const archive = archives.get(bytes) ?? readArchive(bytes, { name });
  archives.set(bytes, archive);
  return archive;
}

/** A definition that has moved away from the archive's bakes is baked afresh, unless it needs the archive's maps. */
export async function createWorld(
  definition: object,
  { heightmaps, archiveBytes }: Assets,
  options: WorldOptions,
): Promise<World> {
  const create = (archive?: Archive): Promise<World> =>
    World.create(definition as WorldDefinition, { ...options, heightmaps, archive });
  if (!archiveBytes) return create();
  return create(await archiveOf(archiveBytes)).catch((refusal: unknown) => {
    if (!(refusal instanceof WorldError)) throw refusal;
    return create().catch(() => Promise.reject(refusal));
  });
}

export function keepAssets(assets: Assets): Promise<void> {
  return set(KEY, assets);
}

/** A browser that refuses its storage has none. */
export async function keptAssets(): Promise<Assets> {
  try {
    return (await get<Assets>(KEY)) ?? {};
  } catch {
    return {};
  }
}
