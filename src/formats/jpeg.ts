/** JPEG heightmaps, decoded by jpeg-js. */
import jpeg from "jpeg-js";
import type { Heightmap } from "../raster/heightmap.js";
import { CHANNELS, type PixelReading } from "./encodings.js";
import { checkSize, invalidFile, viewOf } from "./file.js";

const [BASELINE, PROGRESSIVE] = [0xc0, 0xc2];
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

export function readJpeg(file: Uint8Array, name: string, { channel = "red" }: PixelReading): Heightmap {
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
  for (let at = 0; at < data.length; at++) data[at] = pixels[3 * at + offset] / 255;
  return { width, height, data, unit: "normalized" };
}
