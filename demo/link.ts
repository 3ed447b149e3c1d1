/** A definition in an address: JSON, compressed with zlib, in base64url, after `#definition=`. No server sees it. */
import { parseDefinition } from "babylon-worldstream/core";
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

/** Plain JSON need only be an object, so that the lab can show what is wrong with it. */
export function readDefinition(file: string | Uint8Array, name?: string): Record<string, unknown> {
  try {
    const parsed: unknown = JSON.parse(typeof file === "string" ? file : new TextDecoder().decode(file));
    if (typeof parsed === "object" && parsed !== null && !Array.isArray(parsed)) return { ...parsed };
  } catch {
    // It may have comments, or else it gets a better message.
  }
  return { ...parseDefinition(file, { name }) };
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
    return readDefinition(await new Response(json).text());
  } catch (cause) {
    const fault =
      size > MAX_JSON_BYTES ? "unpacks to over 16 MB" : "is cut short or damaged. Copy the whole link again";
    throw new Error(`The definition in this link ${fault}.`, { cause });
  }
}
