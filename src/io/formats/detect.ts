/** Finds out what a file is. Nothing is decoded. */
import { invalidFile } from "./file.js";
import { encodingOf } from "./json.js";
import { RAW_EXTENSIONS, type RawLayout } from "./raw.js";

type Signed = "PNG" | "JPEG" | "TIFF" | "EXR" | "LERC";
export type HeightmapFormat = Signed | "Esri ASCII" | "XYZ" | "BIL" | "SRTM" | "RAW";

/* eslint-disable no-control-regex -- Files start with such bytes. */
const SIGNATURES: readonly (readonly [Signed, RegExp])[] = [
  ["PNG", /^\x89PNG\r\n\x1a\n/],
  ["JPEG", /^\xff\xd8\xff/],
  ["TIFF", /^(II[*+]\0|MM\0[*+])/],
  ["EXR", /^v\/1\x01/],
  ["LERC", /^(Lerc2 |CntZImage )/],
];
const [GZIP, ZIP] = [/^\x1f\x8b\x08/, /^PK(\x03\x04[\x0a-\x3f].[^]{2}[\0-\x63]\0|\x05\x06\0{8})/s];

/** What people have in place of a heightmap. These starts are too long for bare samples to have them by chance. */

const LOOKALIKES: readonly (readonly [RegExp, string])[] = [
  [/^$/, "is empty."],
  [
    /^(\xef\xbb\xbf)?\s*<(!doctype|html|head|body|\?xml)/i,
    "is an HTML or XML page, as a server sends for a missing file.",
  ],
  [/^version https:\/\/git-lfs/, "is a Git LFS pointer: fetch the real file."],
  [/^RIFF.{4}WEBP/s, "is a WebP image, which cannot be read. Save it as a PNG."],
  [/^(7z\xbc\xaf\x27\x1c|Rar!\x1a\x07|.{257}ustar[\0 ])/s, "is a 7z, RAR or tar archive: unpack it."],
];
/* eslint-enable no-control-regex */

export const ASCII_GRID_KEY = /^(ncols|nrows|[xy]ll(corner|center|centre)|cellsize|d[xy]|nodata(_value)?)$/;
/** Two lines that start with three numbers each. */
const POINTS = /(^[ \t"]*([-+]?[\d.][\d.e+-]*[ \t",;]+){2}[-+]?[\d.].*\s+){2}/im;

/** Of bare samples that a `.hdr` file describes. */
const HEADED_EXTENSIONS = ["bil", "bip", "bsq", "flt"];
/** Names that say nothing of a format, but that such samples often have. */
export const OFTEN_HEADED = /\.(dat|dem|img|bin)$/i;
const IMAGE_EXTENSIONS = ["png", "jpg", "jpeg"];
/** Of the files that may hold a heightmap, from the likeliest to the least likely. */
export const EXTENSIONS_BY_RANK: readonly (readonly string[])[] = [
  ["tif", "tiff", "exr", "asc", "xyz", "lerc", ...HEADED_EXTENSIONS, ...Object.keys(RAW_EXTENSIONS)],
  IMAGE_EXTENSIONS,
];

function startOf(file: Uint8Array): string {
  return String.fromCharCode(...file.subarray(0, 272));
}

export function extensionOf(name: string): string {
  return /\.(\w+)$/.exec(name)?.[1].toLowerCase() ?? "";
}

export function layoutImpliedBy(name: string): RawLayout | undefined {
  return Object.hasOwn(RAW_EXTENSIONS, extensionOf(name)) ? RAW_EXTENSIONS[extensionOf(name)] : undefined;
}

function isBare(file: Uint8Array, name: string, { width = 0, height = 0 }: RawLayout): boolean {
  return layoutImpliedBy(name) !== undefined || [1, 2, 4].includes(file.length / (width * height));
}

export function checkNoLookalike(file: Uint8Array, name: string): void {
  const start = startOf(file);
  const lookalike = LOOKALIKES.find(([pattern]) => pattern.test(start));
  if (lookalike) throw invalidFile(name, lookalike[1]);
}

/** Bare samples may well begin as gzip does. */
export function packingOf(
  file: Uint8Array,
  name: string,
  layout: RawLayout = {},
): "zip" | "gzip" | undefined {
  const start = startOf(file);
  if (ZIP.test(start)) return "zip";
  return GZIP.test(start) && (extensionOf(name) === "gz" || !isBare(file, name, layout)) ? "gzip" : undefined;
}

/** By a file's first bytes, or else by its name, or by a size that its length fits. */
export function heightmapFormatOf(
  file: Uint8Array,
  name = "",
  layout: RawLayout = {},
): HeightmapFormat | undefined {
  const [start, extension] = [startOf(file), extensionOf(name)];
  const isDescribed = isBare(file, name, layout);
  const isHeaded = HEADED_EXTENSIONS.includes(extension) && Object.values(layout).every((part) => !part);
  // Bare samples may well begin as the shorter signatures do.
  const [format] =
    SIGNATURES.find(
      ([format, pattern]) => pattern.test(start) && (format === "PNG" || !(isDescribed || isHeaded)),
    ) ?? [];
  if (format) return format;
  const text = new TextDecoder(encodingOf(file)).decode(file.subarray(0, 1024));
  if (ASCII_GRID_KEY.test(text.trim().split(/\s/, 1)[0].toLowerCase())) return "Esri ASCII";
  if (isDescribed) return extension === "hgt" || extension === "hgts" ? "SRTM" : "RAW";
  if (isHeaded) return "BIL";
  const isText = extension === "xyz" || extension === "csv" || (!/^\s*[{[/]/.test(text) && POINTS.test(text));
  return isText ? "XYZ" : undefined;
}
