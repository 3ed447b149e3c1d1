/**
 * OpenEXR heightmaps, decoded by parse-exr. That takes only RGB or a channel named Y, trusts every size, and expects the blocks in
 * order. So the file is first checked and laid out afresh, after "OpenEXR File Layout" (openexr.com).
 */
import parseExr from "parse-exr";
import { joinBytes } from "../math/bytes.js";
import type { Heightmap } from "../raster/heightmap.js";
import { checkPiz } from "./exr-piz.js";
import { checkSize, heightOrGap, inflateAtMost, invalidFile, viewOf } from "./file.js";

const [MAGIC, VERSION] = [20000630, 2];
const [TILED, DEEP_OR_IN_PARTS] = [0x200, 0x1800];
const [UINT, HALF] = [0, 1];
const AS_FLOATS = 1015;
const MAX_CHANNELS = 16;
/** After a channel's name: its type, a flag, and its sampling along each axis. */
const CHANNEL_BYTES = 16;
/** In the order of their numbers. The lossy ones have no `lines`: their errors would be bumps. */
const COMPRESSIONS = [
  { name: "none", lines: 1 },
  { name: "RLE", lines: 1 },
  { name: "ZIPS", lines: 1, isDeflated: true },
  { name: "ZIP", lines: 16, isDeflated: true },
  { name: "PIZ", lines: 32, needsOneType: true },
  { name: "PXR24", lines: 16, isDeflated: true, needsOneType: true },
  ...["B44", "B44A", "DWAA", "DWAB", "HTJ2K"].map((name) => ({ name, lines: 0 })),
] as readonly { name: string; lines: number; isDeflated?: boolean; needsOneType?: boolean }[];
/** Of the channel that holds the heights, best first. Failing these it is the first that is no alpha. */
const HEIGHT_NAMES = [/^R$/, /^Y$/, /(^|\.)(height|elevation|R|Y|V|Z)$/i, /^(?!A$)/, /^/];

interface Channel {
  readonly name: string;
  readonly type: number;
  readonly bytes: Uint8Array;
}

