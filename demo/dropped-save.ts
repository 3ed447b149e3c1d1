/** Finds the world that a save was made in. A save holds its definition, but neither heightmaps nor an archive. */
import { readSaveInfo, WorldError, type World, type WorldOptions } from "babylon-worldstream/core";
import { createWorld, keptAssets, keptIds, type Assets } from "./assets.js";
import { bytesOf, readSources, sourcesOf, type SortedFiles } from "./dropped-files.js";
import { readDefinition } from "./link.js";

export interface SavedGround {
  readonly definition: object;
  readonly assets: Assets;
  /** Without the save's edits. */
  readonly world: World;
  /** The world's, once the save is loaded. Undefined if the save was made on other ground. */
  readonly checksum: string | undefined;
}

const REFUSALS: Readonly<Record<string, string | undefined>> = {
  "corrupt-save": "is damaged, or is not a save. Nothing has been changed.",
  "newer-save": "was saved by a newer version of this page. Open it there.",
};

export async function definitionOfSave(save: File): Promise<object> {
  try {
    return readSaveInfo(await bytesOf(save)).definition;
  } catch (cause) {
    const refusal = cause instanceof WorldError && REFUSALS[cause.code];
    throw refusal ? new Error(`${save.name} ${refusal}`, { cause }) : cause;
  }
}

async function checksumWith(world: World, bytes: Uint8Array): Promise<string | undefined> {
  const untouched = world.checkpoint();
  try {
    await world.load(bytes);
    return world.checksum();
  } catch (error) {
    if (error instanceof WorldError && error.code === "different-ground") return undefined;
    throw error;
  } finally {
    untouched.restore();
  }
}

/** It tries the files that came with the save, then those with the id `shown`, and then all that the browser keeps. */
export async function findGroundOf(
  save: File,
  { definition: text, maps, archive }: SortedFiles,
  shown: string,
  options: WorldOptions = {},
): Promise<SavedGround> {
  const bytes = await bytesOf(save);
  const saved = await definitionOfSave(save);
  const definition = text ? readDefinition(await bytesOf(text), text.name) : saved;
  const sources = sourcesOf(definition);
  const attempt = async (assets: Assets): Promise<SavedGround | undefined> => {
    const hasMaps = sources.every((source) => Object.hasOwn(assets.heightmaps ?? {}, source));
    if (!hasMaps && !assets.archiveBytes) return undefined;
    const world = await createWorld(definition, assets, options).catch((error: unknown) => {
      // It is the archive of another world.
      if (hasMaps || options.signal?.aborted) throw error;
    });
    return world ? { definition, assets, world, checksum: await checksumWith(world, bytes) } : undefined;
  };

  const archiveBytes = archive && (await bytesOf(archive));
  const attemptGiven = async (readAs?: "0.1"): Promise<SavedGround | undefined> =>
    attempt({ heightmaps: await readSources(definition, maps, readAs), archiveBytes });

  // Release 0.1 made other samples of some files, and read some that are now refused. Its saves lie on those samples.
  const [present] = await Promise.allSettled([attemptGiven()]);
  const given = present.status === "fulfilled" ? present.value : undefined;
  if (given?.checksum) return given;
  const earlier = maps.length > 0 ? await attemptGiven("0.1").catch(() => undefined) : undefined;
  if (earlier?.checksum) return earlier;
  if (present.status === "rejected") throw present.reason;
  for (const id of new Set([shown, ...(await keptIds())])) {
    const assets = await keptAssets(id);
    const found = sources.length > 0 || assets.archiveBytes ? await attempt(assets) : undefined;
    if (found?.checksum) return found;
  }
  if (given) return given;
  const names = sources.map((source) => `"${source}"`).join(" and ");
  throw new Error(
    `${save.name} was made on the heightmap ${names}, which this browser does not have. Open the save together with that file, or with its archive.`,
  );
}
