/** The main thread has the code of jobs only once it must run them itself. */
import { loadModule } from "../base/load-module.js";
import { nodeModule } from "./node-threads.js";
import type { startWork } from "./work.js";

let loaded: typeof startWork | undefined;

/** Undefined until `loadJobs` has ended. */
export function loadedJobs(): typeof startWork | undefined {
  return loaded;
}

export async function loadJobs(): Promise<void> {
  loaded ??= (await loadModule("jobs on the main thread", () => import("./work.js"))).startWork;
}

/** Node downloads nothing, so it loads them with the world. A stream without workers can then be stepped in a plain loop. */
export async function preloadJobs(): Promise<void> {
  if (nodeModule("node:os")) await loadJobs();
}
