import { checkObject, invalidArgument } from "../math/arguments.js";
import { messageOf, WorldError } from "../math/errors.js";
import type { Heightmap } from "../raster/heightmap.js";
import { readHeightmap, type ReadHeightmapOptions } from "./read-heightmap.js";

export interface LoadHeightmapOptions extends ReadHeightmapOptions {
  /** Makes the call reject with the signal's reason. */
  signal?: AbortSignal;
}

/** Fetches a file and reads it. Its `name` is by default that in the address, without the query, which may hold a key. */
export async function loadHeightmap(
  url: string | URL,
  options: LoadHeightmapOptions = {},
): Promise<Heightmap> {
  if (typeof url !== "string" && !(url instanceof URL)) throw invalidArgument("url", "a text or a URL", url);
  const [path] = String(url).split(/[?#]/, 1);
  const {
    signal,
    name = path.startsWith("data:") ? "The heightmap" : path,
    ...others
  } = checkObject("options", options);
  let bytes: ArrayBuffer;
  try {
    const response = await fetch(url, { signal });
    if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
    bytes = await response.arrayBuffer();
  } catch (cause) {
    signal?.throwIfAborted();
    throw new WorldError("invalid-file", `${name} could not be fetched (${messageOf(cause)}).`, { cause });
  }
  return readHeightmap(new Uint8Array(bytes), { ...others, name });
}
