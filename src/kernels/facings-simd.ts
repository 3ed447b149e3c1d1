/** Runs `facings.as.ts`, or its twin where WebAssembly is forbidden. The binary is small enough to compile without waiting. */
import { decodeBinary } from "./binary.js";
import { FACINGS_TEXT } from "./facings.generated.js";
import { FACING, sumFacesTwin, type Facings } from "./facings.js";

type Exports = { sumFaces(...addresses: number[]): void; memory: WebAssembly.Memory };

const PAGE = 65_536;
/** A memory cannot shrink, so a larger one is let go after its use. */
const KEPT_BYTES = 32 * 2 ** 20;

let compiled: WebAssembly.Module | null | undefined;
let kept: Exports | undefined;

function instanceWith(bytes: number): Exports | undefined {
  try {
    if (compiled === undefined) {
      compiled = null;
      compiled = new WebAssembly.Module(decodeBinary(FACINGS_TEXT));
    }
    if (!compiled) return undefined;
    const wasm = kept ?? (new WebAssembly.Instance(compiled).exports as Exports);
    const missing = bytes - wasm.memory.buffer.byteLength;
    if (missing > 0) wasm.memory.grow(Math.ceil(missing / PAGE));
    kept = bytes <= KEPT_BYTES ? wasm : undefined;
    return wasm;
  } catch {
    return undefined;
  }
}

/** The results are good until the next call. */
export function sumFaces(before: Float32Array, after: Float32Array, indices: Uint32Array): Facings {
  const count = before.length / 3;
  const tagsAt = 4 * FACING * count;
  const beforeAt = tagsAt + 4 * count;
  const afterAt = beforeAt + before.byteLength;
  // The last point is read as four numbers. An index in the fourth would be a denormal, which is slow.
  const indicesAt = afterAt + after.byteLength + 4;
  const end = indicesAt + indices.byteLength;
  const wasm = instanceWith(end);
  if (!wasm) return sumFacesTwin(before, after, indices);
  const { buffer } = wasm.memory;
  const floats = new Float32Array(buffer).fill(0, 0, beforeAt / 4);
  floats.set(before, beforeAt / 4);
  floats.set(after, afterAt / 4);
  floats[indicesAt / 4 - 1] = 0;
  new Uint32Array(buffer).set(indices, indicesAt / 4);
  wasm.sumFaces(beforeAt, afterAt, indicesAt, end, 0, tagsAt);
  return { facings: floats.subarray(0, FACING * count), tags: new Int32Array(buffer, tagsAt, count) };
}
