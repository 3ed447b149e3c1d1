/** Heightmaps in gzip files and ZIP archives. */
import { unzipSync } from "fflate";
import { crc32, joinBytes } from "../../base/bytes.js";
import { describe, WorldError } from "../../base/errors.js";
import { quoted } from "../../base/spelling.js";
import {
  baseNameOf,
  findAmong,
  namesOf,
  statesSize,
  withoutGz,
  type MapSource,
  type NamedFile,
} from "./companions.js";
import { extensionOf, EXTENSIONS_BY_RANK, OFTEN_HEADED } from "./detect.js";
import { decoding, invalidFile, viewOf } from "./file.js";
import { textOf } from "./json.js";

/** The largest map fits, as doubles or as an Esri ASCII grid. */
const MAX_UNPACKED_BYTES = 1 << 30;
/** How a file's record in a ZIP's directory starts, and where its checksum lies. */
const [RECORD, RECORD_CRC] = [0x02014b50, 16];
/** Of text that is a heightmap only if nothing else is. */
const TEXT_EXTENSIONS = ["csv", "txt"];

function checkLength(length: number, name: string): void {
  if (length > MAX_UNPACKED_BYTES)
    throw new WorldError("limit-exceeded", `${name} unpacks to more than the limit of 1 GB. Split the map.`);
}

export function gunzip({ name, bytes, find }: MapSource): Promise<MapSource> {
  return decoding(name, "gzip file", async () => {
    const stream = new Blob([bytes as BlobPart]).stream().pipeThrough(new DecompressionStream("gzip"));
    const reader = (stream as ReadableStream<Uint8Array>).getReader();
    const parts: Uint8Array[] = [];
    for (let length = 0, part = await reader.read(); !part.done; part = await reader.read()) {
      checkLength((length += part.value.length), name);
      parts.push(part.value);
    }
    return { name: withoutGz(name), bytes: joinBytes(parts), find };
  });
}

/** Without folders, and without what macOS adds. */
function listEntries(zip: Uint8Array): string[] {
  const names: string[] = [];
  unzipSync(zip, { filter: ({ name }) => !names.push(name) });
  return names.filter((name) => /^[^.]/.test(baseNameOf(name)));
}

/** fflate neither checks a file's checksum nor gives it. */
function listsChecksum(zip: Uint8Array, checksum: number): boolean {
  const view = viewOf(zip);
  for (let at = zip.length - RECORD_CRC - 4; at >= 0; at--)
    if (view.getUint32(at, true) === RECORD && view.getUint32(at + RECORD_CRC, true) === checksum)
      return true;
  return false;
}

function readEntry(zip: NamedFile, entry: string): Promise<NamedFile> {
  const name = `${zip.name}/${entry}`;
  return decoding(zip.name, "ZIP archive", () => {
    const { [entry]: bytes } = unzipSync(zip.bytes, {
      filter(file) {
        if (file.name !== entry) return false;
        if (file.compression !== 0 && file.compression !== 8)
          throw invalidFile(name, `is encrypted, or packed in another way than with Deflate: unpack it.`);
        checkLength(file.originalSize, name);
        return true;
      },
    });
    if (!listsChecksum(zip.bytes, crc32(bytes)))
      throw new Error(`${entry} fails its checksum, or is encrypted`);
    return { name, bytes };
  });
}

function chooseEntry(names: readonly string[], wanted: string | undefined, zipName: string): string {
  const having = (extensions: readonly string[]): string[] =>
    names.filter((name) => extensions.includes(extensionOf(withoutGz(name))));
  const headed = names.filter(
    (name) =>
      OFTEN_HEADED.test(name) && having(["hdr"]).some((header) => header.slice(0, -3) === name.slice(0, -3)),
  );
  const [likely, images] = EXTENSIONS_BY_RANK.map(having);
  const groups =
    wanted === undefined
      ? [likely, headed, images, having(TEXT_EXTENSIONS)]
      : [names.filter((name) => name === wanted), names.filter((name) => baseNameOf(name) === wanted)];
  const found = groups.find((group) => group.length > 0) ?? [];
  if (found.length === 1) return found[0];
  const listed = (list: readonly string[]): string =>
    quoted(list.slice(0, 8)) + (list.length > 8 ? " and more" : "");
  throw invalidFile(
    zipName,
    found.length > 1
      ? `holds several heightmaps: ${listed(found)}. Name one as options.entry.`
      : `holds no ${wanted === undefined ? "heightmap" : describe(wanted)}. It has ${listed(names) || "no files"}.`,
  );
}

/** The heightmap in a ZIP archive, whose companions and sidecar lie in there too. */
export async function unzip(zip: MapSource, wanted?: string): Promise<MapSource & { sidecar?: NamedFile }> {
  const names = await decoding(zip.name, "ZIP archive", () => listEntries(zip.bytes));
  const entry = chooseEntry(names, wanted, zip.name);
  const inside = findAmong(entry, names, (name) => readEntry(zip, name));
  const json = await inside(["json"], true);
  const isSidecar =
    json && (json.name.endsWith(namesOf(entry, "json")[1]) || statesSize(textOf(json.bytes, json.name)));
  return {
    ...(await readEntry(zip, entry)),
    find: async (endings) => (await inside(endings, true)) ?? zip.find(endings, false),
    ...(isSidecar && { sidecar: json }),
  };
}
