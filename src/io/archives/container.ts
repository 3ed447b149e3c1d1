/** The outside of an archive: its header, its description and the index of its tiles. `docs/archives.md` specifies it. */
import { deflateSync, inflateSync } from "fflate";
import { crc32, joinBytes } from "../../base/bytes.js";
import { WorldError } from "../../base/errors.js";
import type { Progress } from "../../base/steps.js";
import { damagedArchive } from "../../raster/tiles/integers.js";

const ARCHIVE_VERSION = 1;
const MAGIC = [0x89, 0x57, 0x53, 0x41];
const HEADER_BYTES = 28;
const CHECKSUM_AT = 24;
const ENTRY_BYTES = 8;
const MAX_ARCHIVE_BYTES = 2 * (1 << 30) - 1;
const MAX_DESCRIPTION_BYTES = 1 << 24;
/** Deflate packs at most 1,032 to 1, so this bounds the time that a lying description can take. */
const MAX_PACKED_DESCRIPTION_BYTES = 1 << 20;

export interface Container {
  readonly formatVersion: number;
  readonly description: unknown;
  readonly tileCount: number;
  /** A view of the file's own bytes. */
  readonly bytesOf: (tile: number) => Uint8Array;
}

export function isArchive(bytes: Uint8Array): boolean {
  return MAGIC.every((byte, at) => bytes[at] === byte);
}

function checkLimit(part: string, bytes: number, limit: number): void {
  if (bytes <= limit) return;
  throw new WorldError(
    "limit-exceeded",
    `The archive's ${part} takes ${bytes} bytes, more than the limit of ${Math.round(limit / (1 << 20))} MB.`,
  );
}

/** Of all that comes before the tiles, except the checksum itself. */
function checksumOf(bytes: Uint8Array, tilesAt: number): number {
  return crc32(joinBytes([bytes.subarray(0, CHECKSUM_AT), bytes.subarray(HEADER_BYTES, tilesAt)]));
}

/** `checksums` are those of the tiles. */
export function packContainer(
  description: object,
  tiles: readonly Uint8Array[],
  checksums: readonly number[],
): Uint8Array<ArrayBuffer> {
  const text = new TextEncoder().encode(JSON.stringify(description));
  checkLimit("definition", text.length, MAX_DESCRIPTION_BYTES);
  const packed = deflateSync(text);
  checkLimit("packed definition", packed.length, MAX_PACKED_DESCRIPTION_BYTES);
  const indexAt = HEADER_BYTES + packed.length;
  const tilesAt = indexAt + ENTRY_BYTES * tiles.length;
  const size = tiles.reduce((sum, tile) => sum + tile.length, tilesAt);
  checkLimit("content", size, MAX_ARCHIVE_BYTES);

  const bytes = new Uint8Array(size);
  const view = new DataView(bytes.buffer);
  bytes.set(MAGIC);
  [ARCHIVE_VERSION, size, packed.length, text.length, tiles.length].forEach((value, index) =>
    view.setUint32(4 + 4 * index, value, true),
  );
  bytes.set(packed, HEADER_BYTES);
  tiles.reduce((at, tile, index) => {
    bytes.set(tile, at);
    view.setUint32(indexAt + ENTRY_BYTES * index, at + tile.length, true);
    view.setUint32(indexAt + ENTRY_BYTES * index + 4, checksums[index], true);
    return at + tile.length;
  }, tilesAt);
  view.setUint32(CHECKSUM_AT, checksumOf(bytes, tilesAt), true);
  return bytes;
}

function checkStart(bytes: Uint8Array, name: string): void {
  if (isArchive(bytes)) return;
  const isPage = /^\s*<(!doctype html|html|head|body)/i.test(new TextDecoder().decode(bytes.subarray(0, 64)));
  throw new WorldError(
    "invalid-file",
    isPage
      ? `${name} is an HTML page, not an archive. A server often answers so for a file that it does not have.`
      : `${name} is no world archive, or its start is damaged: it must begin with 0x89 and WSA.`,
  );
}

function readDescription(packed: Uint8Array, length: number): unknown {
  checkLimit("definition", length, MAX_DESCRIPTION_BYTES);
  checkLimit("packed definition", packed.length, MAX_PACKED_DESCRIPTION_BYTES);
  try {
    return JSON.parse(new TextDecoder().decode(inflateSync(packed, { out: new Uint8Array(length) })));
  } catch (cause) {
    throw damagedArchive("its description cannot be read", cause);
  }
}

/** Tries every checksum now, so that no query fails later. That of the header comes before the version, which may be what is damaged. */
export function* openContainer(bytes: Uint8Array, name: string): Progress<Container> {
  checkStart(bytes, name);
  if (bytes.length < HEADER_BYTES) throw damagedArchive(`it has only ${bytes.length} bytes`);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const word = (at: number): number => view.getUint32(at, true);
  const [formatVersion, size, packedText, textBytes, tileCount] = [4, 8, 12, 16, 20].map(word);
  if (size !== bytes.length)
    throw damagedArchive(`it has ${bytes.length} bytes, and says that it has ${size}`);
  const indexAt = HEADER_BYTES + packedText;
  const tilesAt = indexAt + ENTRY_BYTES * tileCount;
  if (tilesAt > size || word(CHECKSUM_AT) !== checksumOf(bytes, tilesAt) || formatVersion === 0)
    throw damagedArchive("the checksum of its header does not match");
  if (formatVersion > ARCHIVE_VERSION) {
    throw new WorldError(
      "invalid-file",
      `${name} has format version ${formatVersion}, and this release reads up to ${ARCHIVE_VERSION}. Update babylon-worldstream.`,
    );
  }
  const description = readDescription(bytes.subarray(HEADER_BYTES, indexAt), textBytes);

  const endOf = (tile: number): number => (tile < 0 ? tilesAt : word(indexAt + ENTRY_BYTES * tile));
  const bytesOf = (tile: number): Uint8Array => bytes.subarray(endOf(tile - 1), endOf(tile));
  if (endOf(tileCount - 1) !== size) throw damagedArchive("its tiles do not end where it does");
  for (let tile = 0; tile < tileCount; tile++) {
    if (endOf(tile) <= endOf(tile - 1) || crc32(bytesOf(tile)) !== word(indexAt + ENTRY_BYTES * tile + 4))
      throw damagedArchive(`the checksum of tile ${tile} does not match`);
    yield endOf(tile) / size;
  }
  return { formatVersion, description, tileCount, bytesOf };
}
