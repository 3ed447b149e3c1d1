/** Little-endian bytes and variable-length whole numbers. */
import { WorldError } from "../../base/errors.js";

export function corruptSave(reason: string, cause?: unknown): WorldError {
  return new WorldError("corrupt-save", `The save is damaged: ${reason}. Load another copy of it.`, {
    cause,
  });
}

export class ByteWriter {
  length = 0;
  #bytes = new Uint8Array(4096);

  byte(value: number): void {
    if (this.length === this.#bytes.length) {
      const larger = new Uint8Array(2 * this.length);
      larger.set(this.#bytes);
      this.#bytes = larger;
    }
    this.#bytes[this.length++] = value;
  }

  /** Zigzag, then seven bits to a byte, lowest first, with the top bit set on all but the last. */
  integer(value: number): void {
    let bits = ((value << 1) ^ (value >> 31)) >>> 0;
    for (; bits > 0x7f; bits >>>= 7) this.byte(bits | 0x80);
    this.byte(bits);
  }

  /** Its length, and then each UTF-16 code unit, as integers. */
  text(value: string): void {
    this.integer(value.length);
    for (let at = 0; at < value.length; at++) this.integer(value.charCodeAt(at));
  }

  /** Hands over what has been written, and starts again. */
  take(): Uint8Array {
    const bytes = this.#bytes.slice(0, this.length);
    this.length = 0;
    return bytes;
  }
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
