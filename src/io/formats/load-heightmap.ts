import * as v from "valibot";
import { describe } from "../../base/errors.js";
import { checkProgressOptions } from "../../base/progress-options.js";
import { fields, listOf, parseArgument } from "../../base/schema.js";
import type { Heightmap } from "../../raster/heightmap.js";
import { findAmong, namesOf, type FindCompanion } from "./companions.js";
import { download, downloadIfThere, nameOfAddress } from "./download.js";
import { openHeightmap, unpack } from "./open-heightmap.js";
import { readingFields, type ReadHeightmapOptions } from "./read-heightmap.js";

const MAX_COMPANIONS = 16;

/** The options of `loadHeightmap`. */
export interface LoadHeightmapOptions extends Omit<ReadHeightmapOptions, "companions"> {
  /** As in `readHeightmap`, or its address. A text is an address unless it has a brace in it. */
  sidecar?: string | URL | Uint8Array | object;
  /**
   * The addresses of its `.hdr`, `.prj`, `.aux.xml`, `.msk` and world file, which are known by their endings. By default those
   * that its format usually needs are looked for beside it. `[]` looks for none.
   */
  companions?: readonly (string | URL)[];
  /** Makes the call reject with the signal's reason. */
  signal?: AbortSignal;
}

function isAddress(sidecar: unknown): sidecar is string | URL {
  return sidecar instanceof URL || (typeof sidecar === "string" && /^data:|^[^{]*$/.test(sidecar));
}

function findListed(addresses: readonly (string | URL)[], signal?: AbortSignal): FindCompanion {
  const names = addresses.map((address) => nameOfAddress(address, "A companion"));
  return findAmong(undefined, names, async (name) => ({
    name,
    bytes: await download(addresses[names.indexOf(name)], name, { signal }),
  }));
}

/** The query goes along, since it may hold a key or a version. */
function findBeside(url: string | URL, map: Uint8Array, signal?: AbortSignal): FindCompanion {
  const [, path, query = ""] = /^([^?#]*)(\?[^#]*)?/.exec(String(url)) ?? [];
  return async ([ending], isLikely) => {
    if (!isLikely || /^(data|blob):/.test(path) || !/\.\w+$/.test(path) || /\/\/[^/]*$/.test(path))
      return undefined;
    const [name] = namesOf(
      path,
      /\.[A-Z]+$/.test(path) && ending !== "aux.xml" ? ending.toUpperCase() : ending,
    );
    const bytes = await downloadIfThere(name + query, name, signal);
    // A route that goes by its query, or by the start of its path, answers with the map again.
    const isMap = bytes?.length === map.length && bytes.every((byte, at) => byte === map[at]);
    return bytes && !isMap ? { name, bytes } : undefined;
  };
}

/** Fetches a file and reads it. Its `name` is by default that in the address. */
export async function loadHeightmap(
  url: string | URL,
  options: LoadHeightmapOptions = {},
): Promise<Heightmap> {
  const ownName = nameOfAddress(url, "The heightmap");
  const address = v.custom<string | URL>(
    (input) => typeof input === "string" || input instanceof URL,
    ({ input }) => `must be a text or a URL, got ${describe(input)}.`,
  );
  const schema = fields({
    ...readingFields(),
    companions: v.optional(listOf(address, 0, MAX_COMPANIONS)),
    signal: v.optional(v.unknown()),
  });
  const { signal } = checkProgressOptions(options);
  const { name = ownName, sidecar, companions, ...others } = parseArgument("options", schema, options);
  const [bytes, json] = await Promise.all([
    download(url, name, { signal }),
    isAddress(sidecar)
      ? download(sidecar, nameOfAddress(sidecar, "The sidecar"), { signal })
      : Promise.resolve(sidecar),
  ]);
  const find = companions ? findListed(companions, signal) : findBeside(url, bytes, signal);
  const reading = { ...others, sidecar: json };
  return (await openHeightmap(await unpack({ name, bytes, find }, reading), reading)).map;
}
