import * as v from "valibot";
import { invalidArgument } from "../../base/arguments.js";
import { describe } from "../../base/errors.js";
import { fields, integerIn, oneOf, parseArgument } from "../../base/schema.js";
import { MAX_HEIGHTMAP_SAMPLES, type Heightmap } from "../../raster/heightmap.js";
import { baseNameOf, findAmong } from "./companions.js";
import { CHANNELS, HEIGHT_ENCODINGS, type HeightEncoding } from "./encodings.js";
import { openHeightmap, unpack } from "./open-heightmap.js";
import { SAMPLE_TYPES } from "./raw.js";
import type { Reading } from "./reading.js";

/** What a file cannot say about itself. */
export interface ReadHeightmapOptions extends Reading {
  /** The file's name: for error messages, for the format of a file that has no header, and to find its companions. */
  name?: string;
  /**
   * The files that lie beside it, by their names. Its `.hdr`, `.prj`, `.aux.xml`, `.msk` and world file are read, and any others
   * are passed over.
   */
  companions?: Readonly<Record<string, string | Uint8Array>>;
}

/** Those that `readHeightmap` and `loadHeightmap` share. */
export function readingFields() {
  const side = v.optional(integerIn(1, MAX_HEIGHTMAP_SAMPLES));
  const text = v.optional(v.string("must be a text."));
  return {
    name: text,
    entry: text,
    encoding: v.optional(oneOf(Object.keys(HEIGHT_ENCODINGS) as HeightEncoding[])),
    channel: v.optional(oneOf(CHANNELS)),
    sidecar: v.optional(
      v.custom<string | object>(
        (input) => typeof input === "string" || (typeof input === "object" && input !== null),
        ({ input }) => `must be JSON, as a text, a Uint8Array or an object, got ${describe(input)}.`,
      ),
    ),
    width: side,
    height: side,
    sampleType: v.optional(oneOf(SAMPLE_TYPES)),
    byteOrder: v.optional(oneOf(["little", "big"])),
    readAs: v.optional(oneOf(["0.1"])),
  };
}

function bytesOf(name: string, view: unknown): Uint8Array {
  if (ArrayBuffer.isView(view)) return new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  throw invalidArgument(name, "a Uint8Array (wrap an ArrayBuffer in `new Uint8Array`)", view);
}

/**
 * Reads PNG, JPEG, EXR, GeoTIFF, LERC, Esri ASCII, XYZ, BIL, SRTM and RAW files, also from a ZIP archive or a gzip file. Of a colour
 * image it takes the first channel, unless told otherwise.
 */
export async function readHeightmap(
  bytes: Uint8Array,
  options: ReadHeightmapOptions = {},
): Promise<Heightmap> {
  const file = bytesOf("bytes", bytes);
  const filesByName = v.custom<Record<string, unknown>>(
    (input) => Object.prototype.toString.call(input) === "[object Object]",
    ({ input }) => `must be an object such as { "hills.prj": bytes }, got ${describe(input)}.`,
  );
  const schema = fields({ ...readingFields(), companions: v.optional(filesByName, {}) });
  const { name, companions, ...reading } = parseArgument("options", schema, options);
  const files = new Map(
    Object.entries(companions).map(([path, content]) => [
      baseNameOf(path),
      typeof content === "string"
        ? new TextEncoder().encode(content)
        : bytesOf(`options.companions[${describe(path)}]`, content),
    ]),
  );
  const find = findAmong(name && baseNameOf(name), [...files.keys()], (name) => ({
    name,
    bytes: files.get(name) as Uint8Array,
  }));
  const source = { name: name ?? "The heightmap", bytes: file, find };
  return (await openHeightmap(await unpack(source, reading), reading)).map;
}
