import { checkObject, invalidArgument } from "../../math/arguments.js";
import { joinBytes } from "../../math/bytes.js";
import { messageOf, WorldError } from "../../math/errors.js";
import { readArchive, type Archive, type ReadArchiveOptions } from "./archive.js";

/** Of the progress. The rest is for the checksums. */
const DOWNLOAD_SHARE = 0.9;

/** A host that compresses the file states a smaller length, or none. */
async function download(response: Response, onProgress: (fraction: number) => void): Promise<Uint8Array> {
  const length = Number(response.headers.get("content-length")) || Infinity;
  const reader = response.body?.getReader();
  const parts: Uint8Array[] = [];
  for (let size = 0, part = await reader?.read(); part && !part.done; part = await reader?.read()) {
    parts.push(part.value);
    onProgress(Math.min((size += part.value.length) / length, 1));
  }
  return joinBytes(parts);
}

/** Fetches an archive in one plain request, and reads it. Its `name` is by default the address without the query, which may hold a key. */
export async function loadArchive(url: string | URL, options: ReadArchiveOptions = {}): Promise<Archive> {
  if (typeof url !== "string" && !(url instanceof URL)) throw invalidArgument("url", "a text or a URL", url);
  const [path] = String(url).split(/[?#]/, 1);
  const {
    signal,
    onProgress,
    name = path.startsWith("data:") ? "The file" : path,
  } = checkObject("options", options);
  let bytes: Uint8Array;
  try {
    const response = await fetch(url, { signal });
    if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
    bytes = await download(response, (fraction) => onProgress?.(DOWNLOAD_SHARE * fraction));
  } catch (cause) {
    signal?.throwIfAborted();
    throw new WorldError("invalid-file", `${name} could not be fetched (${messageOf(cause)}).`, { cause });
  }
  return readArchive(bytes, {
    name,
    signal,
    onProgress: (fraction) => onProgress?.(DOWNLOAD_SHARE + (1 - DOWNLOAD_SHARE) * fraction),
  });
}
