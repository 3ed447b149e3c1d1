import { loadModule } from "../base/load-module.js";
import { createSimdKernels } from "./simd.js";
import { kernelBinary } from "./binary.js";
import { Workspace } from "./workspace.js";

let sharedSimd: Promise<Workspace> | undefined;
let sharedTwin: Workspace | undefined;

/** The main thread's workspace: on SIMD kernels where they load, else on their twins. */
export async function loadWorkspace(): Promise<Workspace> {
  try {
    return await (sharedSimd ??= createSimdKernels(kernelBinary()).then((kernels) => new Workspace(kernels)));
  } catch {
    const { createTwinKernels } = await loadModule("running without WebAssembly", () => import("./twins.js"));
    return (sharedTwin ??= new Workspace(createTwinKernels()));
  }
}
