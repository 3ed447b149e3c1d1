/** Fresh buffers for each chunk would make the engine collect all its garbage about once a second, which is a hitch. */
import type { Chunk } from "./chunk.js";

/** A buffer that is made for reuse is this many times as long as its first content. */
export const HEADROOM = 1.4;
/** Only a chunk with a volume needs more. */
const PLAIN_BYTES = 400_000;
const MAX_PLAIN = 64;
const MAX_LARGE = 8;

/** The buffer of a chunk that another can be built in. */
export function bufferOf(chunk: Chunk): ArrayBuffer {
  return chunk.positions.buffer as ArrayBuffer;
}

/** Keeps the largest. */
function keepLarge(buffers: ArrayBuffer[], buffer: ArrayBuffer): void {
  buffers.push(buffer);
  buffers.sort((a, b) => a.byteLength - b.byteLength);
  if (buffers.length > MAX_LARGE) buffers.shift();
}

export class ChunkBuffers {
  readonly #plain: ArrayBuffer[] = [];
  readonly #large: ArrayBuffer[] = [];

  /** For a job to build in. */
  take(isEdited: boolean): ArrayBuffer | undefined {
    return (isEdited ? this.#large.pop() : undefined) ?? this.#plain.pop();
  }

  giveBack(chunk: Chunk): void {
    for (const buffer of new Set([bufferOf(chunk), chunk.splat.buffer as ArrayBuffer])) {
      if (buffer.byteLength > PLAIN_BYTES) keepLarge(this.#large, buffer);
      else if (this.#plain.length < MAX_PLAIN) this.#plain.push(buffer);
    }
  }

  clear(): void {
    this.#plain.length = this.#large.length = 0;
  }
}
