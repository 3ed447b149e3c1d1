/** Runs `facings.as.ts`, or its twin where WebAssembly is forbidden. */
import { FACING, sumFacesTwin, type Facings } from "./facings.js";
import { PAGE_BYTES, startMeshWasm, type MeshWasm } from "./mesh-wasm.js";

/** A memory cannot shrink, so a larger one is held only until the engine next wants the room. */
const KEPT_BYTES = 32 * 1024 * 1024;

let kept: Pick<WeakRef<MeshWasm>, "deref"> | undefined;

function instanceWith(bytes: number): MeshWasm | undefined {
  const wasm = kept?.deref() ?? startMeshWasm();
  if (!wasm) return undefined;
  const missing = bytes - wasm.memory.buffer.byteLength;
  if (missing > 0) wasm.memory.grow(Math.ceil(missing / PAGE_BYTES));
  kept = wasm.memory.buffer.byteLength <= KEPT_BYTES ? { deref: () => wasm } : new WeakRef(wasm);
  return wasm;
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
  const turn = (normals: Float32Array): Float32Array => {
    floats.set(normals, beforeAt / 4);
    wasm.turnNormals(beforeAt, afterAt, 0);
    return floats.slice(beforeAt / 4, afterAt / 4);
  };
  return { facings: floats.subarray(0, FACING * count), tags: new Int32Array(buffer, tagsAt, count), turn };
}
