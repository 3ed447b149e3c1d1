/**
 * Counts what the Huffman codes of a PIZ block stand for. The decoder never returns from a block that holds too much, and fills one
 * that holds too little with zeros.
 */
import { viewOf } from "./file.js";

const LONGEST_CODE = 58;
/** In the table of lengths, these stand for runs of unused symbols. */
const [SHORT_RUN, LONG_RUN] = [59, 63];
const MOST_SYMBOLS = 65537;

/** `words` is how many of 16 bits it must unpack to. */
export function checkPiz(block: Uint8Array, words: number): void {
  const view = viewOf(block);
  const start = 4 + Math.max(view.getUint16(2, true) - view.getUint16(0, true) + 1, 0) + 4;
  const [firstSymbol, lastSymbol, , dataBits] = [0, 4, 8, 12].map((at) => view.getUint32(start + at, true));
  if (lastSymbol >= MOST_SYMBOLS) throw new Error("its PIZ table is too long");
  let bit = 8 * (start + 20);
  const read = (count: number): number => {
    if (bit + count > 8 * block.length) throw new Error("its PIZ data ends too soon");
    let value = 0;
    for (const end = bit + count; bit < end; bit++)
      value = (value << 1) | ((block[bit >>> 3] >> (7 - (bit & 7))) & 1);
    return value;
  };

  const counts = new Float64Array(LONGEST_CODE + 1);
  // The last symbol says that the one before is repeated.
  let repeatLength = 0;
  for (let symbol = firstSymbol; symbol <= lastSymbol; symbol++) {
    const length = (repeatLength = read(6));
    if (length < SHORT_RUN) counts[length]++;
    else symbol += length === LONG_RUN ? read(8) + 5 : length - SHORT_RUN + 1;
  }
  // The longest codes are the least numbers. Unless they pair off at every length, some bits would mean two things or nothing.
  const firstCodes = new Float64Array(LONGEST_CODE + 1);
  let taken = 0;
  for (let length = LONGEST_CODE; length > 0; length--) {
    firstCodes[length] = taken;
    taken = (taken + counts[length]) / 2;
    if (!Number.isInteger(taken)) break;
  }
  if (taken !== 1) throw new Error("its PIZ table is no code");

  bit = 8 * Math.ceil(bit / 8);
  const end = bit + dataBits;
  let found = 0;
  while (bit < end) {
    let length = 1;
    let code = read(1);
    for (; code < firstCodes[length]; length++) code = 2 * code + read(1);
    found += length === repeatLength && code === firstCodes[length] + counts[length] - 1 ? read(8) : 1;
  }
  if (found !== words || bit !== end)
    throw new Error(`its PIZ data holds ${found} words where ${words} belong`);
}
