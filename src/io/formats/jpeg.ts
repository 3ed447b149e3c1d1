/** JPEG heightmaps, decoded by jpeg-js. */
import jpeg from "jpeg-js";
import type { Decoded } from "./decoded.js";
import { CHANNELS, type PixelReading } from "./encodings.js";
import { checkSize, inflateBlock, invalidFile, viewOf } from "./file.js";

const [BASELINE, PROGRESSIVE] = [0xc0, 0xc2];
const [END_OF_IMAGE, ZLIB] = [0xffd9, 0x78];
/** Markers among the frame headers' that are none. */
const TABLES = [0xc4, 0xc8, 0xcc];
/** A block of 8 × 8 pixels takes at least a bit. */
const MOST_PIXELS_PER_BYTE = 512;

/** The decoder allocates by the frame header before it reads a pixel. */
function checkFrame(file: Uint8Array, name: string): void {
  const view = viewOf(file);
  for (let at = 2; ; at += 2 + view.getUint16(at + 2)) {
    while (file[at] !== 0xff || file[at + 1] === 0xff)
      if (++at >= file.length) throw new Error("it has no frame");
    const marker = view.getUint8(at + 1);
    if (marker >> 4 !== 0xc || TABLES.includes(marker)) continue;
    const [bits, height, width] = [view.getUint8(at + 4), view.getUint16(at + 5), view.getUint16(at + 7)];
    checkSize(name, width, height);
    if (width * height > MOST_PIXELS_PER_BYTE * file.length)
      throw new Error(`it is too short for ${width} × ${height} pixels`);
    if (bits === 8 && marker >= BASELINE && marker <= PROGRESSIVE) return;
    throw invalidFile(
      name,
      "is a lossless, arithmetic or 12-bit JPEG, which cannot be read. Save it as a PNG.",
    );
  }
}

/** GDAL puts a bit for each pixel after the image, deflated, and then the length of the image. */
function readMask(file: Uint8Array, pixels: number): Uint8Array | undefined {
  const view = viewOf(file);
  const end = view.getUint32(file.length - 4, true);
  if (end < 2 || end > file.length - 12 || view.getUint16(end - 2) !== END_OF_IMAGE || file[end] !== ZLIB)
    return undefined;
  const bits = inflateBlock(file.subarray(end, -4), Math.ceil(pixels / 8));
  if (8 * bits.length < pixels) throw new Error("its mask ends too soon");
  return new Uint8Array(pixels).map((_, at) => (bits[at >> 3] >> (at & 7)) & 1);
}

export function readJpeg(file: Uint8Array, name: string, { channel = "red" }: PixelReading): Decoded {
  if (channel === "alpha") throw invalidFile(name, "is a JPEG, which has no alpha. Read another channel.");
  checkFrame(file, name);
  const {
    width,
    height,
    data: pixels,
  } = jpeg.decode(file, {
    useTArray: true,
    formatAsRGBA: false,
    tolerantDecoding: true,
    maxResolutionInMP: 68,
    maxMemoryUsageInMB: 2048,
  });
  const data = new Float32Array(width * height);
  const offset = CHANNELS.indexOf(channel);
  for (let at = 0; at < data.length; at++) data[at] = pixels[3 * at + offset];
  return { width, height, data, unit: "normalized", white: 255, mask: readMask(file, data.length) };
}
