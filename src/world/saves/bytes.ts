/** Little-endian bytes and variable-length whole numbers. */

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
