/** A definition in an address: JSON, compressed with zlib, in base64url, after `#definition=`. No server sees it. */
import { strToU8, zlibSync } from "fflate";

const PREFIX = "#definition=";
/** A short link can unpack to a thousand times its size. */
const MAX_JSON_BYTES = 16 * 1024 * 1024;

export function hashOf(definition: object): string {
  const bytes = zlibSync(strToU8(JSON.stringify(definition)), { level: 9 });
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

export function holdsDefinition(hash: string): boolean {
  return hash.startsWith(PREFIX);
}

/** Only as far as its being an object: the rest is for `World.create` to judge. */
export function parseDefinition(text: string): Record<string, unknown> {
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch (cause) {
    throw new Error(`This is not JSON: ${(cause as Error).message}`, { cause });
  }
  if (typeof parsed !== "object" || parsed === null || Array.isArray(parsed))
    throw new Error('A definition must be an object, such as { "seed": 1, "terrain": [] }.');
  return parsed as Record<string, unknown>;
}

/** The browser's own inflater is used, since it verifies the checksum. */
export async function readHash(hash: string): Promise<Record<string, unknown>> {
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      if ((size += chunk.length) > MAX_JSON_BYTES) throw new Error("It is too large.");
      output.enqueue(chunk);
    },
  });
  try {
    const base64 = hash.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
    const packed = new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))]);
    const json = packed.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
    return parseDefinition(await new Response(json).text());
  } catch (cause) {
    const fault =
      size > MAX_JSON_BYTES ? "unpacks to over 16 MB" : "is cut short or damaged. Copy the whole link again";
    throw new Error(`The definition in this link ${fault}.`, { cause });
  }
}
