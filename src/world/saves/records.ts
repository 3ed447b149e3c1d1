/** The parts of a save, each packed by itself. */
import { joinBytes } from "../../base/bytes.js";
import { WorldError } from "../../base/errors.js";
import { Deflate } from "./deflate.js";

/** A piece of one section. A section is all the records of its name, in their order. */
export interface SaveRecord {
  readonly section: string;
  /** Raw deflate. */
  readonly packed: Uint8Array;
  /** What that must inflate to. */
  readonly length: number;
}

/** Of all the records of a section together, inflated. */
export const MAX_SECTION_BYTES = 1 << 29;
export const MAX_JSON_BYTES = 1 << 26;
const DEFLATE_SLICE_BYTES = 16384;

export function checkSize(section: string, bytes: number, limit: number): void {
  if (bytes <= limit) return;
  throw new WorldError(
    "limit-exceeded",
    `The save's ${section} is larger than the limit of ${limit / (1 << 20)} MB.`,
  );
}

export function checkSectionSizes(records: readonly SaveRecord[]): void {
  const sizes = new Map<string, number>();
  for (const { section, length } of records) sizes.set(section, (sizes.get(section) ?? 0) + length);
  sizes.forEach((size, section) => checkSize(section, size, MAX_SECTION_BYTES));
}

/** Packs the pieces as they come, and pauses after each. */
export function* packRecord(section: string, pieces: Iterable<Uint8Array>): Generator<void, SaveRecord> {
  const parts: Uint8Array[] = [];
  const stream = new Deflate({ level: 6, mem: 4 }, (part) => parts.push(part));
  let length = 0;
  for (const piece of pieces) {
    length += piece.length;
    for (let at = 0; at < piece.length; at += DEFLATE_SLICE_BYTES) {
      stream.push(piece.subarray(at, at + DEFLATE_SLICE_BYTES));
      yield;
    }
  }
  stream.push(new Uint8Array(), true);
  return { section, packed: joinBytes(parts), length };
}

export function packJson(section: string, text: string): Generator<void, SaveRecord> {
  const bytes = new TextEncoder().encode(text);
  checkSize(section, bytes.length, MAX_JSON_BYTES);
  return packRecord(section, [bytes]);
}
