import { mixHash } from "./hash.js";

/** A 64-bit fingerprint that tells accidents apart. It is no defence against forgery. */
export class Digest {
  #low = 0x243f6a88;
  #high = 0x13198a2e;

  addWord(word: number): this {
    const low = Math.imul(this.#low ^ word, 0x9e3779b1);
    const high = Math.imul(this.#high + word, 0x85ebca6b);
    this.#low = ((low << 13) | (low >>> 19)) ^ this.#high;
    this.#high = (high << 17) | (high >>> 15);
    return this;
  }

  /** The array's bytes must start and end on a multiple of four. */
  addArray({ buffer, byteOffset, byteLength }: ArrayBufferView): this {
    const words = new Int32Array(buffer, byteOffset, byteLength / 4);
    for (let index = 0; index < words.length; index++) this.addWord(words[index]);
    return this.addWord(words.length);
  }

  addText(text: string): this {
    for (let index = 0; index < text.length; index++) this.addWord(text.charCodeAt(index));
    return this.addWord(text.length);
  }

  add(other: Digest): this {
    return this.addWord(other.#low).addWord(other.#high);
  }

  /** Sixteen hexadecimal digits. */
  toString(): string {
    const halves = [mixHash(this.#low, this.#high), mixHash(~this.#high, this.#low)];
    return halves.map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
  }
}
