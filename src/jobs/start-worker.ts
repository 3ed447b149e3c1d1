import { nodeModule } from "./node-threads.js";
import type { WorkerLike } from "./worker-link.js";

/** By the source. Each lasts as long as the page, since a worker may be replaced at any time. */
const urls = new Map<string, string>();

/** Starts a worker from the text of its script. */
export function startWorker(source: string): WorkerLike {
  const threads = typeof Worker === "undefined" && nodeModule("node:worker_threads");
  // The host's flags, such as a loader or a debugger, are not meant for this worker.
  if (threads) return new threads.Worker(source, { eval: true, execArgv: [] });
  const url = urls.get(source) ?? URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  urls.set(source, url);
  return new Worker(url, { name: "worldstream" });
}
