/** The kernels of `facings.as.ts` and `warps.as.ts`. Their binary is small enough to compile without waiting. */
import { decodeBinary } from "./binary.js";
import { MESH_TEXT } from "./mesh.generated.js";
import type { WarpKernels } from "./warps.js";

export type MeshWasm = WarpKernels &
  Record<"sumFaces" | "turnNormals", (...addresses: number[]) => void> & { memory: WebAssembly.Memory };

export const PAGE_BYTES = 65_536;

let compiled: WebAssembly.Module | null | undefined;

/** A new instance with one page of memory, or nothing where WebAssembly is forbidden. */
export function startMeshWasm(): MeshWasm | undefined {
  if (compiled === null) return undefined;
  try {
    compiled ??= new WebAssembly.Module(decodeBinary(MESH_TEXT));
    return new WebAssembly.Instance(compiled).exports as unknown as MeshWasm;
  } catch {
    compiled ??= null;
    return undefined;
  }
}
