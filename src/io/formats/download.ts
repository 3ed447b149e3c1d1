/** Fetching a file, in one plain request. */
import { invalidArgument } from "../../base/arguments.js";
import { joinBytes } from "../../base/bytes.js";
import { messageOf, WorldError } from "../../base/errors.js";
import type { ProgressOptions } from "../../base/progress-options.js";

/** For messages. It leaves out the query, which may hold a key. */
export function nameOfAddress(url: string | URL, otherwise: string): string {
  if (typeof url !== "string" && !(url instanceof URL)) throw invalidArgument("url", "a text or a URL", url);
  const [path] = String(url).split(/[?#]/, 1);
  return path.startsWith("data:") ? otherwise : path;
}

/** `onProgress` is only a guide: a host that compresses the file states a smaller length, or none. */
export function download(url: string | URL, name: string, options: ProgressOptions): Promise<Uint8Array> {
  return receive(fetch(url, { signal: options.signal }), name, options);
}

async function receive(
  answer: Promise<Response>,
  name: string,
  { signal, onProgress }: ProgressOptions,
  advice = "",
): Promise<Uint8Array> {
  try {
    const response = await answer;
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
    throw new WorldError("invalid-file", `${name} could not be fetched (${messageOf(cause)}).${advice}`, {
      cause,
    });
  }
}

/** A browser hides the answer of another origin that does not allow it, and many hosts do not allow their 404. */
function mayHideAnswer(url: string): boolean {
  return typeof location !== "undefined" && new URL(url, location.href).origin !== location.origin;
}

/**
 * Undefined for a file that is missing. Hosts say that with a status from 400 to 499, with the app's own page, or with an answer that
 * another origin may not read. Any other failure is thrown, since a map must not change with a server's health.
 */
export async function downloadIfThere(
  url: string,
  name: string,
  signal?: AbortSignal,
): Promise<Uint8Array | undefined> {
  const answer = fetch(url, { signal });
  const response = await answer.catch(() => signal?.throwIfAborted());
  if (!response && mayHideAnswer(url)) return undefined;
  if (response) {
    const { status, headers } = response;
    const isMissing = status >= 400 && status < 500 && status !== 408 && status !== 429;
    if (isMissing || (response.ok && headers.get("content-type")?.includes("html"))) {
      await response.body?.cancel();
      return undefined;
    }
  }
  const bytes = await receive(
    answer,
    name,
    { signal },
    " If the map has no such file, pass { companions: [] }.",
  );
  return /^\s*<(!doctype|html)/i.test(new TextDecoder().decode(bytes.subarray(0, 256))) ? undefined : bytes;
}
