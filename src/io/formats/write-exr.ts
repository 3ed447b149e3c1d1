/** OpenEXR: scan lines of 32-bit floats, with ZIP compression. */
import { zlibSync } from "fflate";
import { joinBytes } from "../../base/bytes.js";
import type { Progress } from "../../base/steps.js";

const MAGIC = 20000630;
const [FLOAT, ZIP, ROWS_PER_BLOCK] = [2, 3, 16];

export interface FloatImage {
  readonly width: number;
  readonly height: number;
  /** A letter for each channel. */
  readonly channels: "Y" | "RGB" | "RGBA";
  /** The values of a row, counted from the top, with `stride` of them for each pixel. */
  readonly rowAt: (row: number) => Float32Array;
  readonly stride: number;
}

function integers(...values: number[]): Uint8Array {
  return new Uint8Array(Int32Array.from(values).buffer);
}

function floats(...values: number[]): Uint8Array {
  return new Uint8Array(Float32Array.from(values).buffer);
}

function text(value: string): Uint8Array {
  return new TextEncoder().encode(`${value}\0`);
}

function attribute(name: string, type: string, ...content: Uint8Array[]): Uint8Array {
  const value = joinBytes(content);
  return joinBytes([text(name), text(type), integers(value.length), value]);
}

/** The even bytes and then the odd ones, each as its difference from the last. A block that would grow is stored as it is. */
function compress(bytes: Uint8Array): Uint8Array {
  const split = new Uint8Array(bytes.length);
  for (let at = 0; at < bytes.length; at++) split[(at >> 1) + (at & 1) * (bytes.length / 2)] = bytes[at];
  for (let at = split.length - 1; at > 0; at--) split[at] += 128 - split[at - 1];
  const packed = zlibSync(split, { level: 4 });
  return packed.length < bytes.length ? packed : bytes;
}

export function* writeExr({
  width,
  height,
  channels,
  rowAt,
  stride,
}: FloatImage): Progress<Uint8Array<ArrayBuffer>> {
  const names = [...channels].sort();
  const window = integers(0, 0, width - 1, height - 1);
  const header = joinBytes([
    integers(MAGIC, 2),
    attribute(
      "channels",
      "chlist",
      ...names.flatMap((name) => [text(name), integers(FLOAT, 0, 1, 1)]),
      text(""),
    ),
    attribute("compression", "compression", Uint8Array.of(ZIP)),
    attribute("dataWindow", "box2i", window),
    attribute("displayWindow", "box2i", window),
    attribute("lineOrder", "lineOrder", Uint8Array.of(0)),
    attribute("pixelAspectRatio", "float", floats(1)),
    attribute("screenWindowCenter", "v2f", floats(0, 0)),
    attribute("screenWindowWidth", "float", floats(1)),
    text(""),
  ]);
  const offsets = new BigUint64Array(Math.ceil(height / ROWS_PER_BLOCK));
  const parts: Uint8Array[] = [header, new Uint8Array(offsets.buffer)];
  for (let top = 0, length = header.length + offsets.byteLength; top < height; top += ROWS_PER_BLOCK) {
    const rows = Math.min(ROWS_PER_BLOCK, height - top);
    const block = new Float32Array(rows * names.length * width);
    for (let row = 0, to = 0; row < rows; row++) {
      const values = rowAt(top + row);
      for (const name of names)
        for (let at = channels.indexOf(name); at < stride * width; at += stride) block[to++] = values[at];
    }
    const packed = compress(new Uint8Array(block.buffer));
    offsets[top / ROWS_PER_BLOCK] = BigInt(length);
    parts.push(integers(top, packed.length), packed);
    length += 8 + packed.length;
    yield top / height;
  }
  return joinBytes(parts);
}