/** Reads texts that end in a zero, and runs of bytes. */
class Cursor {
  at = 0;
  readonly #bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  take(length: number): Uint8Array {
    if (!(length >= 0 && this.at + length <= this.#bytes.length)) throw new Error("it ends too soon");
    return this.#bytes.subarray(this.at, (this.at += length));
  }

  integer(): number {
    return viewOf(this.take(4)).getInt32(0, true);
  }

  text(): string {
    const text = new TextDecoder().decode(this.take(this.#bytes.indexOf(0, this.at) - this.at));
    this.at++;
    return text;
  }
}

function readChannels(list: Cursor): Channel[] {
  const channels: Channel[] = [];
  for (let name = list.text(); name; name = list.text()) {
    const bytes = list.take(CHANNEL_BYTES);
    const [type, , everyX, everyY] = [0, 4, 8, 12].map((at) => viewOf(bytes).getInt32(at, true));
    if (everyX !== 1 || everyY !== 1) throw new Error(`its channel ${JSON.stringify(name)} is subsampled`);
    if (channels.push({ name, type, bytes }) > MAX_CHANNELS)
      throw new Error(`it has more than ${MAX_CHANNELS} channels`);
  }
  if (channels.length === 0) throw new Error("it has no channel");
  return channels;
}

const textBytes = (text: string): Uint8Array => new TextEncoder().encode(`${text}\0`);
const integerBytes = (...values: number[]): Uint8Array => new Uint8Array(Int32Array.from(values).buffer);

function attribute(name: string, type: string, value: Uint8Array): Uint8Array {
  return joinBytes([textBytes(name), textBytes(type), integerBytes(value.length), value]);
}

/** A file of one tile that begins at (0, 0), whose heights are in the channel Y. */
function fileOfBlock(
  channels: readonly Channel[],
  wanted: Channel,
  compression: number,
  block: { columns: number; rows: number; bytes: Uint8Array },
): ArrayBuffer {
  const list = channels.flatMap((channel, index) => [
    textBytes(channel === wanted ? "Y" : `other${index}`),
    channel.bytes,
  ]);
  return joinBytes([
    integerBytes(MAGIC, VERSION | TILED),
    attribute("channels", "chlist", joinBytes([...list, Uint8Array.of(0)])),
    attribute("compression", "compression", Uint8Array.of(compression)),
    attribute("dataWindow", "box2i", integerBytes(0, 0, block.columns - 1, block.rows - 1)),
    attribute("lineOrder", "lineOrder", Uint8Array.of(0)),
    attribute("tiles", "tiledesc", joinBytes([integerBytes(block.columns, block.rows), Uint8Array.of(0)])),
    Uint8Array.of(0),
    // The tile's offset, which the decoder does not read, and its place and level.
    integerBytes(0, 0, 0, 0, 0, 0, block.bytes.length),
    block.bytes,
  ]).buffer;
}

/** Leaves the cursor at the list of blocks. */
function readHeader(cursor: Cursor, name: string) {
  const [, flags] = [cursor.integer(), cursor.integer()];
  const unreadable = (what: string): Error =>
    invalidFile(
      name,
      `is an EXR ${what}, which cannot be read. Save it as one part of floats, with ZIP or PIZ.`,
    );
  if (flags & DEEP_OR_IN_PARTS) throw unreadable("of several parts or of deep data");
  const attributes = new Map<string, Uint8Array>();
  for (let key = cursor.text(); key; key = cursor.text()) {
    cursor.text();
    attributes.set(key, cursor.take(cursor.integer()));
  }
  const open = (key: string): Cursor => {
    const value = attributes.get(key);
    if (!value) throw new Error(`it has no ${key}`);
    return new Cursor(value);
  };

  const window = open("dataWindow");
  const [minX, minY, maxX, maxY] = [0, 1, 2, 3].map(() => window.integer());
  const [width, height] = [maxX - minX + 1, maxY - minY + 1];
  checkSize(name, width, height);
  const channels = readChannels(open("channels"));
  const [wanted] = HEIGHT_NAMES.flatMap((pattern) =>
    channels.filter((channel) => pattern.test(channel.name)),
  );
  const [compression] = open("compression").take(1);
  const method = COMPRESSIONS.at(compression);
  if (!method?.lines) throw unreadable(`with the compression ${method?.name ?? compression}`);
  if (wanted.type === UINT) throw unreadable("of integers");
  if (method.needsOneType && channels.some(({ type }) => type !== wanted.type))
    throw unreadable(`with ${method.name} on channels of several types`);

  const tiles = flags & TILED ? open("tiles") : undefined;
  const [blockWidth, blockHeight] = tiles ? [tiles.integer(), tiles.integer()] : [width, method.lines];
  if (blockWidth < 1 || blockHeight < 1) throw new Error(`it claims tiles of ${blockWidth} × ${blockHeight}`);
  return {
    width,
    height,
    minY,
    channels,
    wanted,
    compression,
    isTiled: Boolean(tiles),
    blockWidth,
    blockHeight,
  };
}

export function readExr(file: Uint8Array, name: string): Heightmap {
  const cursor = new Cursor(file);
  const { width, height, minY, channels, wanted, compression, isTiled, blockWidth, blockHeight } = readHeader(
    cursor,
    name,
  );
  const method = COMPRESSIONS[compression];
  const pixelBytes = channels.reduce((sum, { type }) => sum + (type === HALF ? 2 : 4), 0);
  const across = Math.ceil(width / blockWidth);
  // The blocks of the finest level are listed first.
  const offsets = viewOf(cursor.take(8 * across * Math.ceil(height / blockHeight)));
  const data = new Float32Array(width * height);
  for (let index = 0; 8 * index < offsets.byteLength; index++) {
    const [left, top] = [(index % across) * blockWidth, Math.floor(index / across) * blockHeight];
    const [columns, rows] = [Math.min(blockWidth, width - left), Math.min(blockHeight, height - top)];
    cursor.at = Number(offsets.getBigUint64(8 * index, true));
    const place = isTiled ? [left / blockWidth, top / blockHeight, 0, 0] : [minY + top];
    if (place.some((part) => cursor.integer() !== part))
      throw new Error(`its block ${index} is not where it is listed`);
    const bytes = cursor.take(cursor.integer());
    const most = columns * rows * pixelBytes;
    if (method.isDeflated && bytes.length < most) inflateAtMost([bytes], most);
    if (method.name === "PIZ" && bytes.length < most) checkPiz(bytes, most / 2);

    const block = parseExr(
      fileOfBlock(channels, wanted, compression, { columns, rows, bytes }),
      AS_FLOATS,
    ).data;
    // The decoder gives the bottom row first.
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++)
        data[(top + row) * width + left + column] = heightOrGap(block[(rows - 1 - row) * columns + column]);
    }
  }
  return { width, height, data, unit: "stored" };
}
