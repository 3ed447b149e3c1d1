/** The way of every heightmap file: unpacked, decoded by its format's reader, and explained by its companions and its sidecar. */
import { invalidArgument } from "../../base/arguments.js";
import { WorldError } from "../../base/errors.js";
import type { Heightmap } from "../../raster/heightmap.js";
import { withoutGz, type MapSource, type NamedFile } from "./companions.js";
import type { Decoded, Meaning } from "./decoded.js";
import {
  checkNoLookalike,
  extensionOf,
  heightmapFormatOf,
  layoutImpliedBy,
  OFTEN_HEADED,
  packingOf,
  type HeightmapFormat,
} from "./detect.js";
import { findDescriptions } from "./descriptions.js";
import type { PixelReading } from "./encodings.js";
import { decoding, invalidFile } from "./file.js";
import { clearGaps, toHeightmap } from "./heights.js";
import { readRaw, type RawLayout } from "./raw.js";
import type { Reading } from "./reading.js";
import type { SidecarFacts } from "./sidecar.js";

export interface OpenedMap {
  readonly map: Heightmap;
  readonly format: HeightmapFormat;
}

type Reader = (file: Uint8Array, name: string, reading: Reading) => Decoded | Promise<Decoded>;

/** Each is loaded when it is first needed. */
const READERS: Partial<Record<HeightmapFormat, () => Promise<Reader>>> = {
  PNG: async () => (await import("./png.js")).readPng,
  JPEG: async () => (await import("./jpeg.js")).readJpeg,
  TIFF: async () => (await import("./tiff.js")).readTiff,
  EXR: async () => (await import("./exr.js")).readExr,
  LERC: async () => (await import("./lerc.js")).readLerc,
  "Esri ASCII": async () => (await import("./asc.js")).readAsciiGrid,
  XYZ: async () => (await import("./xyz.js")).readXyz,
};

const NEWER_THAN_FIRST_RELEASE: readonly HeightmapFormat[] = ["LERC", "XYZ", "BIL"];

function layoutOf({ width, height, sampleType, byteOrder }: RawLayout): RawLayout {
  const entries = Object.entries({ width, height, sampleType, byteOrder });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

/** `sidecar` is the one that lay in the archive. */
export async function unpack(
  file: MapSource,
  reading: Reading,
): Promise<MapSource & { sidecar?: NamedFile }> {
  const isZip = packingOf(file.bytes, file.name, reading) === "zip";
  if (!isZip && reading.entry !== undefined)
    throw invalidFile(file.name, "must be a ZIP archive to have an entry read. Leave the entry out.");
  const inner = isZip ? await (await import("./packed.js")).unzip(file, reading.entry) : file;
  if (packingOf(inner.bytes, inner.name, reading) === "gzip")
    return { ...inner, ...(await (await import("./packed.js")).gunzip(inner)) };
  // A server that declares the gzip as its encoding leaves the unpacking to `fetch`.
  return reading.readAs && Object.keys(layoutOf(reading)).length > 0
    ? inner
    : { ...inner, name: withoutGz(inner.name) };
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

/** `layout` is all that the options and the sidecar say. */
async function decode(
  { bytes, name, find }: MapSource,
  layout: RawLayout,
  reading: Reading,
): Promise<[HeightmapFormat, Decoded]> {
  const hasLayout = Object.keys(layout).length > 0;
  const format = heightmapFormatOf(bytes, name, layout);
  checkReading(format, name, reading);
  const read = format && (await READERS[format]?.());
  if (format && read) return [format, await decoding(name, format, () => read(bytes, name, reading))];

  const mayHaveHeader =
    !hasLayout && (format === "BIL" || !format || (extensionOf(name) === "raw" && !reading.readAs));
  const header = mayHaveHeader && (await find(["hdr"], format === "BIL" || OFTEN_HEADED.test(name)));
  if (header) {
    const { readBil } = await import("./bil.js");
    const decoded = await decoding(header.name, "header", () => readBil(bytes, name, header));
    if (decoded) return ["BIL", decoded];
  }
  if (format === "BIL") {
    throw invalidFile(
      name,
      header
        ? `needs an Esri or ENVI header, and ${header.name} is neither.`
        : "needs the .hdr file that came with it. Keep the two side by side under one name, or pass it in options.companions.",
    );
  }
  if (format ?? hasLayout)
    return [
      format ?? "RAW",
      readRaw(bytes, name, { ...layoutImpliedBy(name), ...layout }, reading.sidecar !== undefined),
    ];
  throw invalidFile(
    name,
    "is no PNG, JPEG, EXR, TIFF, LERC, XYZ or Esri ASCII file. If it holds bare samples, pass a name that ends in .raw, .r8, .r16, .r32 or .hgt, or its width and height.",
  );
}

async function interpretFacts(
  file: MapSource,
  [format, decoded]: [HeightmapFormat, Decoded],
  reading: Reading,
  overruling?: SidecarFacts,
): Promise<Heightmap> {
  const found = await findDescriptions(file.find, format, decoded.facts);
  let meaning: Meaning = { unit: decoded.unit };
  if (decoded.facts ?? Object.values(found).some(Boolean)) {
    const { explain } = await import("./geo/explain.js");
    [decoded, meaning] = await explain(decoded, found, { name: file.name, format, reading, overruling });
  }
  clearGaps(decoded, meaning);
  return toHeightmap(decoded, meaning);
}

async function interpret(
  file: MapSource,
  [format, decoded]: [HeightmapFormat, Decoded],
  reading: Reading,
  overruling?: SidecarFacts,
): Promise<OpenedMap> {
  const isOld = !NEWER_THAN_FIRST_RELEASE.includes(format);
  if (reading.readAs && isOld)
    return { map: (await import("./first-release.js")).interpretAsFirstRelease(decoded), format };
  try {
    return { map: await interpretFacts(file, [format, decoded], reading, overruling), format };
  } catch (cause) {
    if (!isOld || !(cause instanceof WorldError)) throw cause;
    // That release refused none of these files, so saves may stand on this one.
    const step = 'For a world that release 0.1 made of it, read it with { readAs: "0.1" }.';
    throw new WorldError(cause.code, `${cause.message} ${step}`, { cause });
  }
}

/** Takes checked options, and a file that is unpacked. */
export async function openHeightmap(
  file: MapSource & { sidecar?: NamedFile },
  reading: Reading,
): Promise<OpenedMap> {
  const { name, bytes } = file;
  checkNoLookalike(bytes, name);
  const sidecar = reading.sidecar ?? file.sidecar?.bytes;
  const given = layoutOf(reading);
  if (sidecar === undefined) return interpret(file, await decode(file, given, reading), reading);

  const { applySidecar, readSidecar } = await import("./sidecar.js");
  const facts = readSidecar(
    sidecar instanceof ArrayBuffer ? new Uint8Array(sidecar) : sidecar,
    `${name}'s sidecar`,
  );
  const layout = { ...layoutOf(facts.layout), ...given };
  const { map, format } = await interpret(
    file,
    await decode(file, layout, { ...reading, sidecar }),
    reading,
    facts,
  );
  return { map: applySidecar(map, { ...facts, layout }, name), format };
}
