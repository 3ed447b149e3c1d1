/** Heightmaps on disk: finding a source's file, its sidecar, and the flags that say how to read it. */
import { readdirSync } from "node:fs";
import { basename, dirname, extname, isAbsolute, join } from "node:path";
import { findAmong, statesSize, withoutGz, type MapSource } from "../io/formats/companions.js";
import { EXTENSIONS_BY_RANK, heightmapFormatOf, type HeightmapFormat } from "../io/formats/detect.js";
import {
  CHANNELS,
  HEIGHT_ENCODINGS,
  type HeightEncoding,
  type PixelReading,
} from "../io/formats/encodings.js";
import { decoding, invalidFile, SIDECAR_KEYWORD } from "../io/formats/file.js";
import { parseJson, textOf } from "../io/formats/json.js";
import { openHeightmap, unpack, type OpenedMap } from "../io/formats/open-heightmap.js";
import { findChunks } from "../io/formats/png-container.js";
import { SAMPLE_TYPES } from "../io/formats/raw.js";
import type { Reading } from "../io/formats/reading.js";
import { describe, WorldError } from "../base/errors.js";
import type { Heightmap } from "../raster/heightmap.js";
import { isFile, readInput } from "./files.js";
import type { Flags, FlagTable } from "./flags.js";

const ENCODINGS = Object.keys(HEIGHT_ENCODINGS) as HeightEncoding[];
/** What a source's name may leave out, in the order in which it is tried. */
const SOURCE_EXTENSIONS = [
  /^(png|jpe?g|tiff?|exr|asc|raw|r8|r16|r32|f32|hgt)$/i,
  new RegExp(`^((${EXTENSIONS_BY_RANK.flat().join("|")})(\\.gz|\\.zip)?|zip)$`, "i"),
];

export const READ_AS_FLAG: FlagTable = {
  "read-as": { value: "RELEASE", help: "0.1 reads heightmaps as that release did, for its saves" },
};

export const READING_FLAGS: FlagTable = {
  encoding: { value: "NAME", help: `How a PNG packs metres: ${ENCODINGS.join(", ")}` },
  channel: { value: "NAME", help: `Of a PNG or a JPEG: ${CHANNELS.join(", ")}` },
  width: { value: "N", help: "Of bare samples. Default: a square" },
  height: { value: "N", help: "The same" },
  "sample-type": { value: "NAME", help: `Of bare samples: ${SAMPLE_TYPES.join(", ")}` },
  "byte-order": { value: "NAME", help: "Of bare samples: little (the default), big" },
  entry: { value: "NAME", help: "The file in a ZIP archive. Default: its only heightmap" },
  sidecar: { value: "FILE", help: "Its JSON. Default: map.r16.json or map.json beside map.r16" },
  "no-sidecar": { help: "Look for none" },
  crop: { value: "COLUMN,ROW,WIDTH,HEIGHT", help: "Take a part, counted in samples from the north-west" },
};

/** A file, and what a suffix such as `#green`, `#terrarium` or a ZIP archive's `#hills.tif` said. */
export interface MapPath extends PixelReading, Pick<Reading, "entry" | "readAs"> {
  readonly path: string;
}

export interface MapFile extends OpenedMap {
  /** The file that held it. */
  readonly sidecar: string | undefined;
  /** The other files that were read for it. */
  readonly companions: readonly string[];
}

function splitEntry(text: string): MapPath {
  const [, path, entry] = /^(.+\.zip)#(.+)$/is.exec(text) ?? [];
  return entry && !isFile(text) ? { path, entry } : { path: text };
}

export function splitSuffix(text: string): MapPath {
  const [, path, suffix] = /^(.+)#([a-z-]+)$/s.exec(text) ?? [];
  const [channel, encoding] = [
    CHANNELS.find((one) => one === suffix),
    ENCODINGS.find((one) => one === suffix),
  ];
  return (channel ?? encoding) && !isFile(text)
    ? { ...splitEntry(path), channel, encoding }
    : splitEntry(text);
}

function siblingsOf(path: string): string[] {
  try {
    return readdirSync(dirname(path));
  } catch {
    return [];
  }
}

