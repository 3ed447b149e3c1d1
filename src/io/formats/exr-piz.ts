/**
 * Unpacks a PIZ block of an EXR: Huffman codes, then a Haar wavelet, then a table of the 16-bit words that occur. After "Technical
 * Introduction to OpenEXR" (openexr.com).
 */
import { viewOf } from "./file.js";

const LONGEST_CODE = 58;
/** In the table of lengths, these stand for runs of unused symbols. */
const [SHORT_RUN, LONG_RUN] = [59, 63];
const WORDS = 1 << 16;
/** With fewer different words than this, the wavelet needs no modulo arithmetic. */
const FEW_WORDS = 1 << 14;

class BitReader {
  at = 0;
  readonly #bytes: Uint8Array;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  read(count: number): number {
    if (this.at + count > 8 * this.#bytes.length) throw new Error("its PIZ data ends too soon");
    let value = 0;
    for (const end = this.at + count; this.at < end; this.at++)
      value = (value << 1) | ((this.#bytes[this.at >>> 3] >> (7 - (this.at & 7))) & 1);
    return value;
  }
}

/** The symbols of each length, and the code of the first of them. */
function readCodes(bits: BitReader, firstSymbol: number, lastSymbol: number) {
  if (lastSymbol > WORDS) throw new Error("its PIZ table is too long");
  const symbols = Array.from({ length: LONGEST_CODE + 1 }, (): number[] => []);
  for (let symbol = firstSymbol; symbol <= lastSymbol; symbol++) {
    const length = bits.read(6);
    if (length < SHORT_RUN) symbols[length].push(symbol);
    else symbol += length === LONG_RUN ? bits.read(8) + 5 : length - SHORT_RUN + 1;
  }
  // The longest codes are the least numbers. Unless they pair off at every length, some bits would mean two things or nothing.
  const firstCodes = new Float64Array(LONGEST_CODE + 1);
  let taken = 0;
  for (let length = LONGEST_CODE; length > 0 && Number.isInteger(taken); length--) {
    firstCodes[length] = taken;
    taken = (taken + symbols[length].length) / 2;
  }
  if (taken !== 1) throw new Error("its PIZ table is no code");
  return { symbols, firstCodes };
}

function undoHuffman(packed: Uint8Array, count: number): Uint16Array {
  const [firstSymbol, lastSymbol, , dataBits] = [0, 4, 8, 12].map((at) => viewOf(packed).getUint32(at, true));
  const bits = new BitReader(packed.subarray(20));
  const { symbols, firstCodes } = readCodes(bits, firstSymbol, lastSymbol);
  bits.at = 8 * Math.ceil(bits.at / 8);
  const end = bits.at + dataBits;
  const words = new Uint16Array(count);
  let found = 0;
  while (bits.at < end) {
    let length = 1;
    let code = bits.read(1);
    for (; code < firstCodes[length]; length++) code = 2 * code + bits.read(1);
    const symbol = symbols[length][code - firstCodes[length]];
    // The last symbol says that the word before is repeated.
    if (symbol === lastSymbol) words.fill(words[found - 1], found, (found += bits.read(8)));
    else words[found++] = symbol;
  }
  if (found !== count || bits.at !== end)
    throw new Error(`its PIZ data holds ${found} words where ${count} belong`);
  return words;
}

/** Each turns a mean and a difference back into two words. */
function splitSigned(words: Uint16Array, first: number, second: number): void {
  const difference = (words[second] << 16) >> 16;
  words[first] += (difference + 1) >> 1;
  words[second] = words[first] - difference;
}

function splitModulo(words: Uint16Array, first: number, second: number): void {
  const difference = words[second];
  words[second] = words[first] - (difference >> 1);
  words[first] = words[second] + difference - WORDS / 2;
}

/** In place, on every `stride`th word. */
function undoWavelet(
  words: Uint16Array,
  columns: number,
  rows: number,
  stride: number,
  isFew: boolean,
): void {
  const split = isFew ? splitSigned : splitModulo;
  for (let step = (1 << (31 - Math.clz32(Math.min(columns, rows)))) >> 1; step >= 1; step >>= 1) {
    const [east, south] = [step * stride, step * columns * stride];
    for (let row = 0; row + step <= rows; row += 2 * step) {
      for (let column = 0; column + step <= columns; column += 2 * step) {
        const at = (row * columns + column) * stride;
        const hasEast = column + 2 * step <= columns;
        const hasSouth = row + 2 * step <= rows;
        if (hasSouth) split(words, at, at + south);
        if (hasSouth && hasEast) split(words, at + east, at + east + south);
        if (hasEast) split(words, at, at + east);
        if (hasSouth && hasEast) split(words, at + south, at + east + south);
      }
    }
  }
}

/** Where one channel lies among a pixel's bytes. */
export interface ChannelBlock {
  readonly columns: number;
  readonly rows: number;
  readonly pixelBytes: number;
  readonly bytesBefore: number;
  readonly sampleBytes: number;
}

/** Returns that channel's samples, little-endian. */
export function unpackPiz(packed: Uint8Array, block: ChannelBlock): Uint8Array {
  const { columns, rows, pixelBytes, bytesBefore, sampleBytes } = block;
  const [firstByte, lastByte] = [0, 2].map((at) => viewOf(packed).getUint16(at, true));
  const bitmap = packed.subarray(4, 4 + Math.max(lastByte - firstByte + 1, 0));
  const occurring = [0];
  for (let bit = 0; bit < 8 * bitmap.length; bit++)
    if ((bitmap[bit >> 3] >> (bit & 7)) & 1 && firstByte + bit > 0) occurring.push(8 * firstByte + bit);

  const half = (columns * rows) / 2;
  const all = undoHuffman(packed.subarray(8 + bitmap.length), half * pixelBytes);
  const words = all.subarray(half * bytesBefore, half * (bytesBefore + sampleBytes));
  for (let part = 0; part < sampleBytes / 2; part++)
    undoWavelet(words.subarray(part), columns, rows, sampleBytes / 2, occurring.length <= FEW_WORDS);
  for (let at = 0; at < words.length; at++) words[at] = occurring[words[at]];
  return new Uint8Array(words.buffer, words.byteOffset, words.byteLength);
}
