import { checkObject, invalidArgument } from "../math/arguments.js";
import { WorldError } from "../math/errors.js";
import type { Heightmap } from "../raster/heightmap.js";
import { HEIGHT_ENCODINGS, type HeightEncoding } from "./encodings.js";

export interface ReadHeightmapOptions {
  /** The file's name, for error messages. */
  name?: string;
  /** How metres are packed into red, green and blue. Left out, the first channel is the height. */
  encoding?: HeightEncoding;
}

/** Files that people mistake for a PNG, by how they start. */
const LOOKALIKES: readonly (readonly [RegExp, string])[] = [
  [/^$/, "it is empty"],
  [/^\xff\xd8\xff/, "it is a JPEG"],
  [/^RIFF.{4}WEBP/s, "it is a WebP image"],
  [/^(II\*|MM.\*)/s, "it is a TIFF"],
  [/^(\xef\xbb\xbf)?\s*</, "it is an HTML or XML page, as a server sends for a missing file"],
  [/^version https:\/\/git-lfs/, "it is a Git LFS pointer: fetch the real file"],
];

/**
 * Decodes a PNG of up to 16 bits, exactly. Of a colour image it takes the first channel, unless `encoding` is given.
 * The decoder is loaded on the first call.
 */
export async function readHeightmap(
  bytes: Uint8Array,
  options: ReadHeightmapOptions = {},
): Promise<Heightmap> {
  if (!ArrayBuffer.isView(bytes)) {
    throw invalidArgument("bytes", "a Uint8Array (wrap an ArrayBuffer in `new Uint8Array`)", bytes);
  }
  const { name = "The heightmap", encoding } = checkObject("options", options);
  if (encoding !== undefined && !Object.hasOwn(HEIGHT_ENCODINGS, encoding)) {
    throw invalidArgument("options.encoding", '"terrain-rgb" or "terrarium"', encoding);
  }

  const file = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const start = String.fromCharCode(...file.subarray(0, 32));
  if (!start.startsWith("\x89PNG\r\n\x1a\n")) {
    const reason = LOOKALIKES.find(([pattern]) => pattern.test(start))?.[1] ?? "it has no PNG signature";
    throw new WorldError("invalid-file", `${name} must be a PNG file, but ${reason}.`);
  }
  const { readPng } = await import("./png.js");
  return readPng(file, name, encoding);
}
