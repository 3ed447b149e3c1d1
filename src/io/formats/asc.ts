/** Esri ASCII grids: pairs of a key and a number, and then the samples, top row first. */
import { describe } from "../../base/errors.js";
import type { Decoded } from "./decoded.js";
import { ASCII_GRID_KEY } from "./detect.js";
import { checkSize, heightOrGap, invalidFile } from "./file.js";
import { couldBeDegrees, type Placing } from "./geo/placing.js";
import { numberOf, partsOf } from "./text.js";

const USUAL_NO_DATA = -9999;
// eslint-disable-next-line no-control-regex -- A Ctrl+Z ends a file from DOS.
const SPACE = /[\s\x1a]+/;

function* wordsOf(file: Uint8Array, name: string): Generator<string, undefined> {
  for (const word of partsOf(file, name, SPACE)) if (word) yield word;
}

function placingIn(header: ReadonlyMap<string, number>, rows: number): Placing | undefined {
  const [x, z] = ["dx", "dy"].map((key) => header.get(key) ?? header.get("cellsize") ?? NaN);
  if (!(x > 0 && z > 0)) return undefined;
  const [west = 0, south = 0] = [header.get("xll"), header.get("yll")];
  const middleY = south + (rows * z) / 2;
  return { column: [x, 0], row: [0, -z], middleY, couldBeDegrees: couldBeDegrees(west, south, rows, z) };
}

export function readAsciiGrid(file: Uint8Array, name: string): Decoded {
  const words = wordsOf(file, name);
  const header = new Map<string, number>();
  let word = words.next().value;
  for (; word !== undefined && ASCII_GRID_KEY.test(word.toLowerCase()); word = words.next().value) {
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
    data[at] = heightOrGap(value);
  }
  if (at < data.length) throw invalidFile(name, `has only ${at} of ${promised}.`);
  const facts = { placing: placingIn(header, height), noData: header.get("nodata") ?? USUAL_NO_DATA };
  return { width, height, data, unit: "metres", facts };
}
