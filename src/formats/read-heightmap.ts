/** Finds out what a file is, and hands it to its reader. */
import * as v from "valibot";
import { invalidArgument } from "../math/arguments.js";
import { describe } from "../math/errors.js";
import { fields, integerIn, oneOf, parseArgument } from "../math/schema.js";
import { MAX_HEIGHTMAP_SAMPLES, type Heightmap } from "../raster/heightmap.js";
import { isAsciiGrid, readAsciiGrid } from "./asc.js";
import { CHANNELS, HEIGHT_ENCODINGS, type HeightEncoding, type PixelReading } from "./encodings.js";
import { decoding, invalidFile } from "./file.js";
import { RAW_EXTENSIONS, readRaw, SAMPLE_TYPES, type RawLayout } from "./raw.js";

/** What a file cannot say about itself. */
export interface ReadHeightmapOptions extends RawLayout, PixelReading {
  /** The file's name: for error messages, and for the format of a file that has no header. */
  name?: string;
  /** The JSON that goes with the file: its text, its bytes, or parsed. The other options overrule it. */
  sidecar?: string | Uint8Array | object;
}

function checkOptions(options: ReadHeightmapOptions): ReadHeightmapOptions {
  const side = v.optional(integerIn(1, MAX_HEIGHTMAP_SAMPLES));
  const schema = fields({
    name: v.optional(v.string("must be a text.")),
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
  });
  return parseArgument("options", schema, options);
}

export type HeightmapFormat = "PNG" | "JPEG" | "TIFF" | "EXR" | "Esri ASCII" | "SRTM" | "RAW";

type Reader = (file: Uint8Array, name: string, reading: PixelReading) => Heightmap | Promise<Heightmap>;

/** By how they start. Each is loaded when it is first needed. */
const SIGNED: readonly (readonly [HeightmapFormat, RegExp, () => Promise<Reader>])[] = [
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

function startOf(file: Uint8Array): string {
  return String.fromCharCode(...file.subarray(0, 256));
}

function extensionOf(name: string): string {
  return /\.(\w+)$/.exec(name)?.[1].toLowerCase() ?? "";
}

function impliedBy(name: string): RawLayout | undefined {
  return Object.hasOwn(RAW_EXTENSIONS, extensionOf(name)) ? RAW_EXTENSIONS[extensionOf(name)] : undefined;
}

/** By a file's first bytes, or else by its name, or by a size that its length fits. Nothing is decoded. */
export function heightmapFormatOf(
  file: Uint8Array,
  name = "",
  { width = 0, height = 0 }: RawLayout = {},
): HeightmapFormat | undefined {
  const start = startOf(file);
  const isBare = impliedBy(name) !== undefined || [1, 2, 4].includes(file.length / (width * height));
  // Bare samples may well begin as the shorter signatures do.
  const [format] =
    SIGNED.find(([format, pattern]) => pattern.test(start) && (format === "PNG" || !isBare)) ?? [];
  if (format) return format;
  if (isAsciiGrid(file)) return "Esri ASCII";
  return extensionOf(name) === "hgt" ? "SRTM" : isBare ? "RAW" : undefined;
}

function checkReading(
  format: HeightmapFormat | undefined,
  name: string,
  { encoding, channel }: PixelReading,
): void {
  if (encoding && channel)
    throw invalidArgument("options.channel", "left out where there is an encoding", channel);
  if (encoding && format !== "PNG")
    throw invalidFile(name, `must be a PNG file to hold ${encoding} heights. Leave the encoding out.`);
  if (channel && format !== "PNG" && format !== "JPEG")
    throw invalidFile(name, `must be a PNG or a JPEG to have its ${channel} read. Leave the channel out.`);
}

function withoutBlanks(layout: RawLayout): RawLayout {
  return Object.fromEntries(Object.entries(layout).filter(([, value]) => value !== undefined));
}

/** `layout` is all that the options and the sidecar say. */
async function decode(
  file: Uint8Array,
  name: string,
  layout: RawLayout,
  options: ReadHeightmapOptions,
): Promise<Heightmap> {
  const format = heightmapFormatOf(file, name, layout);
  checkReading(format, name, options);
  const [, , load] = SIGNED.find(([signed]) => signed === format) ?? [];
  if (format && load) {
    const read = await load();
    return decoding(name, format, () => read(file, name, options));
  }
  if (format === "Esri ASCII") return readAsciiGrid(file, name);
  if (format ?? Object.keys(layout).length > 0)
    return readRaw(file, name, { ...impliedBy(name), ...layout }, options.sidecar !== undefined);
  throw invalidFile(
    name,
    extensionOf(name) === "gz"
      ? "is compressed with gzip: unpack it."
      : "is no PNG, JPEG, EXR, TIFF or Esri ASCII file. If it holds bare samples, pass a name that ends in .raw, .r8, .r16, .r32 or .hgt, or its width and height.",
  );
}

/** Reads PNG, JPEG, EXR, GeoTIFF, Esri ASCII, SRTM and RAW files. Of a colour image it takes the first channel, unless told otherwise. */
export async function readHeightmap(
  bytes: Uint8Array,
  options: ReadHeightmapOptions = {},
): Promise<Heightmap> {
  if (!ArrayBuffer.isView(bytes)) {
    throw invalidArgument("bytes", "a Uint8Array (wrap an ArrayBuffer in `new Uint8Array`)", bytes);
  }
  const checked = checkOptions(options);
  const { name = "The heightmap", sidecar, width, height, sampleType, byteOrder } = checked;
  const file = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const start = startOf(file);
  const lookalike = LOOKALIKES.find(([pattern]) => pattern.test(start));
  if (lookalike) throw invalidFile(name, lookalike[1]);

  const given = withoutBlanks({ width, height, sampleType, byteOrder });
  if (sidecar === undefined) return decode(file, name, given, checked);
  const { applySidecar, readSidecar } = await import("./sidecar.js");
  const facts = readSidecar(
    sidecar instanceof ArrayBuffer ? new Uint8Array(sidecar) : sidecar,
    `${name}'s sidecar`,
  );
  const layout = { ...withoutBlanks(facts.layout), ...given };
  return applySidecar(await decode(file, name, layout, checked), { ...facts, layout }, name);
}
