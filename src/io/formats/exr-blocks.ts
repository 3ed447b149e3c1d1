/** Takes one channel out of an EXR's block. After "Technical Introduction to OpenEXR" (openexr.com). */
import { unpackPiz, type ChannelBlock } from "./exr-piz.js";
import { inflateBlock, viewOf } from "./file.js";

export interface BlockLayout extends ChannelBlock {
  /** The bytes that PXR24 keeps of a pixel, and of the channels before ours. It drops the last byte of a float. */
  readonly keptBytes: number;
  readonly keptBefore: number;
}

type Unpack = (packed: Uint8Array, layout: BlockLayout) => Uint8Array;

function whole(block: Uint8Array, length: number): Uint8Array {
  if (block.length !== length) throw new Error(`a block holds ${block.length} bytes where ${length} belong`);
  return block;
}

function lengthOf({ columns, rows, pixelBytes }: ChannelBlock): number {
  return columns * rows * pixelBytes;
}

/** Each row holds the channels one after another. */
const takePlain: Unpack = (block, layout) => {
  const { columns, rows, pixelBytes, bytesBefore, sampleBytes } = layout;
  whole(block, lengthOf(layout));
  const samples = new Uint8Array(columns * rows * sampleBytes);
  for (let row = 0; row < rows; row++) {
    const start = columns * (row * pixelBytes + bytesBefore);
    samples.set(block.subarray(start, start + columns * sampleBytes), row * columns * sampleBytes);
  }
  return samples;
};

/** RLE and ZIP store the even bytes and then the odd ones, each as a difference. */
const takeShuffled: Unpack = (shuffled, layout) => {
  const block = new Uint8Array(shuffled.length);
  const half = Math.ceil(block.length / 2);
  for (let at = 0, byte = 128; at < block.length; at++)
    block[at < half ? 2 * at : 2 * (at - half) + 1] = byte = (byte + shuffled[at] - 128) & 255;
  return takePlain(block, layout);
};

/** A count below 0 comes before that many bytes, and any other before a byte that is repeated. */
const unpackRuns: Unpack = (packed, layout) => {
  const block = new Uint8Array(lengthOf(layout));
  let length = 0;
  for (let at = 0; at < packed.length;) {
    const count = (packed[at++] << 24) >> 24;
    const run = count < 0 ? -count : count + 1;
    if (length + run > block.length) throw new Error("it holds more pixels than its header says");
    if (count < 0) block.set(whole(packed.subarray(at, (at += run)), run), length);
    else block.fill(packed[at++], length, length + run);
    length += run;
  }
  return takeShuffled(block.subarray(0, length), layout);
};

const unpackZip: Unpack = (packed, layout) => takeShuffled(inflateBlock(packed, lengthOf(layout)), layout);

/** A row holds each sample as a difference, with all the highest bytes first. */
const unpackPxr24: Unpack = (packed, { columns, rows, sampleBytes, keptBytes, keptBefore }) => {
  const block = whole(inflateBlock(packed, columns * rows * keptBytes), columns * rows * keptBytes);
  const isFloat = sampleBytes === 4;
  const samples = new (isFloat ? Uint32Array : Uint16Array)(columns * rows);
  for (let row = 0; row < rows; row++) {
    for (let column = 0, bits = 0; column < columns; column++) {
      const at = columns * (row * keptBytes + keptBefore) + column;
      const highest = (block[at] << 8) | block[at + columns];
      bits = (bits + (isFloat ? (highest << 16) | (block[at + 2 * columns] << 8) : highest)) | 0;
      samples[row * columns + column] = bits;
    }
  }
  return new Uint8Array(samples.buffer);
};

export interface Compression {
  readonly name: string;
  readonly lines: number;
  readonly unpack?: Unpack;
}

/** In the order of their numbers. The lossy ones are not unpacked: their errors would be bumps. */
export const COMPRESSIONS: readonly Compression[] = [
  { name: "none", lines: 1, unpack: takePlain },
  { name: "RLE", lines: 1, unpack: unpackRuns },
  { name: "ZIPS", lines: 1, unpack: unpackZip },
  { name: "ZIP", lines: 16, unpack: unpackZip },
  { name: "PIZ", lines: 32, unpack: unpackPiz },
  { name: "PXR24", lines: 16, unpack: unpackPxr24 },
  ...["B44", "B44A", "DWAA", "DWAB", "HTJ2K"].map((name) => ({ name, lines: 0 })),
];

function valueOfHalf(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, bits & 1023];
  if (exponent === 31) return NaN;
  const size = (exponent === 0 ? 2 * fraction : (1024 + fraction) * (1 << exponent)) / (1 << 25);
  return bits >> 15 ? -size : size;
}

/** Returns the channel's sample at each place in the block. A block that packing did not shorten is stored plain. */
export function openBlock(bytes: Uint8Array, unpack: Unpack, layout: BlockLayout): (at: number) => number {
  const view = viewOf((bytes.length < lengthOf(layout) ? unpack : takePlain)(bytes, layout));
  return layout.sampleBytes === 2
    ? (at) => valueOfHalf(view.getUint16(2 * at, true))
    : (at) => view.getFloat32(4 * at, true);
}
