/** The kernels of this thread, for work that needs no workspace. All kernels give the same bits, so any will do. */
import type { Kernels } from "./types.js";

let fastest: Kernels | undefined;

export function noteKernels(kernels: Kernels): void {
  if (!fastest?.simd) fastest = kernels;
}

/** A terrain has a workspace, so these exist wherever there is ground. */
export function threadKernels(): Kernels {
  if (!fastest) throw new Error("No workspace has been made on this thread.");
  return fastest;
}
