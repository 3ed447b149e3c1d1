/**
 * Checks a PNG's structure before it is decoded. The decoder would inflate any amount of data, read a short last
 * row as zeros, and fail over a faulty colour profile that heights do not need.
 */
import { Unzlib } from "fflate";
import { WorldError } from "../math/errors.js";
import { MAX_HEIGHTMAP_SAMPLES } from "../raster/heightmap.js";

const SIGNATURE_BYTES = 8;
/** A chunk's length, name and checksum. */
const FRAME_BYTES = 12;
const NEEDED_CHUNKS = ["IHDR", "PLTE", "IDAT", "IEND"];
const CHANNELS_BY_COLOR_TYPE = [1, 0, 3, 1, 2, 0, 4];

/** The first column and row of each pass, and its steps along them. */
const WHOLE_IMAGE = [[0, 0, 1, 1]];
const ADAM7_PASSES = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

/** Deflate expands a byte a thousandfold at most, so each slice yields a bounded amount. */
const SLICE_BYTES = 1 << 14;
/** Some writers pad the pixel data. */
const SPARE_BYTES = 1 << 16;

interface PngChunk {
  readonly type: string;
  /** With its frame. */
  readonly bytes: Uint8Array;
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

function splitChunks(file: Uint8Array): PngChunk[] {
  const view = viewOf(file);
  const chunks: PngChunk[] = [];
  for (let start = SIGNATURE_BYTES; chunks.at(-1)?.type !== "IEND";) {
    const end = start + FRAME_BYTES + (start + FRAME_BYTES <= file.length ? view.getUint32(start) : 0);
    if (end > file.length) throw new Error(`it ends after ${file.length} bytes`);
    const type = String.fromCharCode(...file.subarray(start + 4, start + 8));
    if (NEEDED_CHUNKS.includes(type)) chunks.push({ type, bytes: file.subarray(start, end) });
    start = end;
  }
  return chunks;
}

/** Returns how many bytes the pixel data must inflate to. */
function checkHeader({ type, bytes }: PngChunk, name: string): number {
  if (type !== "IHDR" || bytes.length !== FRAME_BYTES + 13)
    throw new Error("it does not start with a header");
  const header = viewOf(bytes.subarray(8));
  const [width, height] = [header.getUint32(0), header.getUint32(4)];
  const [depth, colorType, isInterlaced] = [
    header.getUint8(8),
    header.getUint8(9),
    header.getUint8(12) === 1,
  ];
  const channels = CHANNELS_BY_COLOR_TYPE[colorType];
  if (width === 0 || height === 0) throw new Error(`it claims to be ${width} × ${height}`);
  if (!channels || depth > 16) throw new Error(`it claims colour type ${colorType} with ${depth} bits`);
  if (width * height > MAX_HEIGHTMAP_SAMPLES) {
    throw new WorldError(
      "limit-exceeded",
      `${name} is ${width} × ${height}, more than the limit of 8193 × 8193 samples. Scale it down or split it.`,
    );
  }
  if (depth < 8 && isInterlaced) {
    throw new WorldError(
      "invalid-file",
      `${name} is an interlaced ${depth}-bit PNG, which cannot be read. Save it without interlacing, or with 8 or 16 bits.`,
    );
  }

  let size = 0;
  for (const [firstColumn, firstRow, columnStep, rowStep] of isInterlaced ? ADAM7_PASSES : WHOLE_IMAGE) {
    const columns = Math.ceil((width - firstColumn) / columnStep);
    const rows = Math.ceil((height - firstRow) / rowStep);
    if (columns > 0) size += rows * (1 + Math.ceil((columns * channels * depth) / 8));
  }
  return size;
}

function checkPixelData(chunks: readonly PngChunk[], expectedBytes: number): void {
  let inflatedBytes = 0;
  const inflater = new Unzlib((part) => void (inflatedBytes += part.length));
  for (const { type, bytes } of chunks) {
    const data = type === "IDAT" ? bytes.subarray(8, -4) : new Uint8Array(0);
    for (let start = 0; start < data.length; start += SLICE_BYTES) {
      inflater.push(data.subarray(start, start + SLICE_BYTES));
      if (inflatedBytes > expectedBytes + SPARE_BYTES)
        throw new Error("it holds more pixels than its header says");
    }
  }
  inflater.push(new Uint8Array(0), true);
  if (inflatedBytes < expectedBytes) throw new Error("it holds fewer pixels than its header says");
}

/** Returns the file with nothing but its pixels. Damage is thrown as a plain Error, as the decoder throws it. */
export function checkAndStripPng(file: Uint8Array, name: string): Uint8Array {
  const chunks = splitChunks(file);
  checkPixelData(chunks, checkHeader(chunks[0], name));

  const stripped = new Uint8Array(chunks.reduce((sum, { bytes }) => sum + bytes.length, SIGNATURE_BYTES));
  stripped.set(file.subarray(0, SIGNATURE_BYTES));
  let end = SIGNATURE_BYTES;
  for (const { bytes } of chunks) {
    stripped.set(bytes, end);
    end += bytes.length;
  }
  return stripped;
}