/** A source is a path from the definition's folder, and may leave out the extension. */
export function findSource(source: string, folder: string): MapPath {
  const named = splitSuffix(isAbsolute(source) ? source : join(folder, source));
  if (isFile(named.path)) return named;
  // A file's name may store an accent apart from its letter, as on macOS.
  const stem = basename(named.path).normalize();
  const stemmed = siblingsOf(named.path).filter((file) => file.normalize().startsWith(`${stem}.`));
  const matches =
    SOURCE_EXTENSIONS.map((pattern) =>
      stemmed.filter((file) => pattern.test(file.normalize().slice(stem.length + 1))),
    ).find((files) => files.length > 0) ?? [];
  if (matches.length === 1) return { ...named, path: join(dirname(named.path), matches[0]) };
  const fault = matches.length > 0 ? `could be ${matches.join(" or ")}` : `is not at ${named.path}`;
  throw new WorldError(
    "invalid-file",
    `The heightmap ${describe(source)} ${fault}. Name its file with --heightmap ${source}=FILE.`,
  );
}

async function findSidecar(path: string, bytes: Uint8Array, format?: HeightmapFormat) {
  const own = [path, withoutGz(path)].map((name) => `${name}.json`).find(isFile);
  if (own) return { path: own, json: await readInput(own) };
  const shared = join(dirname(path), `${basename(withoutGz(path), extname(withoutGz(path)))}.json`);
  if ((format === "RAW" || format === "PNG" || !format) && shared !== path && isFile(shared)) {
    const text = textOf(await readInput(shared), shared);
    if (statesSize(text)) return { path: shared, json: text };
  }
  if (format !== "PNG") return undefined;
  const notes = await decoding(path, format, () => findChunks(bytes, "tEXt"));
  const prefix = `${SIDECAR_KEYWORD}\0`;
  const note = notes.map((text) => new TextDecoder().decode(text)).find((text) => text.startsWith(prefix));
  return note === undefined ? undefined : { path, json: note.slice(prefix.length) };
}

function cropOf(map: Heightmap, [left, top, width, height]: number[], path: string): Heightmap {
  if (left + width > map.width || top + height > map.height) {
    throw invalidFile(
      path,
      `is ${map.width} × ${map.height}, and --crop needs ${left + width} × ${top + height}. Take a part inside it.`,
    );
  }
  const data = new Float32Array(width * height);
  for (let row = 0, start = top * map.width + left; row < height; row++, start += map.width)
    data.set(map.data.subarray(start, start + width), row * width);
  return { ...map, width, height, data };
}

/** `flags` are those of `READING_FLAGS`, where they apply to this file. */
export async function readMapFile(
  { path, ...reading }: MapPath,
  bytes: Uint8Array,
  flags?: Flags,
): Promise<MapFile> {
  const options = {
    entry: flags?.text("entry") ?? reading.entry,
    readAs: flags?.choice("read-as", ["0.1"]) ?? reading.readAs,
    encoding: flags?.choice("encoding", ENCODINGS) ?? reading.encoding,
    channel: flags?.choice("channel", CHANNELS) ?? reading.channel,
    width: flags?.integers("width", 1, 1)?.[0],
    height: flags?.integers("height", 1, 1)?.[0],
    sampleType: flags?.choice("sample-type", SAMPLE_TYPES),
    byteOrder: flags?.choice("byte-order", ["little", "big"]),
  };
  const crop = flags?.integers("crop", 4, 0);
  if (flags && crop && Math.min(crop[2], crop[3]) < 2)
    throw flags.refusal("crop", "at least 2 wide and 2 high");
  const given = flags?.text("sidecar");
  if (given) flags?.forbid(["no-sidecar"], "cannot go with --sidecar");

  const companions = new Set<string>();
  const beside = findAmong(basename(path), siblingsOf(path), async (file) => {
    const name = join(dirname(path), file);
    return { name, bytes: await readInput(name) };
  });
  const { sidecar: packedSidecar, ...file } = await unpack({ name: path, bytes, find: beside }, options);
  const find: MapSource["find"] = async (endings, isLikely) => {
    const found = await file.find(endings, isLikely);
    if (found) companions.add(found.name);
    return found;
  };
  const sidecar = given
    ? { path: given, json: await readInput(given) }
    : flags?.has("no-sidecar")
      ? undefined
      : packedSidecar
        ? { path: packedSidecar.name, json: packedSidecar.bytes }
        : await findSidecar(path, file.bytes, heightmapFormatOf(file.bytes, file.name, options));
  // Parsed here, so that a fault in it is reported under its own name.
  const subject = { name: sidecar?.path ?? path, code: "invalid-file" } as const;
  const json = sidecar && (parseJson(textOf(sidecar.json, subject.name), subject) as object);
  const { map, format } = await openHeightmap({ ...file, find }, { ...options, sidecar: json });
  return {
    map: crop ? cropOf(map, crop, path) : map,
    format,
    sidecar: sidecar?.path,
    companions: [...companions].sort(),
  };
}
