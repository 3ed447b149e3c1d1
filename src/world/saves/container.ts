/** The outside of a save: frames of records. A store adds a frame for each later state. `docs/saves.md` specifies it. */
import { crc32 } from "../../base/bytes.js";
import { WorldError } from "../../base/errors.js";
import { corruptSave } from "./bytes.js";
import { checkSectionSizes, type SaveRecord } from "./records.js";

const FORMAT_VERSION = 2;
const MAGIC = [0x89, 0x57, 0x53, 0x56];
const FRAME_START = [...MAGIC, FORMAT_VERSION, 0, 0, 0];
/** Of the word that says how long the file was when a store last closed it. It is 0 in a file that does not grow in place. */
export const CLOSED_LENGTH_AT = 12;
const HEADER_BYTES = 16;
const FORMAT_1_HEADER_BYTES = 24;
/** Without the section's name. */
const RECORD_HEADER_BYTES = 9;
const CRC_BYTES = 4;
const CRC_SLICE_BYTES = 1 << 17;

export interface Frames {
  /** That of the last frame. */
  readonly formatVersion: number;
  /** The records of each. */
  readonly frames: readonly (readonly SaveRecord[])[];
  /** A write that a crash cut short has left bytes after the last frame. */
  readonly isTorn: boolean;
}

function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

function wordAt(bytes: Uint8Array, at: number): number {
  return viewOf(bytes).getUint32(at, true);
}

function startsFrame(bytes: Uint8Array, at: number): boolean {
  return FRAME_START.every((byte, index) => bytes[at + index] === byte);
}

/** Whether a store may add frames to the end of this file. */
export function growsInPlace(bytes: Uint8Array): boolean {
  return bytes.length >= HEADER_BYTES && startsFrame(bytes, 0) && wordAt(bytes, CLOSED_LENGTH_AT) > 0;
}

/** With `skipsClosedLength` that word counts as 0, so that a store can change it alone. */
function* checksumOf(frame: Uint8Array, skipsClosedLength = false): Generator<void, number> {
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

function recordsOf(frame: Uint8Array): SaveRecord[] {
  const records: SaveRecord[] = [];
  const end = frame.length - CRC_BYTES;
  for (let at = HEADER_BYTES; at < end;) {
    const nameAt = at + RECORD_HEADER_BYTES;
    const packedAt = nameAt + frame[nameAt - 1];
    const next = nameAt <= end ? packedAt + wordAt(frame, at) : Infinity;
    if (next > end) throw corruptSave("a record in it is too long");
    const section = String.fromCharCode(...frame.subarray(nameAt, packedAt));
    records.push({ section, packed: frame.subarray(packedAt, next), length: wordAt(frame, at + 4) });
    at = next;
  }
  return records;
}

/** Format 1 has a fixed header in place of its two records' own. */
function format1RecordsOf(frame: Uint8Array): SaveRecord[] {
  const groundAt = FORMAT_1_HEADER_BYTES + wordAt(frame, 12);
  if (groundAt > frame.length - CRC_BYTES) throw corruptSave("its header makes no sense");
  return [
    {
      section: "description",
      packed: frame.subarray(FORMAT_1_HEADER_BYTES, groundAt),
      length: wordAt(frame, 16),
    },
    { section: "ground", packed: frame.subarray(groundAt, -CRC_BYTES), length: wordAt(frame, 20) },
  ];
}

/** The frame that starts there, or what is wrong with it. */
function* frameAt(bytes: Uint8Array, at: number): Generator<void, Uint8Array | string> {
  if (bytes.length - at < HEADER_BYTES + CRC_BYTES)
    return at === 0 ? `it has only ${bytes.length} bytes` : `it has stray bytes after byte ${at}`;
  const end = at + wordAt(bytes, at + 8);
  if (end > bytes.length || end < at + HEADER_BYTES + CRC_BYTES)
    return `it has ${bytes.length} bytes, and says that it has ${end}`;
  const frame = bytes.subarray(at, end);
  const crc = yield* checksumOf(frame, at === 0 && growsInPlace(bytes));
  return crc === wordAt(bytes, end - CRC_BYTES) ? frame : "its checksum does not match";
}

function hasFrameAfter(bytes: Uint8Array, start: number): boolean {
  for (let at = start; (at = bytes.indexOf(MAGIC[0], at + 1)) >= 0;) if (startsFrame(bytes, at)) return true;
  return false;
}

/** A copy, because the caller may reuse its bytes while a load is paused. */
/** A frame's checksum is tried before its version, so that a damaged version is not taken for a newer one. */
export function* readFrames(bytes: Uint8Array): Generator<void, Frames> {
  if (MAGIC.some((byte, at) => at < bytes.length && bytes[at] !== byte)) {
    throw new WorldError(
      "corrupt-save",
      "The file is no world save, or its start is damaged: it must begin with 0x89 and WSV.",
    );
  }
  const closedLength = growsInPlace(bytes) ? wordAt(bytes, CLOSED_LENGTH_AT) : 0;
  const frames: SaveRecord[][] = [];
  let [at, formatVersion, hasClosedLength] = [0, 0, closedLength === 0];
  do {
    const frame = yield* frameAt(bytes, at);
    if (typeof frame === "string") {
      // Only the last write can be unfinished, and only one that began after the file was closed.
      if (closedLength > 0 && hasClosedLength && !hasFrameAfter(bytes, at)) break;
      throw corruptSave(frame);
    }
    formatVersion = wordAt(frame, 4);
    if (formatVersion > FORMAT_VERSION) {
      throw new WorldError(
        "newer-save",
        `The save has format version ${formatVersion}, and this release reads up to ${FORMAT_VERSION}. Update babylon-worldstream.`,
      );
    }
    if (formatVersion === 0) throw corruptSave("its header makes no sense");
    frames.push(formatVersion === 1 ? format1RecordsOf(frame) : recordsOf(frame));
    at += frame.length;
    hasClosedLength ||= at === closedLength;
  } while (at < bytes.length);
  if (!hasClosedLength)
    throw corruptSave(`it has ${bytes.length} bytes, and says that it has ${closedLength}`);
  checkSectionSizes(frames.flat());
  return { formatVersion, frames, isTorn: at < bytes.length };
}
