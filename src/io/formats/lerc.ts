/** Esri's LERC, by itself as in elevation tiles or as a TIFF's block. The `lerc` package decodes it. */
// @ts-expect-error -- The package has no types.
import untyped from "lerc";
import type { Decoded } from "./decoded.js";
import { checkSize, heightOrGap, invalidFile, viewOf } from "./file.js";

type Samples =
  Int8Array | Uint8Array | Int16Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

interface LercImage {
  readonly width: number;
  readonly height: number;
  /** Samples in a pixel. */
  readonly dimCount: number;
  readonly pixels: readonly Samples[];
  readonly mask?: Uint8Array | null;
}

const lerc = untyped as {
  decode(blob: ArrayBuffer, options: { returnPixelInterleavedDims: boolean }): LercImage;
};

const NEWEST_VERSION = 5;
const [LEAST_BYTES, MAX_DEPTH] = [58, 16];

/** The decoder allocates by this header. */
function readHeader(blob: Uint8Array, name: string) {
  const integerAt = (at: number): number => viewOf(blob).getInt32(at, true);
  if (String.fromCharCode(...blob.subarray(0, 5)) !== "Lerc2")
    return { height: integerAt(18), width: integerAt(22), depth: 1, length: blob.length };
  const version = integerAt(6);
  if (version > NEWEST_VERSION)
    throw invalidFile(
      name,
      `uses version 2.${version} of LERC, which cannot be read. Save it as a TIFF with Deflate.`,
    );
  const start = version >= 3 ? 14 : 10;
  const depth = version >= 4 ? integerAt(start + 8) : 1;
  const length = integerAt(start + (version >= 4 ? 20 : 16));
  if (length < LEAST_BYTES || length > blob.length) throw new Error("its LERC data ends too soon");
  if (depth < 1 || depth > MAX_DEPTH) throw new Error(`it claims ${depth} samples in a pixel`);
  return { height: integerAt(start), width: integerAt(start + 4), depth, length };
}

/** Its first band. */
function decode(blob: Uint8Array, length: number): LercImage {
  return lerc.decode(new Uint8Array(blob.subarray(0, length)).buffer, { returnPixelInterleavedDims: true });
}

export function readLerc(file: Uint8Array, name: string): Decoded {
  const { width, height, depth, length } = readHeader(file, name);
  checkSize(name, width * depth, height);
  const { pixels, mask } = decode(file, length);
  const data = new Float32Array(width * height);
  for (let at = 0; at < data.length; at++) data[at] = heightOrGap(pixels[0][at * depth]);
  return { width, height, data, unit: "metres", mask: mask ?? undefined };
}

interface BlockShape {
  readonly columns: number;
  readonly rows: number;
  readonly stride: number;
  readonly sampleBytes: number;
  readonly noData: number;
}

/** Returns the samples, little-endian. libtiff keeps NaN, or the alpha of bytes, as LERC's mask. */
export function unpackLerc(blob: Uint8Array, name: string, shape: BlockShape): Uint8Array {
  const { columns, rows, stride, sampleBytes, noData } = shape;
  const { width, height, depth, length } = readHeader(blob, name);
  const masksAlpha = depth === stride - 1 && sampleBytes === 1;
  if (width !== columns || height < 1 || height > rows || (depth !== stride && !masksAlpha))
    throw new Error(`it has a LERC block of ${width} × ${height} × ${depth} samples`);
  const {
    pixels: [samples],
    mask,
  } = decode(blob, length);
  if (samples.BYTES_PER_ELEMENT !== sampleBytes) throw new Error("its LERC data is of another type");
  if (masksAlpha) {
    return Uint8Array.from({ length: width * height * stride }, (_, at) => {
      const [pixel, part] = [Math.floor(at / stride), at % stride];
      return part < depth ? samples[pixel * depth + part] : mask?.[pixel] === 0 ? 0 : 255;
    });
  }
  const gap = samples instanceof Float32Array || samples instanceof Float64Array ? NaN : noData;
  mask?.forEach((isValid, pixel) => isValid || samples.fill(gap, pixel * depth, (pixel + 1) * depth));
  return new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength);
}
