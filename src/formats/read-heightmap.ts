/** Finds out what a file is, and hands it to its reader. */
import * as v from "valibot";
import { invalidArgument } from "../math/arguments.js";
import { fields, integerIn, oneOf, parse } from "../math/schema.js";
import { MAX_HEIGHTMAP_SAMPLES, type Heightmap } from "../raster/heightmap.js";
import { isAsciiGrid, readAsciiGrid } from "./asc.js";
import { HEIGHT_ENCODINGS, type HeightEncoding } from "./encodings.js";
import { decoding, invalidFile } from "./file.js";
import { RAW_EXTENSIONS, readRaw, SAMPLE_TYPES, type RawLayout } from "./raw.js";

export interface ReadHeightmapOptions extends RawLayout {
  /** The file's name: for error messages, and for the format of a file that has no header. */
  name?: string;
  /** How a PNG packs metres into red, green and blue. Left out, the first channel is the height. */
  encoding?: HeightEncoding;
}

function checkOptions(options: ReadHeightmapOptions): ReadHeightmapOptions {
  const side = v.optional(integerIn(1, MAX_HEIGHTMAP_SAMPLES));
  const schema = fields({
    name: v.optional(v.string("must be a text.")),
    encoding: v.optional(oneOf(Object.keys(HEIGHT_ENCODINGS) as HeightEncoding[])),
    width: side,
    height: side,
    sampleType: v.optional(oneOf(SAMPLE_TYPES)),
    byteOrder: v.optional(oneOf(["little", "big"])),
  });
  return parse(schema, options, { code: "invalid-argument", name: "options", prefix: "options" });
}

type Reader = (file: Uint8Array, name: string, encoding?: HeightEncoding) => Heightmap | Promise<Heightmap>;

/** By how they start. Each is loaded when it is first needed. */
const SIGNED: readonly (readonly [format: string, RegExp, () => Promise<Reader>])[] = [
  // eslint-disable-next-line no-control-regex
  ["PNG", /^\x89PNG\r\n\x1a\n/, async () => (await import("./png.js")).readPng],
  ["JPEG", /^\xff\xd8\xff/, async () => (await import("./jpeg.js")).readJpeg],
  ["TIFF", /^(II[*+]\0|MM\0[*+])/, async () => (await import("./tiff.js")).readTiff],
  // eslint-disable-next-line no-control-regex
  ["EXR", /^v\/1\x01/, async () => (await import("./exr.js")).readExr],
];

/** What people have in place of a heightmap. These starts are too long for bare samples to have them by chance. */
const LOOKALIKES: readonly (readonly [RegExp, string])[] = [
  [/^$/, "is empty."],
  [
    /^(\xef\xbb\xbf)?\s*<(!doctype|html|head|body|\?xml)/i,
    "is an HTML or XML page, as a server sends for a missing file.",
  ],
  [/^version https:\/\/git-lfs/, "is a Git LFS pointer: fetch the real file."],
  [/^RIFF.{4}WEBP/s, "is a WebP image, which cannot be read. Save it as a PNG."],
  // eslint-disable-next-line no-control-regex
  [/^PK\x03\x04[\x0a\x14\x2d]\0/, "is a ZIP archive: unpack it."],
];

/** Reads PNG, JPEG, EXR, GeoTIFF, Esri ASCII, SRTM and RAW files. Of a colour image it takes the first channel, unless `encoding` is given. */
export async function readHeightmap(
  bytes: Uint8Array,
  options: ReadHeightmapOptions = {},
): Promise<Heightmap> {
  if (!ArrayBuffer.isView(bytes)) {
    throw invalidArgument("bytes", "a Uint8Array (wrap an ArrayBuffer in `new Uint8Array`)", bytes);
  }
  const { name = "The heightmap", encoding, ...layout } = checkOptions(options);
  const file = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const start = String.fromCharCode(...file.subarray(0, 256));
  const lookalike = LOOKALIKES.find(([pattern]) => pattern.test(start));
  if (lookalike) throw invalidFile(name, lookalike[1]);

  const extension = /\.(\w+)$/.exec(name)?.[1].toLowerCase() ?? "";
  const implied = Object.hasOwn(RAW_EXTENSIONS, extension) ? RAW_EXTENSIONS[extension] : undefined;
  // Bare samples may well begin as the shorter signatures do.
  const [format, , load] =
    SIGNED.find(([format, pattern]) => pattern.test(start) && (!implied || format === "PNG")) ?? [];
  if (encoding && format !== "PNG")
    throw invalidFile(name, `must be a PNG file to hold ${encoding} heights. Leave the encoding out.`);
  if (format && load) {
    const read = await load();
    return decoding(name, format, () => read(file, name, encoding));
  }
  if (isAsciiGrid(file)) return readAsciiGrid(file, name);

  const given = Object.fromEntries(
    Object.entries<unknown>(layout).filter(([, value]) => value !== undefined),
  );
  if (implied ?? Object.keys(given).length > 0) return readRaw(file, name, { ...implied, ...given });
  throw invalidFile(
    name,
    extension === "gz"
      ? "is compressed with gzip: unpack it."
      : "is no PNG, JPEG, EXR, TIFF or Esri ASCII file. If it holds bare samples, pass a name that ends in .raw, .r8, .r16, .r32 or .hgt, or its width and height.",
  );
}
