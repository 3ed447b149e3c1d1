/** Fetching a file, in one plain request. */
import { invalidArgument } from "../math/arguments.js";
import { joinBytes } from "../math/bytes.js";
import { messageOf, WorldError } from "../math/errors.js";
import type { ProgressOptions } from "../math/progress-options.js";

/** For messages. It leaves out the query, which may hold a key. */
export function nameOfAddress(url: string | URL, otherwise: string): string {
  if (typeof url !== "string" && !(url instanceof URL)) throw invalidArgument("url", "a text or a URL", url);
  const [path] = String(url).split(/[?#]/, 1);
  return path.startsWith("data:") ? otherwise : path;
}

/** `onProgress` is only a guide: a host that compresses the file states a smaller length, or none. */
export async function download(
  url: string | URL,
  name: string,
  { signal, onProgress }: ProgressOptions,
): Promise<Uint8Array> {
  try {
    const response = await fetch(url, { signal });
    if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
    const reader = onProgress && response.body?.getReader();
    if (!reader) return new Uint8Array(await response.arrayBuffer());
    const length = Number(response.headers.get("content-length")) || Infinity;
    const parts: Uint8Array[] = [];
    for (let size = 0, part = await reader.read(); !part.done; part = await reader.read()) {
      parts.push(part.value);
      onProgress(Math.min((size += part.value.length) / length, 1));
    }
    return joinBytes(parts);
  } catch (cause) {
    signal?.throwIfAborted();
    throw new WorldError("invalid-file", `${name} could not be fetched (${messageOf(cause)}).`, { cause });
  }
}
