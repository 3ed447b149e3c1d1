/** PNG heightmaps, decoded by fast-png. Never through a canvas: it has 8 bits, and browsers add noise to it. */
import { decode } from "fast-png";
import { WorldError } from "../../base/errors.js";
import type { Decoded } from "./decoded.js";
import { CHANNELS, HEIGHT_ENCODINGS } from "./encodings.js";
import { invalidFile, viewOf } from "./file.js";
import { checkAndDecodePng, findChunks, type Pixels } from "./png-container.js";
import type { Reading } from "./reading.js";

/** Reads one channel of one pixel, through bit packing and the palette. */
function channelReader(png: Pixels, name: string): (column: number, row: number, channel: number) => number {
  const { data, width, depth, channels, palette } = png;
  const rowBytes = Math.ceil((width * depth) / 8);
  const stored = (column: number, row: number, channel: number): number => {
    if (depth >= 8 || png.isUnpacked) return data[(row * width + column) * channels + channel];
    const bit = column * depth;
    return (data[row * rowBytes + (bit >> 3)] >> (8 - depth - (bit & 7))) & ((1 << depth) - 1);
  };
  if (!isIndexed(png) || !palette) return stored;

  return (column, row, channel) => {
    const index = stored(column, row, 0);
    if (index < palette.length) return palette[index][channel];
    throw new WorldError("invalid-file", `${name} uses colour ${index} of a palette of ${palette.length}.`);
  };
}

/** A true-colour file may carry a palette too, as a hint for small displays. */
function isIndexed({ palette, channels }: Pixels): boolean {
  return palette !== undefined && channels === 1;
}

/** The pixels, and which of their channels is the alpha. A palette's alphas lie in a chunk of their own. */
function withAlpha(png: Pixels, file: Uint8Array, name: string): [Pixels, number] {
  if (png.channels % 2 === 0) return [png, png.channels - 1];
  const [alphas] = isIndexed(png) ? findChunks(file, "tRNS") : [];
  if (!alphas) throw invalidFile(name, "has no alpha channel. Read another one, or save it as RGBA.");
  return [{ ...png, palette: png.palette?.map((_, index) => [alphas[index] ?? 255]) }, 0];
}

/** 0 where a pixel is wholly transparent. Of an elevation tile or a plain grey, since any other alpha is a picture's or a splat map's. */
function maskOf(png: Pixels, file: Uint8Array, name: string): Uint8Array | undefined {
  const { width, height, channels } = png;
  const [declared] = channels % 2 === 0 ? [] : findChunks(file, "tRNS");
  const hasAlpha = channels % 2 === 0 || (declared && isIndexed(png));
  if (!hasAlpha && declared?.length !== 2 * channels) return undefined;
  const [pixels, alpha] = hasAlpha ? withAlpha(png, file, name) : [png, 0];
  const read = channelReader(pixels, name);
  const colour = hasAlpha
    ? []
    : Array.from({ length: channels }, (_, at) => viewOf(declared).getUint16(2 * at));
  return new Uint8Array(width * height).map((_, at) => {
    const [column, row] = [at % width, Math.floor(at / width)];
    return Number(
      hasAlpha
        ? read(column, row, alpha) > 0
        : colour.some((part, channel) => read(column, row, channel) !== part),
    );
  });
}

export function readPng(
  file: Uint8Array,
  name: string,
  { encoding, channel = "red", readAs }: Reading,
): Decoded {
  const png = checkAndDecodePng(file, name, decode);
  const { width, height } = png;
  const depth = isIndexed(png) ? 8 : png.depth;
  const isColour = isIndexed(png) || png.channels >= 3;
  if (encoding && (depth !== 8 || !isColour)) {
    throw new WorldError(
      "invalid-file",
      `${name} must be an 8-bit colour PNG to hold ${encoding} heights, but it is ${depth}-bit ` +
        `${isColour ? "colour" : "grey"}. Leave the encoding out to read it as a plain heightmap.`,
    );
  }

  const [pixels, chosen] =
    channel === "alpha" ? withAlpha(png, file, name) : [png, isColour ? CHANNELS.indexOf(channel) : 0];
  const read = channelReader(pixels, name);
  const toMetres = encoding && HEIGHT_ENCODINGS[encoding];
  const white = (1 << depth) - 1;
  const data = new Float32Array(width * height);
  for (let row = 0, index = 0; row < height; row++) {
    for (let column = 0; column < width; column++, index++) {
      const first = read(column, row, chosen);
      data[index] = toMetres ? toMetres(first, read(column, row, 1), read(column, row, 2)) : first;
    }
  }
  const mask =
    readAs || !(encoding || (png.channels === 1 && !isColour)) ? undefined : maskOf(png, file, name);
  return { width, height, data, mask, ...(encoding ? { unit: "metres" } : { unit: "normalized", white }) };
}
