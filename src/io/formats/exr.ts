/** OpenEXR heightmaps, after "OpenEXR File Layout" (openexr.com). */
import type { Decoded } from "./decoded.js";
import { COMPRESSIONS, openBlock } from "./exr-blocks.js";
import { checkSize, heightOrGap, invalidFile, viewOf } from "./file.js";

const [TILED, DEEP_OR_IN_PARTS] = [0x200, 0x1800];
const UINT = 0;
/** Of integers, halves and floats: their bytes, and those that PXR24 keeps. */
const TYPE_BYTES = [4, 2, 4];
const KEPT_BYTES = [4, 2, 3];
const MAX_CHANNELS = 16;
/** After a channel's name: its type, a flag, and its sampling along each axis. */
const CHANNEL_BYTES = 16;
/** Of the channel that holds the heights, best first. Failing these it is the first that is no alpha. */
const HEIGHT_NAMES = [/^R$/, /^Y$/, /(^|\.)(height|elevation|R|Y|V|Z)$/i, /^(?!A$)/, /^/];

interface Channel {
  readonly name: string;
  readonly type: number;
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
    if (!TYPE_BYTES[type])
      throw new Error(`its channel ${JSON.stringify(name)} has the unknown type ${type}`);
    if (channels.push({ name, type }) > MAX_CHANNELS)
      throw new Error(`it has more than ${MAX_CHANNELS} channels`);
  }
  if (channels.length === 0) throw new Error("it has no channel");
  return channels;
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
  if (!method?.unpack) throw unreadable(`with the compression ${method?.name ?? compression}`);
  if (wanted.type === UINT) throw unreadable("of integers");

  const tiles = flags & TILED ? open("tiles") : undefined;
  const [blockWidth, blockHeight] = tiles ? [tiles.integer(), tiles.integer()] : [width, method.lines];
  if (blockWidth < 1 || blockHeight < 1) throw new Error(`it claims tiles of ${blockWidth} × ${blockHeight}`);
  const before = channels.slice(0, channels.indexOf(wanted));
  const sum = (list: readonly Channel[], sizes: readonly number[]): number =>
    list.reduce((bytes, { type }) => bytes + sizes[type], 0);
  const pixel = {
    pixelBytes: sum(channels, TYPE_BYTES),
    bytesBefore: sum(before, TYPE_BYTES),
    sampleBytes: TYPE_BYTES[wanted.type],
    keptBytes: sum(channels, KEPT_BYTES),
    keptBefore: sum(before, KEPT_BYTES),
  };
  const { unpack } = method;
  return { width, height, minY, pixel, unpack, isTiled: Boolean(tiles), blockWidth, blockHeight };
}

export function readExr(file: Uint8Array, name: string): Decoded {
  const cursor = new Cursor(file);
  const { width, height, minY, pixel, unpack, isTiled, blockWidth, blockHeight } = readHeader(cursor, name);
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
    const sampleAt = openBlock(cursor.take(cursor.integer()), unpack, { ...pixel, columns, rows });
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++)
        data[(top + row) * width + left + column] = heightOrGap(sampleAt(row * columns + column));
    }
  }
  return { width, height, data, unit: "stored" };
}
