import { checkObject, invalidArgument } from "../math/arguments.js";
import { messageOf, WorldError } from "../math/errors.js";
import type { Heightmap } from "../raster/heightmap.js";
import { readHeightmap, type ReadHeightmapOptions } from "./read-heightmap.js";

export interface LoadHeightmapOptions extends ReadHeightmapOptions {
  /** As in `readHeightmap`, or its address. A text is an address unless it has a brace in it. */
  sidecar?: string | URL | Uint8Array | object;
  /** Makes the call reject with the signal's reason. */
  signal?: AbortSignal;
}

/** Without the query, which may hold a key. */
function nameOf(url: string | URL, otherwise: string): string {
  const [path] = String(url).split(/[?#]/, 1);
  return path.startsWith("data:") ? otherwise : path;
}

function isAddress(sidecar: unknown): sidecar is string | URL {
  return sidecar instanceof URL || (typeof sidecar === "string" && /^data:|^[^{]*$/.test(sidecar));
}

async function fetchBytes(url: string | URL, name: string, signal?: AbortSignal): Promise<Uint8Array> {
  try {
    const response = await fetch(url, { signal });
    if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
    return new Uint8Array(await response.arrayBuffer());
  } catch (cause) {
    signal?.throwIfAborted();
    throw new WorldError("invalid-file", `${name} could not be fetched (${messageOf(cause)}).`, { cause });
  }
}

/** Fetches a file and reads it. Its `name` is by default that in the address. */
export async function loadHeightmap(
  url: string | URL,
  options: LoadHeightmapOptions = {},
): Promise<Heightmap> {
  if (typeof url !== "string" && !(url instanceof URL)) throw invalidArgument("url", "a text or a URL", url);
  const { signal, name = nameOf(url, "The heightmap"), sidecar, ...others } = checkObject("options", options);
  const [bytes, json] = await Promise.all([
    fetchBytes(url, name, signal),
    isAddress(sidecar)
      ? fetchBytes(sidecar, nameOf(sidecar, "The sidecar"), signal)
      : Promise.resolve(sidecar),
  ]);
  return readHeightmap(bytes, { ...others, name, sidecar: json });
}
