/** Grids that are written as text. */
import { describe } from "../../base/errors.js";
import { invalidFile } from "./file.js";
import { encodingOf } from "./json.js";

/** A large grid is more text than a string can hold. */
const SLICE_BYTES = 1 << 20;
const LONGEST_PART = 1024;

const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
/** As C, Python, R, spreadsheets and old Windows libraries print what is not a number. */
const GAP = /^[-+]?(nan(\(\w*\))?|na|#?n\/a|null|inf(inity)?|1\.#(qnan|ind|inf)0*)$/i;

/** The words or the lines of a file, with the empty ones. */
export function* partsOf(file: Uint8Array, name: string, separator: RegExp): Generator<string, undefined> {
  const decoder = new TextDecoder(encodingOf(file));
  let rest = "";
  for (let start = 0; start < file.length; start += SLICE_BYTES) {
    const slice = decoder.decode(file.subarray(start, start + SLICE_BYTES), { stream: true });
    const parts = (rest + slice).split(separator);
    rest = parts.pop() ?? "";
    if (rest.length > LONGEST_PART) throw invalidFile(name, `has ${describe(rest)} where a number must be.`);
    yield* parts;
  }
  yield rest;
}

/** NaN for a gap, and undefined for anything else that is no number. */
export function numberOf(word: string): number | undefined {
  const text = word.replace(",", ".");
  return NUMBER.test(text) ? Number(text) : GAP.test(text) ? NaN : undefined;
}
