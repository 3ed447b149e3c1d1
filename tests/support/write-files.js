/** Writes TIFF and EXR files from their specifications, with no code of the readers'. */
import { deflateSync } from "node:zlib";

const TIFF_TYPES = {
  uint8: [8, 1, "setUint8"],
  uint16: [16, 1, "setUint16"],
  int16: [16, 2, "setInt16"],
  int32: [32, 2, "setInt32"],
  float32: [32, 3, "setFloat32"],
  float64: [64, 3, "setFloat64"],
};

function pack(values, bytes, setter, isLittle) {
  const view = new DataView(new ArrayBuffer(values.length * bytes));
  values.forEach((value, at) => view[setter](at * bytes, value, isLittle));
  return Buffer.from(view.buffer);
}

export function compressLzw(bytes) {
  let [table, bits, phrase] = [new Map(), "", bytes[0]];
  const put = (code) => (bits += code.toString(2).padStart((258 + table.size).toString(2).length, "0"));
  put(256);
  for (const byte of bytes.subarray(1)) {
    const known = table.get(256 * phrase + byte);
    if (known === undefined) {
      put(phrase);
      table.set(256 * phrase + byte, 258 + table.size);
      if (table.size === 3836) {
        put(256);
        table = new Map();
      }
    }
    phrase = known ?? byte;
  }
  put(phrase);
  table.set(-1, 0);
  put(257);
  return Buffer.from(bits.match(/.{1,8}/g).map((byte) => parseInt(byte.padEnd(8, "0"), 2)));
}

/** A byte that comes twice in a row is a run. */
export function packBits(bytes) {
  const packed = [];
  for (let at = 0, run; at < bytes.length; at += run) {
    for (run = 1; run < 128 && bytes[at + run] === bytes[at];) run++;
    if (run > 1) packed.push(257 - run, bytes[at]);
    else packed.push((run = Math.min(3, bytes.length - at)) - 1, ...bytes.subarray(at, at + run));
  }
  return Buffer.from(packed);
}

/** A Zstandard frame that states no size, as libtiff's do: these bytes as they are, and then some blocks of 128 kB of zeros. */
export function zstandardFrame(bytes, zeroBlocks = 0) {
  const header = (size, kind) => Buffer.from(Uint32Array.of((size << 3) | kind).buffer).subarray(0, 3);
  const zeros = Array(zeroBlocks).fill(Buffer.concat([header(1 << 17, 2), Buffer.of(0)]));
  return Buffer.concat([
    Buffer.from("28b52ffd0050", "hex"),
    header(bytes.length, 0),
    bytes,
    ...zeros,
    header(0, 1),
  ]);
}

const COMPRESSIONS = {
  none: [1, (bytes) => bytes],
  lzw: [5, compressLzw],
  deflate: [8, deflateSync],
  packBits: [32773, packBits],
  zstandard: [50000, zstandardFrame],
};

/** `tags` maps further tags to `[type, values]`, and may overrule ours. `mangle` may change each packed block. */
export function writeTiff({
  width,
  height,
  values,
  type,
  isLittle = true,
  compression = "none",
  predicts,
  tile,
  rowsPerStrip = 3,
  tags,
  mangle = (block) => block,
}) {
  const [bits, format, setter] = TIFF_TYPES[type];
  const predictor = !predicts ? 1 : format === 3 ? 3 : 2;
  const packRow = (row) => {
    if (predictor === 2) row = row.map((value, at) => value - (row[at - 1] ?? 0));
    if (predictor !== 3) return pack(row, bits / 8, setter, isLittle);
    const big = pack(row, bits / 8, setter, false);
    const planes = big.map((_, at) => big[(at % row.length) * (bits / 8) + Math.floor(at / row.length)]);
    return planes.map((byte, at) => byte - (planes[at - 1] ?? 0));
  };
  const blocks = [];
  for (let top = 0; top < height; top += tile ?? rowsPerStrip) {
    for (let left = 0; left < width; left += tile ?? width) {
      const rows = Array.from({ length: tile ?? Math.min(rowsPerStrip, height - top) }, (_, row) =>
        packRow(
          Array.from(
            { length: tile ?? width },
            (_, column) => values[(top + row) * width + left + column] ?? 0,
          ),
        ),
      );
      blocks.push(mangle(COMPRESSIONS[compression][1](Buffer.concat(rows))));
    }
  }
  let end = 8;
  const offsets = [4, blocks.map(({ length }) => (end += length) - length)];
  const lengths = [4, blocks.map(({ length }) => length)];
  const entries = Object.entries({
    256: [4, [width]],
    257: [4, [height]],
    258: [3, [bits]],
    259: [3, [COMPRESSIONS[compression][0]]],
    262: [3, [1]],
    277: [3, [1]],
    317: [3, [predictor]],
    339: [3, [format]],
    ...(tile
      ? { 322: [3, [tile]], 323: [3, [tile]], 324: offsets, 325: lengths }
      : { 273: offsets, 278: [3, [rowsPerStrip]], 279: lengths }),
    ...tags,
  });
  const [short, long] = [
    (...list) => pack(list, 2, "setUint16", isLittle),
    (...list) => pack(list, 4, "setUint32", isLittle),
  ];
  const encoders = {
    2: (text) => Buffer.from(`${text}\0`),
    3: (list) => short(...list),
    4: (list) => long(...list),
    12: (list) => pack(list, 8, "setFloat64", isLittle),
  };
  const [directory, outside] = [[short(entries.length)], []];
  let next = end + 2 + 12 * entries.length + 4;
  for (const [tag, [kind, content]] of entries) {
    const bytes = encoders[kind](content);
    directory.push(short(tag, kind), long(kind === 2 ? bytes.length : content.length));
    directory.push(
      bytes.length <= 4 ? Buffer.concat([bytes], 4) : long((next += bytes.length) - bytes.length),
    );
    if (bytes.length > 4) outside.push(bytes);
  }
  return Buffer.concat([
    Buffer.from(isLittle ? "II" : "MM"),
    short(42),
    long(end),
    ...blocks,
    ...directory,
    long(0),
    ...outside,
  ]);
}

