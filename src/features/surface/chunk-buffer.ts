import type { Chunk } from "./chunk.js";

/** The buffer that every chunk has, and that another can be built in. */
export function bufferOf(chunk: Chunk): ArrayBuffer {
  return chunk.splat.buffer as ArrayBuffer;
}
