/** Baseline JPEG (ITU-T T.81), without chroma subsampling. jpeg-js's encoder needs Node's `Buffer`, and could not pause. */
import { joinBytes } from "../../base/bytes.js";
import { cosine } from "../../base/portable.js";
import type { Progress } from "../../base/steps.js";
import type { Pixels } from "./write-png.js";

/** From red, green and blue to Y, Cb and Cr. */
const COMPONENTS = [
  [0.299, 0.587, 0.114],
  [-0.168736, -0.331264, 0.5],
  [0.5, -0.418688, -0.081312],
];
/** The standard's luminance tables serve all three: how many codes have each length, and the commonest symbols. The rest follow in order. */
const DC_COUNTS = [0, 1, 5, 1, 1, 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0];
const AC_COUNTS = [0, 2, 1, 3, 3, 2, 4, 3, 5, 5, 4, 4, 0, 0, 1, 125];
const AC_COMMONEST = [
  1, 2, 3, 0, 4, 17, 5, 18, 33, 49, 65, 6, 19, 81, 97, 7, 34, 113, 20, 50, 129, 145, 161, 8, 35, 66, 177, 193,
  21, 82, 209, 240, 36, 51, 98, 114, 130,
];
const [END_OF_BLOCK, SIXTEEN_ZEROS] = [0x00, 0xf0];
/** No block takes more, even if each byte must be escaped. */
const MOST_BLOCK_BYTES = 2 * 64 * 4;

function upTo(count: number): number[] {
  return Array.from({ length: count }, (_, at) => at);
}

/** For each symbol, its code times 32 plus the code's length. */
function codesOf(counts: readonly number[], symbols: readonly number[]): Int32Array {
  const codes = new Int32Array(256);
  for (let length = 1, code = 0, at = 0; length <= 16; length++, code *= 2)
    for (let left = counts[length - 1]; left > 0; left--) codes[symbols[at++]] = 32 * code++ + length;
  return codes;
}

function segment(marker: number, ...content: number[]): number[] {
  return [0xff, marker, (content.length + 2) >> 8, (content.length + 2) & 255, ...content];
}

class BitWriter {
  readonly #bytes: Uint8Array;
  #length = 0;
  #bits = 0;
  #count = 0;

  constructor(room: number) {
    this.#bytes = new Uint8Array(room);
  }

  put(bits: number, count: number): void {
    this.#bits = (this.#bits << count) | (bits & ((1 << count) - 1));
    for (this.#count += count; this.#count >= 8; this.#count -= 8) {
      const byte = (this.#bytes[this.#length++] = (this.#bits >> (this.#count - 8)) & 255);
      if (byte === 255) this.#bytes[this.#length++] = 0;
    }
  }

  /** `zeros` came before it. */
  putValue(codes: Int32Array, zeros: number, value: number): void {
    const size = 32 - Math.clz32(Math.abs(value));
    const code = codes[16 * zeros + size];
    this.put(code >> 5, code & 31);
    this.put(value < 0 ? value - 1 : value, size);
  }

  /** The whole bytes since the last call. */
  take(): Uint8Array {
    const taken = this.#bytes.slice(0, this.#length);
    this.#length = 0;
    return taken;
  }
}

/** The cosine transform of each row, written as a column. */
function transform(from: Float64Array, to: Float64Array, waves: Float64Array): void {
  for (let row = 0; row < 8; row++) {
    for (let wave = 0; wave < 8; wave++) {
      let sum = 0;
      for (let at = 0; at < 8; at++) sum += from[8 * row + at] * waves[8 * wave + at];
      to[8 * wave + row] = sum;
    }
  }
}

/** At about the usual quality of 90. It leaves the alpha out. */
export function* writeJpeg({ width, height, pixels }: Pixels): Progress<Uint8Array<ArrayBuffer>> {
  const diagonalOf = (at: number): number => (at >> 3) + (at & 7);
  const zigzag = upTo(64).sort(
    (a, b) => diagonalOf(a) - diagonalOf(b) || (diagonalOf(a) % 2 ? a - b : b - a),
  );
  const steps = zigzag.map((at) => 2 + diagonalOf(at));
  const waves = Float64Array.from(upTo(64), (at) =>
    at < 8 ? Math.sqrt(1 / 8) : cosine(((2 * (at & 7) + 1) * (at >> 3) * Math.PI) / 16) / 2,
  );
  const acSymbols = [
    ...new Set([...AC_COMMONEST, ...upTo(256).filter((at) => at % 16 >= 1 && at % 16 <= 10)]),
  ];
  const [dc, ac] = [codesOf(DC_COUNTS, upTo(12)), codesOf(AC_COUNTS, acSymbols)];
  const header = [
    ...[0xff, 0xd8],
    ...segment(0xe0, ...new TextEncoder().encode("JFIF\0"), 1, 1, 0, 0, 1, 0, 1, 0, 0),
    ...segment(0xdb, 0, ...steps),
    ...segment(0xc0, 8, height >> 8, height & 255, width >> 8, width & 255, 3, 1, 17, 0, 2, 17, 0, 3, 17, 0),
    ...segment(0xc4, 0, ...DC_COUNTS, ...upTo(12), 16, ...AC_COUNTS, ...acSymbols),
    ...segment(0xda, 3, 1, 0, 2, 0, 3, 0, 0, 63, 0),
  ];

  const parts: Uint8Array[] = [Uint8Array.from(header)];
  const bits = new BitWriter(3 * MOST_BLOCK_BYTES * Math.ceil(width / 8));
  const [block, turned, means] = [64, 64, 3].map((length) => new Float64Array(length));
  const putBlock = (left: number, top: number, component: number): void => {
    const [red, green, blue] = COMPONENTS[component];
    for (let at = 0; at < 64; at++) {
      const from = 4 * (Math.min(top + (at >> 3), height - 1) * width + Math.min(left + (at & 7), width - 1));
      block[at] =
        red * pixels[from] + green * pixels[from + 1] + blue * pixels[from + 2] - (component ? 0 : 128);
    }
    transform(block, turned, waves);
    transform(turned, block, waves);
    const mean = Math.round(block[0] / steps[0]);
    bits.putValue(dc, 0, mean - means[component]);
    means[component] = mean;
    let zeros = 0;
    for (let at = 1; at < 64; at++) {
      const value = Math.round(block[zigzag[at]] / steps[at]);
      for (; value !== 0 && zeros >= 16; zeros -= 16) bits.putValue(ac, SIXTEEN_ZEROS >> 4, 0);
      if (value !== 0) bits.putValue(ac, zeros, value);
      zeros = value === 0 ? zeros + 1 : 0;
    }
    if (zeros > 0) bits.putValue(ac, END_OF_BLOCK, 0);
  };
  for (let top = 0; top < height; top += 8) {
    for (let left = 0; left < width; left += 8)
      for (let component = 0; component < 3; component++) putBlock(left, top, component);
    parts.push(bits.take());
    yield top / height;
  }
  bits.put(127, 7);
  return joinBytes([...parts, bits.take(), Uint8Array.of(0xff, 0xd9)]);
}
