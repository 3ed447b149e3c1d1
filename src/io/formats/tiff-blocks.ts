/**
 * Unpacks the strips and tiles of a TIFF. The library's own way would inflate any amount, and undoes a predictor in the wrong
 * byte order in big-endian files. After the TIFF 6.0 specification, sections 13 and 14, and Adobe's TIFF Technical Note 3.
 */

export const [LZW, PACK_BITS, LERC, ZSTANDARD] = [5, 32773, 34887, 50000];
export const DEFLATE = [8, 32946];

const [LZW_CLEAR, LZW_END, LZW_CODES] = [256, 257, 4096];

export interface BlockShape {
  /** Samples in a row, and from one pixel's to the next's. */
  readonly rowSamples: number;
  readonly stride: number;
  readonly sampleBytes: number;
  readonly isLittle: boolean;
}

/** A count of 0 to 127 comes before one more bytes than that, and one below 0 before a byte that is repeated. */
export function unpackBits(packed: Uint8Array, most: number): Uint8Array {
  const block = new Uint8Array(most);
  let length = 0;
  for (let at = 0; at < packed.length && length < most;) {
    const count = (packed[at++] << 24) >> 24;
    if (count === -128) continue;
    const run = Math.abs(count) + 1;
    if (length + run > most) throw new Error("it holds more pixels than its header says");
    if (at + (count < 0 ? 1 : run) > packed.length) break;
    if (count < 0) block.fill(packed[at++], length, length + run);
    else block.set(packed.subarray(at, (at += run)), length);
    length += run;
  }
  return block.subarray(0, length);
}

/** Given no size, this decoder would unpack any amount, and never return from damaged data. */
export async function unpackZstandard(packed: Uint8Array, most: number): Promise<Uint8Array> {
  const decoder = new (await import("zstddec/stream")).ZSTDDecoder();
  await decoder.init();
  const block = decoder.decode(packed, most);
  if (block.length === 0) throw new Error("it does not unpack, or holds more pixels than its header says");
  return block;
}

/** Follows the codes' lengths alone, and throws once they come to more than `most` bytes. */
export function checkLzw(packed: Uint8Array, most: number): void {
  const lengths = new Uint16Array(LZW_CODES).fill(1);
  let [total, previous, next] = [0, 0, LZW_END + 1];
  for (let bit = 0, width = 9; bit + width <= 8 * packed.length;) {
    const at = bit >>> 3;
    const code =
      (((packed[at] << 16) | (packed[at + 1] << 8) | packed[at + 2]) >> (24 - width - (bit & 7))) &
      ((1 << width) - 1);
    bit += width;
    if (code === LZW_END) return;
    if (code === LZW_CLEAR) {
      [previous, next] = [0, LZW_END + 1];
    } else {
      if (previous > 0 && next < LZW_CODES) lengths[next++] = previous + 1;
      if (code >= next) throw new Error("its compressed data has an unknown code");
      total += previous = lengths[code];
      if (total > most) throw new Error("it holds more pixels than its header says");
    }
    width = Math.min(32 - Math.clz32(next + 1), 12);
  }
}

/** Each sample is stored as its difference from that of the pixel before. */
function undoDifferences(row: Uint8Array, { stride, sampleBytes, isLittle }: BlockShape): void {
  const back = stride * sampleBytes;
  for (let sample = back; sample < row.length; sample += sampleBytes) {
    for (let byte = 0, carry = 0; byte < sampleBytes; byte++) {
      const at = sample + (isLittle ? byte : sampleBytes - 1 - byte);
      row[at] = carry = row[at] + row[at - back] + (carry >> 8);
    }
  }
}

/** All the samples' highest bytes come first, and each byte is stored as a difference. */
function undoBytePlanes(row: Uint8Array, { rowSamples, stride, sampleBytes, isLittle }: BlockShape): void {
  for (let at = stride; at < row.length; at++) row[at] += row[at - stride];
  const planes = row.slice();
  for (let byte = 0; byte < sampleBytes; byte++) {
    const first = isLittle ? sampleBytes - 1 - byte : byte;
    for (let sample = 0; sample < rowSamples; sample++)
      row[first + sample * sampleBytes] = planes[byte * rowSamples + sample];
  }
}

/** In place. */
export function undoPredictor(block: Uint8Array, predictor: number, shape: BlockShape): void {
  if (predictor === 1) return;
  if (predictor !== 2 && predictor !== 3) throw new Error(`it has the unknown predictor ${predictor}`);
  const undo = predictor === 2 ? undoDifferences : undoBytePlanes;
  const rowBytes = shape.rowSamples * shape.sampleBytes;
  for (let start = 0; start + rowBytes <= block.length; start += rowBytes)
    undo(block.subarray(start, start + rowBytes), shape);
}