const integers = (...values) => pack(values, 4, "setInt32", true);

/** ZIP splits the bytes into the even and the odd ones, and stores differences. */
function compressExr(raw) {
  const split = Buffer.concat([0, 1].map((odd) => raw.filter((_, at) => at % 2 === odd)));
  const packed = deflateSync(split.map((byte, at) => (at === 0 ? byte : byte - split[at - 1] + 128)));
  return packed.length < raw.length ? packed : raw;
}

/** `channels` maps names to floats. */
export function writeExr({
  width,
  height,
  channels,
  isZipped,
  isBottomUp,
  origin = 0,
  tile,
  claims = [width, height],
  mangle = (block) => block,
}) {
  const names = Object.keys(channels).sort();
  const attribute = (name, type, value) => [Buffer.from(`${name}\0${type}\0`), integers(value.length), value];
  const list = Buffer.concat([
    ...names.flatMap((name) => [Buffer.from(`${name}\0`), integers(2, 0, 1, 1)]),
    Buffer.of(0),
  ]);
  const header = Buffer.concat([
    integers(20000630, tile ? 0x202 : 2),
    ...attribute("channels", "chlist", list),
    ...attribute("compression", "compression", Buffer.of(isZipped ? 3 : 0)),
    ...attribute(
      "dataWindow",
      "box2i",
      integers(origin, origin, origin + claims[0] - 1, origin + claims[1] - 1),
    ),
    ...attribute("lineOrder", "lineOrder", Buffer.of(isBottomUp ? 1 : 0)),
    ...(tile ? attribute("tiles", "tiledesc", Buffer.concat([integers(tile, tile), Buffer.of(0)])) : []),
    Buffer.of(0),
  ]);
  const [blockWidth, lines] = tile ? [tile, tile] : [width, isZipped ? 16 : 1];
  const blocks = [];
  for (let top = 0; top < height; top += lines) {
    for (let left = 0; left < width; left += blockWidth) {
      const rows = Array.from({ length: Math.min(lines, height - top) }, (_, row) => (top + row) * width);
      const values = rows.flatMap((start) =>
        names.flatMap((name) => [
          ...channels[name].slice(start + left, start + Math.min(left + blockWidth, width)),
        ]),
      );
      const raw = pack(values, 4, "setFloat32", true);
      const bytes = mangle(isZipped ? compressExr(raw) : raw);
      blocks.push(
        Buffer.concat([
          tile ? integers(left / tile, top / tile, 0, 0) : integers(origin + top),
          integers(bytes.length),
          bytes,
        ]),
      );
    }
  }
  const stored = isBottomUp ? blocks.toReversed() : blocks;
  let end = header.length + 8 * blocks.length;
  const offsets = new Map(stored.map((block) => [block, (end += block.length) - block.length]));
  return Buffer.concat([header, ...blocks.map((block) => integers(offsets.get(block), 0)), ...stored]);
}
