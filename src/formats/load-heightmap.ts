import { checkProgressOptions } from "../math/progress-options.js";
import type { Heightmap } from "../raster/heightmap.js";
import { download, nameOfAddress } from "./download.js";
import { readHeightmap, type ReadHeightmapOptions } from "./read-heightmap.js";

/** The options of `loadHeightmap`. */
export interface LoadHeightmapOptions extends ReadHeightmapOptions {
  /** As in `readHeightmap`, or its address. A text is an address unless it has a brace in it. */
  sidecar?: string | URL | Uint8Array | object;
  /** Makes the call reject with the signal's reason. */
  signal?: AbortSignal;
}

function isAddress(sidecar: unknown): sidecar is string | URL {
  return sidecar instanceof URL || (typeof sidecar === "string" && /^data:|^[^{]*$/.test(sidecar));
}

/** Fetches a file and reads it. Its `name` is by default that in the address. */
export async function loadHeightmap(
  url: string | URL,
  options: LoadHeightmapOptions = {},
): Promise<Heightmap> {
  const address = nameOfAddress(url, "The heightmap");
  const { signal, name = address, sidecar, ...others } = checkProgressOptions(options);
  const [bytes, json] = await Promise.all([
    download(url, name, { signal }),
    isAddress(sidecar)
      ? download(sidecar, nameOfAddress(sidecar, "The sidecar"), { signal })
      : Promise.resolve(sidecar),
  ]);
  return readHeightmap(bytes, { ...others, name, sidecar: json });
}
