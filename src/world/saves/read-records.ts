/** Inflates the parts of a save. */
import { Inflate } from "fflate";
import { joinBytes } from "../../base/bytes.js";
import { messageOf, WorldError } from "../../base/errors.js";
import { finish } from "../../base/steps.js";
import { corruptSave } from "./read-bytes.js";
import { type SaveRecord, MAX_JSON_BYTES, checkSize } from "./records.js";

/** Deflate packs at most 1,032 to 1, so one slice never makes more than about 4 MB. */
const INFLATE_SLICE_BYTES = 4096;

/** Memory is taken as the bytes come, never on the save's word. */
export function* unpackRecord({ packed, length }: SaveRecord): Generator<void, Uint8Array> {
  const pieces: Uint8Array[] = [];
  let size = 0;
  const stream = new Inflate((piece) => {
    size += piece.length;
    pieces.push(piece);
  });
  for (let at = 0; at < packed.length; at += INFLATE_SLICE_BYTES) {
    try {
      stream.push(packed.subarray(at, at + INFLATE_SLICE_BYTES), at + INFLATE_SLICE_BYTES >= packed.length);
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

/** `check` throws for a value of the wrong shape. */
export function unpackJson<Value>(record: SaveRecord, check: (value: unknown) => Value): Value {
  checkSize(record.section, record.length, MAX_JSON_BYTES);
  const text = new TextDecoder().decode(finish(unpackRecord(record)));
  try {
    return check(JSON.parse(text));
  } catch (cause) {
    throw corruptSave(`its ${record.section} cannot be read`, cause);
  }
}
