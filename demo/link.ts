/** A definition in an address: JSON, compressed with zlib, in base64url, after `#definition=`. No server sees it. */
import { parseDefinition } from "babylon-worldstream/core";
import { strToU8, zlibSync } from "fflate";

const PREFIX = "#definition=";
const FILES = "&files=";
/** A short link can unpack to a thousand times its size. */
const MAX_JSON_BYTES = 16 * 1024 * 1024;

/** A definition, and the id under which this browser keeps its heightmaps or its archive. That is empty for none. */
export interface Design {
  readonly definition: Readonly<Record<string, unknown>>;
  readonly files: string;
}

export function hashOf({ definition, files }: Design): string {
  const bytes = zlibSync(strToU8(JSON.stringify(definition)), { level: 9 });
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const packed = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return PREFIX + packed + (files && FILES + files);
}

export function holdsDefinition(hash: string): boolean {
  return hash.startsWith(PREFIX);
}

/** Whether an address names neither a definition nor a preset. */
export function isBare({ hash, search }: { hash: string; search: string }): boolean {
  return !holdsDefinition(hash) && !/[?&](landscape|seed)=/.test(search);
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
export async function readHash(hash: string): Promise<Design> {
  const [text, files = ""] = hash.slice(PREFIX.length).split(FILES);
  let size = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, output) {
      if ((size += chunk.length) > MAX_JSON_BYTES) throw new Error("It is too large.");
      output.enqueue(chunk);
    },
  });
  try {
    const base64 = text.replaceAll("-", "+").replaceAll("_", "/");
    const packed = new Blob([Uint8Array.from(atob(base64), (character) => character.charCodeAt(0))]);
    const json = packed.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
    return { definition: readDefinition(await new Response(json).text()), files };
  } catch (cause) {
    const fault =
      size > MAX_JSON_BYTES ? "unpacks to over 16 MB" : "is cut short or damaged. Copy the whole link again";
    throw new Error(`The definition in this link ${fault}.`, { cause });
  }
}
