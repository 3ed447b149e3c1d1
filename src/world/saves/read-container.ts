/** Reads a save's frames, in every format that was released. */
import { WorldError } from "../../base/errors.js";
import { corruptSave } from "./read-bytes.js";
import { checkSectionSizes, type SaveRecord } from "./records.js";
import {
  FORMAT_VERSION,
  MAGIC,
  FRAME_START,
  CLOSED_LENGTH_AT,
  HEADER_BYTES,
  RECORD_HEADER_BYTES,
  CRC_BYTES,
  viewOf,
  checksumOf,
} from "./container.js";

const FORMAT_1_HEADER_BYTES = 24;

export interface Frames {
  /** That of the last frame. */
  readonly formatVersion: number;
  /** The records of each. */
  readonly frames: readonly (readonly SaveRecord[])[];
  /** A write that a crash cut short has left bytes after the last frame. */
  readonly isTorn: boolean;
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
