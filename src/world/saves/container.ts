/** The outside of a save: its frame, its description and its compression. `docs/saves.md` specifies it. */
import { deflateSync, Inflate } from "fflate";
import * as v from "valibot";
import { invalidArgument } from "../../math/arguments.js";
import { crc32, joinBytes } from "../../math/bytes.js";
import { messageOf, WorldError } from "../../math/errors.js";
import { finish } from "../../math/steps.js";
import { corruptSave } from "./bytes.js";

const FORMAT_VERSION = 1;
const MAGIC = [0x89, 0x57, 0x53, 0x56];
const HEADER_BYTES = 24;
const CRC_BYTES = 4;
const MAX_DESCRIPTION_BYTES = 1 << 26;
const MAX_GROUND_BYTES = 1 << 29;
/** Deflate packs at most 1,032 to 1, so one slice never makes more than about 4 MB. */
const SLICE_BYTES = 4096;

const descriptionSchema = v.object({
  revision: v.pipe(v.number(), v.safeInteger(), v.minValue(0)),
  definition: v.looseObject({}),
  /** A fingerprint of each heightmap that the definition names. */
  heightmaps: v.array(v.tuple([v.string(), v.string()])),
});

export type Description = v.InferOutput<typeof descriptionSchema>;

/** Raw deflate, and the length that it must inflate to. */
export interface Packed {
  readonly parts: readonly Uint8Array[];
  readonly length: number;
}

function tooLarge(part: string, limit: number): WorldError {
  return new WorldError(
    "limit-exceeded",
    `The save's ${part} is larger than the limit of ${limit / (1 << 20)} MB.`,
  );
}

export function checkGroundSize(bytes: number): void {
  if (bytes > MAX_GROUND_BYTES) throw tooLarge("ground", MAX_GROUND_BYTES);
}

export function pack(description: object, ground: Packed): Uint8Array {
  const text = new TextEncoder().encode(JSON.stringify(description));
  if (text.length > MAX_DESCRIPTION_BYTES) throw tooLarge("definition", MAX_DESCRIPTION_BYTES);
  const parts = [deflateSync(text), ...ground.parts];
  const size = parts.reduce((sum, part) => sum + part.length, HEADER_BYTES + CRC_BYTES);
  const bytes = new Uint8Array(size);
  const view = new DataView(bytes.buffer);
  bytes.set(MAGIC);
  [FORMAT_VERSION, size, parts[0].length, text.length, ground.length].forEach((value, index) =>
    view.setUint32(4 + 4 * index, value, true),
  );
  let at = HEADER_BYTES;
  for (const part of parts) {
    bytes.set(part, at);
    at += part.length;
  }
  view.setUint32(at, crc32(bytes.subarray(0, at)), true);
  return bytes;
}

/** Memory is taken as the bytes come, never on the save's word. */
export function* inflate({ parts: [packed], length }: Packed): Generator<void, Uint8Array> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  const stream = new Inflate((piece) => {
    size += piece.length;
    pieces.push(piece);
  });
  for (let at = 0; at < packed.length; at += SLICE_BYTES) {
    try {
      stream.push(packed.subarray(at, at + SLICE_BYTES), at + SLICE_BYTES >= packed.length);
    } catch (cause) {
      throw corruptSave(`it does not inflate (${messageOf(cause)})`, cause);
    }
    if (size > length) {
      throw new WorldError(
        "limit-exceeded",
        `The save inflates past the ${length} bytes that it declares. It is damaged or forged.`,
      );
    }
    yield;
  }
  if (size < length) throw corruptSave(`it inflates to ${size} bytes instead of ${length}`);
  return joinBytes(pieces);
}

/** The checksum is tried before the version, so that a damaged version is not taken for a newer one. */
export function unpack(input: Uint8Array): {
  formatVersion: number;
  description: Description;
  ground: Packed;
} {
  const bytes = (input as unknown) instanceof ArrayBuffer ? new Uint8Array(input) : input;
  if (!ArrayBuffer.isView(bytes) || bytes.BYTES_PER_ELEMENT !== 1) {
    throw invalidArgument("bytes", "a Uint8Array, as `world.save()` gives", bytes);
  }
  if (MAGIC.some((byte, at) => at < bytes.length && bytes[at] !== byte)) {
    throw new WorldError(
      "corrupt-save",
      "The file is no world save, or its start is damaged: it must begin with 0x89 and WSV.",
    );
  }
  if (bytes.length < HEADER_BYTES + CRC_BYTES) throw corruptSave(`it has only ${bytes.length} bytes`);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [formatVersion, size, packedText, textBytes, groundBytes] = [4, 8, 12, 16, 20].map((at) =>
    view.getUint32(at, true),
  );
  if (size !== bytes.length) throw corruptSave(`it has ${bytes.length} bytes, and says that it has ${size}`);
  const end = size - CRC_BYTES;
  if (view.getUint32(end, true) !== crc32(bytes.subarray(0, end)))
    throw corruptSave("its checksum does not match");
  if (formatVersion > FORMAT_VERSION) {
    throw new WorldError(
      "newer-save",
      `The save has format version ${formatVersion}, and this release reads up to ${FORMAT_VERSION}. Update babylon-worldstream.`,
    );
  }
  if (formatVersion === 0 || HEADER_BYTES + packedText > end) throw corruptSave("its header makes no sense");
  if (textBytes > MAX_DESCRIPTION_BYTES) throw tooLarge("definition", MAX_DESCRIPTION_BYTES);
  checkGroundSize(groundBytes);

  const text = finish(
    inflate({ parts: [bytes.subarray(HEADER_BYTES, HEADER_BYTES + packedText)], length: textBytes }),
  );
  let description: Description;
  try {
    description = v.parse(descriptionSchema, JSON.parse(new TextDecoder().decode(text)));
  } catch (cause) {
    throw corruptSave("its description cannot be read", cause);
  }
  // A copy, because the caller may reuse its bytes while the load is paused.
  const ground = {
    parts: [new Uint8Array(bytes.subarray(HEADER_BYTES + packedText, end))],
    length: groundBytes,
  };
  return { formatVersion, description, ground };
}
