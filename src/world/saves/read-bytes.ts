/** Reads what `ByteWriter` writes. */
import { WorldError } from "../../base/errors.js";

export function corruptSave(reason: string, cause?: unknown): WorldError {
  return new WorldError("corrupt-save", `The save is damaged: ${reason}. Load another copy of it.`, {
    cause,
  });
}

export class ByteReader {
  readonly #bytes: Uint8Array;
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get isAtEnd(): boolean {
    return this.#at === this.#bytes.length;
  }

  byte(): number {
    if (this.isAtEnd) throw corruptSave("its ground ends too early");
    return this.#bytes[this.#at++];
  }

  integer(): number {
    let bits = 0;
    for (let shift = 0; shift < 35; shift += 7) {
      const byte = this.byte();
      bits |= (byte & 0x7f) << shift;
      if (byte < 0x80) return (bits >>> 1) ^ -(bits & 1);
    }
    throw corruptSave("a number in it is too long");
  }

  text(): string {
    let text = "";
    for (let left = this.integer(); left > 0; left--) text += String.fromCharCode(this.integer());
    return text;
  }
}
