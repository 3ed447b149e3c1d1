/**
 * Checks a PNG's structure before it is decoded. The decoder would inflate any amount of data, read a short last
 * row as zeros, and fail over a faulty colour profile that heights do not need.
 */
import type { DecodedPng } from "fast-png";
import { crc32, joinBytes } from "../../base/bytes.js";
import { checkSize, inflateAtMost, viewOf } from "./file.js";
import { ADAM7_PASSES, unpackInterlaced } from "./png-packed.js";

const SIGNATURE_BYTES = 8;
/** A chunk's length, name and checksum. */
const FRAME_BYTES = 12;
const NEEDED_CHUNKS = ["IHDR", "PLTE", "IDAT", "IEND"];
const CHANNELS_BY_COLOR_TYPE = [1, 0, 3, 1, 2, 0, 4];

const WHOLE_IMAGE = [[0, 0, 1, 1]];
/** Some writers pad the pixel data. */
const SPARE_BYTES = 1 << 16;

interface PngChunk {
  readonly type: string;
  /** With its frame. */
  readonly bytes: Uint8Array;
}

/** `extra` is a type of chunk to keep beside those that the pixels need. */
function splitChunks(file: Uint8Array, extra?: string): PngChunk[] {
  const view = viewOf(file);
  const chunks: PngChunk[] = [];
  for (let start = SIGNATURE_BYTES; chunks.at(-1)?.type !== "IEND";) {
    const end = start + FRAME_BYTES + (start + FRAME_BYTES <= file.length ? view.getUint32(start) : 0);
    if (end > file.length) throw new Error(`it ends after ${file.length} bytes`);
    const type = String.fromCharCode(...file.subarray(start + 4, start + 8));
    if (NEEDED_CHUNKS.includes(type) || type === extra) {
      if (crc32(file.subarray(start + 4, end - 4)) !== view.getUint32(end - 4))
        throw new Error(`its ${type} fails its checksum`);
      chunks.push({ type, bytes: file.subarray(start, end) });
    }
    start = end;
  }
  return chunks;
}

/** `length` is how many bytes the pixel data must inflate to. */
function readHeader({ type, bytes }: PngChunk, name: string) {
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
  checkSize(name, width, height);
  if (!channels || ![1, 2, 4, 8, 16].includes(depth) || (depth < 8 && channels > 1))
    throw new Error(`it claims colour type ${colorType} with ${depth} bits`);

  let size = 0;
  for (const [firstColumn, firstRow, columnStep, rowStep] of isInterlaced ? ADAM7_PASSES : WHOLE_IMAGE) {
    const columns = Math.ceil((width - firstColumn) / columnStep);
    const rows = Math.ceil((height - firstRow) / rowStep);
    if (columns > 0) size += rows * (1 + Math.ceil((columns * channels * depth) / 8));
  }
  return { width, height, depth, isIndexed: colorType === 3, isInterlaced, length: size };
}

function contentsOf(chunks: readonly PngChunk[], wanted: string): Uint8Array[] {
  return chunks.filter(({ type }) => type === wanted).map(({ bytes }) => bytes.subarray(8, -4));
}

/** The contents of all chunks of a type that the pixels do not need. */
export function findChunks(file: Uint8Array, type: string): Uint8Array[] {
  return contentsOf(splitChunks(file, type), type);
}

/** As the decoder gives them, but `isUnpacked` pixels have a byte each whatever their depth. */
export interface Pixels extends Pick<DecodedPng, "width" | "height" | "data" | "channels" | "palette"> {
  readonly depth: number;
  readonly isUnpacked?: boolean;
}

/** `decode` is given the file with nothing but its pixels. Damage is thrown as a plain Error, as the decoder throws it. */
export function checkAndDecodePng(
  file: Uint8Array,
  name: string,
  decode: (file: Uint8Array) => Pixels,
): Pixels {
  const chunks = splitChunks(file);
  const header = readHeader(chunks[0], name);
  const stream = contentsOf(chunks, "IDAT");
  const length = inflateAtMost(stream, header.length + SPARE_BYTES);
  if (length < header.length) throw new Error("it holds fewer pixels than its header says");
  if (header.depth < 8 && header.isInterlaced) {
    const [colors = new Uint8Array(0)] = contentsOf(chunks, "PLTE");
    const palette = Array.from({ length: colors.length / 3 }, (_, index) => [
      ...colors.subarray(3 * index, 3 * index + 3),
    ]);
    const data = unpackInterlaced(stream, { ...header, length });
    return { ...header, data, channels: 1, isUnpacked: true, ...(header.isIndexed && { palette }) };
  }

  return decode(joinBytes([file.subarray(0, SIGNATURE_BYTES), ...chunks.map(({ bytes }) => bytes)]));
}
