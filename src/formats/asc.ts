/** Esri ASCII grids: pairs of a key and a number, and then the samples, top row first. */
import { describe } from "../math/errors.js";
import type { Heightmap } from "../raster/heightmap.js";
import { checkSize, heightOrGap, invalidFile, spacingOfDegrees } from "./file.js";

/** A large grid is more text than a string can hold. */
const SLICE_BYTES = 1 << 20;
const LONGEST_WORD = 1024;
const USUAL_NO_DATA = -9999;
/** The format has no unit. Cells smaller than this, at a place that could be a longitude and a latitude, are in degrees. */
const WIDEST_DEGREES = 0.1;

const KEY = /^(ncols|nrows|[xy]ll(corner|center|centre)|cellsize|d[xy]|nodata(_value)?)$/;
// eslint-disable-next-line no-control-regex -- A Ctrl+Z ends a file from DOS.
const SPACE = /[\s\x1a]+/;
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
/** As C, Python, R and old Windows libraries print what is not a number. */
const GAP = /^[-+]?(nan(\(\w*\))?|na|null|inf(inity)?|1\.#(qnan|ind|inf)0*)$/i;

function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

function* wordsOf(file: Uint8Array, name: string): Generator<string, undefined> {
  const decoder = new TextDecoder(encodingOf(file));
  let rest = "";
  for (let start = 0; start < file.length; start += SLICE_BYTES) {
    const words = (rest + decoder.decode(file.subarray(start, start + SLICE_BYTES), { stream: true })).split(
      SPACE,
    );
    rest = words.pop() ?? "";
    if (rest.length > LONGEST_WORD) throw invalidFile(name, `has ${describe(rest)} where a number must be.`);
    for (const word of words) if (word) yield word;
  }
  if (rest) yield rest;
}

export function isAsciiGrid(file: Uint8Array): boolean {
  const [word] = new TextDecoder(encodingOf(file)).decode(file.subarray(0, 1024)).trim().split(/\s/, 1);
  return KEY.test(word.toLowerCase());
}

/** NaN for a gap, and undefined for anything else that is no number. */
function numberOf(word: string): number | undefined {
  const text = word.replace(",", ".");
  return NUMBER.test(text) ? Number(text) : GAP.test(text) ? NaN : undefined;
}

function spacingOf(header: ReadonlyMap<string, number>, rows: number): Heightmap["spacing"] {
  const [x, z] = ["dx", "dy"].map((key) => header.get(key) ?? header.get("cellsize") ?? NaN);
  if (!(x > 0 && z > 0)) return undefined;
  const [west = 0, south = 0] = [header.get("xll"), header.get("yll")];
  const isOnGlobe =
    Math.abs(west) <= 360 && south >= -91 && south + rows * z <= 91 && (west !== 0 || south !== 0);
  return isOnGlobe && z <= WIDEST_DEGREES ? spacingOfDegrees(x, z, south + (rows * z) / 2) : { x, z };
}

export function readAsciiGrid(file: Uint8Array, name: string): Heightmap {
  const words = wordsOf(file, name);
  const header = new Map<string, number>();
  let word = words.next().value;
  for (; word !== undefined && KEY.test(word.toLowerCase()); word = words.next().value) {
    const text = words.next().value ?? "";
    const value = numberOf(text);
    if (value === undefined)
      throw invalidFile(name, `must have a number after ${word}, got ${describe(text)}.`);
    header.set(word.toLowerCase().replace(/corner|center|centre|_value/, ""), value);
  }
  const [width, height] = ["ncols", "nrows"].map((key) => {
    const side = header.get(key);
    if (side === undefined)
      throw invalidFile(name, `has no ${key} before ${word ? describe(word) : "its end"}.`);
    return side;
  });
  checkSize(name, width, height);
  const promised = `the ${width} × ${height} samples that its header says`;
  if (2 * width * height > file.length) throw invalidFile(name, `is too short for ${promised}.`);

  const noData = Math.fround(header.get("nodata") ?? USUAL_NO_DATA);
  const data = new Float32Array(width * height);
  let at = 0;
  for (; word !== undefined; word = words.next().value, at++) {
    const value = numberOf(word);
    if (value === undefined) {
      const place = `row ${Math.floor(at / width) + 1}, column ${(at % width) + 1}`;
      throw invalidFile(
        name,
        `must have a number in ${place}, got ${describe(word)}. Numbers are parted by spaces, tabs or lines.`,
      );
    }
    if (at === data.length) throw invalidFile(name, `has more than ${promised}.`);
    data[at] = Math.fround(value) === noData ? NaN : heightOrGap(value);
  }
  if (at < data.length) throw invalidFile(name, `has only ${at} of ${promised}.`);
  const spacing = spacingOf(header, height);
  return { width, height, data, unit: "metres", ...(spacing && { spacing }) };
}
