/** How a tile packs a grid of 32-bit integers: differenced, split into planes of bytes, and deflated. `docs/archives.md` specifies it. */
import { deflateSync, inflateSync } from "fflate";
import { messageOf, WorldError } from "../../base/errors.js";

const HEADER_BYTES = 12;
/** How many times rows, and then columns, are differenced. Smooth ground likes more, and noise fewer. */
const ORDERS = [
  [1, 0],
  [1, 1],
  [2, 1],
  [2, 2],
];
const MAX_ORDER = 2;

export interface IntegerGrid {
  readonly width: number;
  readonly height: number;
  /** Row-major, or a single one where all are the same. */
  readonly values: Int32Array;
}

export function damagedArchive(fault: string, cause?: unknown): WorldError {
  return new WorldError("invalid-file", `The archive is damaged: ${fault}. Fetch or bake it again.`, {
    cause,
  });
}

function differenceRows(values: Int32Array, width: number): void {
  for (let start = 0; start < values.length; start += width)
    for (let at = start + width - 1; at > start; at--) values[at] -= values[at - 1];
}

function differenceColumns(values: Int32Array, width: number): void {
  for (let at = values.length - 1; at >= width; at--) values[at] -= values[at - width];
}

function sumRows(values: Int32Array, width: number): void {
  for (let start = 0; start < values.length; start += width) {
    for (let at = start, sum = 0; at < start + width; at++) values[at] = sum = (sum + values[at]) | 0;
  }
}

function sumColumns(values: Int32Array, width: number): void {
  for (let at = width; at < values.length; at++) values[at] += values[at - width];
}

/** Small numbers of either sign become small ones without. */
function fold(value: number): number {
  return (value << 1) ^ (value >> 31);
}

function bitsOf(values: Int32Array): number {
  let bits = 0;
  for (let at = 0; at < values.length; at++) bits += 32 - Math.clz32(fold(values[at]));
  return bits;
}

/** Each of the orders goes on from the one before it. */
function predict(values: Int32Array, width: number): { order: number[]; residuals: Int32Array } {
  const residuals = values.map((value) => value - values[0]);
  let best = { order: [0, 0], residuals, bits: Infinity };
  let done = [0, 0];
  for (const order of ORDERS) {
    if (order[0] > done[0]) differenceRows(residuals, width);
    if (order[1] > done[1]) differenceColumns(residuals, width);
    done = order;
    const bits = bitsOf(residuals);
    if (bits < best.bits) best = { order, residuals: residuals.slice(), bits };
  }
  return best;
}

export function packIntegers({ width, height, values }: IntegerGrid): Uint8Array {
  const { order, residuals } = predict(values, width);
  const count = residuals.length;
  const widest = residuals.reduce((bits, value) => bits | fold(value), 0);
  const planes = Math.ceil((32 - Math.clz32(widest)) / 8);
  const split = new Uint8Array(planes * count);
  for (let plane = 0; plane < planes; plane++) {
    for (let at = 0; at < count; at++) split[plane * count + at] = fold(residuals[at]) >>> (8 * plane);
  }
  const body = planes > 0 ? deflateSync(split, { level: 9 }) : split;
  const bytes = new Uint8Array(HEADER_BYTES + body.length);
  const view = new DataView(bytes.buffer);
  view.setUint32(0, width, true);
  bytes.set([height, planes, ...order], 4);
  view.setInt32(8, values[0] ?? 0, true);
  bytes.set(body, HEADER_BYTES);
  return bytes;
}

/** It takes no more memory than `most` integers need, whatever the tile says. */
export function unpackIntegers(bytes: Uint8Array, most: number): IntegerGrid {
  if (bytes.length < HEADER_BYTES) throw damagedArchive("a tile is too short");
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [width, first] = [view.getUint32(0, true), view.getInt32(8, true)];
  const [height, planes, alongRows, alongColumns] = bytes.subarray(4, 8);
  const count = width * height;
  // Deflate adds next to nothing to what it cannot pack. A longer body could only be a bomb.
  const isTooLong = bytes.length > 1.01 * planes * count + 256;
  if (count > most || planes > 4 || Math.max(alongRows, alongColumns) > MAX_ORDER || isTooLong)
    throw damagedArchive("a tile's header makes no sense");
  if (planes === 0) return { width, height, values: Int32Array.of(first) };

  let split: Uint8Array;
  try {
    split = inflateSync(bytes.subarray(HEADER_BYTES), { out: new Uint8Array(planes * count + 1) });
  } catch (cause) {
    throw damagedArchive(`a tile does not inflate (${messageOf(cause)})`, cause);
  }
  if (split.length !== planes * count) throw damagedArchive("a tile inflates to another size than it says");
  const values = new Int32Array(count);
  for (let at = 0; at < count; at++) {
    let folded = split[at];
    for (let plane = 1; plane < planes; plane++) folded |= split[plane * count + at] << (8 * plane);
    values[at] = (folded >>> 1) ^ -(folded & 1);
  }
  for (let pass = 0; pass < alongColumns; pass++) sumColumns(values, width);
  for (let pass = 0; pass < alongRows; pass++) sumRows(values, width);
  for (let at = 0; at < count; at++) values[at] += first;
  return { width, height, values };
}
