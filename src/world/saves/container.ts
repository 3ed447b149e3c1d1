/** The outside of a save: frames of records. A store adds a frame for each later state. `docs/saves.md` specifies it. */
import { crc32 } from "../../base/bytes.js";
import { checkSectionSizes, type SaveRecord } from "./records.js";

export const FORMAT_VERSION = 2;
export const MAGIC = [0x89, 0x57, 0x53, 0x56];
export const FRAME_START = [...MAGIC, FORMAT_VERSION, 0, 0, 0];
/** Of the word that says how long the file was when a store last closed it. It is 0 in a file that does not grow in place. */
export const CLOSED_LENGTH_AT = 12;
export const HEADER_BYTES = 16;
/** Without the section's name. */
export const RECORD_HEADER_BYTES = 9;
export const CRC_BYTES = 4;
const CRC_SLICE_BYTES = 1 << 17;

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** With `skipsClosedLength` that word counts as 0, so that a store can change it alone. */
export function* checksumOf(frame: Uint8Array, skipsClosedLength = false): Generator<void, number> {
  const header = frame.slice(0, HEADER_BYTES);
  let crc = crc32(skipsClosedLength ? header.fill(0, CLOSED_LENGTH_AT) : header);
  const body = frame.subarray(HEADER_BYTES, -CRC_BYTES);
  for (let at = 0; at < body.length; at += CRC_SLICE_BYTES) {
    crc = crc32(body.subarray(at, at + CRC_SLICE_BYTES), crc);
    yield;
  }
  return crc;
}

export function* writeFrame(records: readonly SaveRecord[]): Generator<void, Uint8Array> {
  checkSectionSizes(records);
  const size = records.reduce(
    (sum, { section, packed }) => sum + RECORD_HEADER_BYTES + section.length + packed.length,
    HEADER_BYTES + CRC_BYTES,
  );
  const frame = new Uint8Array(size);
  const view = viewOf(frame);
  frame.set(FRAME_START);
  view.setUint32(8, size, true);
  let at = HEADER_BYTES;
  for (const { section, packed, length } of records) {
    view.setUint32(at, packed.length, true);
    view.setUint32(at + 4, length, true);
    frame[at + 8] = section.length;
    at += RECORD_HEADER_BYTES;
    for (const letter of section) frame[at++] = letter.charCodeAt(0);
    frame.set(packed, at);
    at += packed.length;
    yield;
  }
  view.setUint32(at, yield* checksumOf(frame), true);
  return frame;
}
