/** Writes a PNG a row at a time. fast-png would hold the image twice, could not pause, and filters nothing. */
import { Zlib } from "fflate";
import { crc32, joinBytes } from "../../base/bytes.js";
import type { Progress } from "../../base/steps.js";
import { viewOf } from "./file.js";
import { paeth } from "./png-packed.js";

const SIGNATURE = [0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a];
const PAETH = 4;

const PIXELS = {
  grey16: { depth: 16, colorType: 0, bytes: 2 },
  rgb: { depth: 8, colorType: 2, bytes: 3 },
  rgba: { depth: 8, colorType: 6, bytes: 4 },
};

export interface PngLayout {
  readonly width: number;
  readonly height: number;
  readonly pixel: keyof typeof PIXELS;
  /** Both are ASCII. */
  readonly note?: { readonly keyword: string; readonly text: string };
}

function chunkOf(type: string, content: Uint8Array): Uint8Array {
  const chunk = new Uint8Array(content.length + 12);
  chunk.set(new TextEncoder().encode(type), 4);
  chunk.set(content, 8);
  viewOf(chunk).setUint32(0, content.length);
  viewOf(chunk).setUint32(8 + content.length, crc32(chunk.subarray(4, -4)));
  return chunk;
}

export class PngWriter {
  readonly #chunks: Uint8Array[];
  readonly #pixelBytes: number;
  readonly #above: Uint8Array;
  readonly #stream = new Zlib({ level: 4 }, (part) => this.#chunks.push(chunkOf("IDAT", part)));

  constructor({ width, height, pixel, note }: PngLayout) {
    const { depth, colorType, bytes } = PIXELS[pixel];
    const header = new Uint8Array(13);
    viewOf(header).setUint32(0, width);
    viewOf(header).setUint32(4, height);
    header.set([depth, colorType], 8);
    this.#chunks = [Uint8Array.from(SIGNATURE), chunkOf("IHDR", header)];
    if (note) this.#chunks.push(chunkOf("tEXt", new TextEncoder().encode(`${note.keyword}\0${note.text}`)));
    this.#pixelBytes = bytes;
    this.#above = new Uint8Array(width * bytes);
  }

  /** From the top down. Samples of 16 bits are big-endian. */
  addRow(row: Uint8Array): void {
    const [above, step] = [this.#above, this.#pixelBytes];
    const line = new Uint8Array(1 + row.length);
    line[0] = PAETH;
    for (let at = 0; at < step; at++) line[1 + at] = row[at] - above[at];
    for (let at = step; at < row.length; at++)
      line[1 + at] = row[at] - paeth(row[at - step], above[at], above[at - step]);
    above.set(row);
    this.#stream.push(line);
  }

  finish(): Uint8Array<ArrayBuffer> {
    this.#stream.push(new Uint8Array(0), true);
    return joinBytes([...this.#chunks, chunkOf("IEND", new Uint8Array(0))]);
  }
}

/** RGBA bytes, from the first row on. */
export interface Pixels {
  readonly width: number;
  readonly height: number;
  readonly pixels: Uint8Array;
}

/** "rgb" leaves the alpha out. */
export function* writePng(
  { width, height, pixels }: Pixels,
  pixel: "rgb" | "rgba",
): Progress<Uint8Array<ArrayBuffer>> {
  const png = new PngWriter({ width, height, pixel });
  const line = new Uint8Array(3 * width);
  for (let row = 0; row < height; row++) {
    const whole = pixels.subarray(4 * row * width, 4 * (row + 1) * width);
    for (let from = 0, to = 0; pixel === "rgb" && to < line.length; from += 4) {
      line[to++] = whole[from];
      line[to++] = whole[from + 1];
      line[to++] = whole[from + 2];
    }
    png.addRow(pixel === "rgb" ? line : whole);
    yield row / height;
  }
  return png.finish();
}
