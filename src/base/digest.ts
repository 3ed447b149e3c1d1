import { mixHash } from "./hash.js";

/** A 64-bit fingerprint that tells accidents apart. It is no defence against forgery. */
export class Digest {
  /** In an array, where engines keep all 32 bits of a number without boxing it. */
  readonly #lanes = Int32Array.of(0x243f6a88, 0x13198a2e);

  addWord(word: number): this {
    const lanes = this.#lanes;
    const low = Math.imul(lanes[0] ^ word, 0x9e3779b1);
    const high = Math.imul(lanes[1] + word, 0x85ebca6b);
    lanes[0] = ((low << 13) | (low >>> 19)) ^ lanes[1];
    lanes[1] = (high << 17) | (high >>> 15);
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
    return this.addWord(other.#lanes[0]).addWord(other.#lanes[1]);
  }

  equals(other: Digest): boolean {
    return this.#lanes.every((lane, index) => lane === other.#lanes[index]);
  }

  /** Sixteen hexadecimal digits. */
  toString(): string {
    const [low, high] = this.#lanes;
    const halves = [mixHash(low, high), mixHash(~high, low)];
    return halves.map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
  }
}
