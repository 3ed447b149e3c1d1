/** The default worker. The build has cut its code into parts, and a world downloads and joins those that it needs. */
import { loadModule } from "../base/load-module.js";
import { WORKER_PARTS } from "./embedded/parts.generated.js";
import { nodeModule } from "./node-threads.js";
import type { WorkerLike } from "./worker-link.js";

/**
 * `names` are those of features, or "twins". A part's chunks are statements that share modules through `$`, so they run in the order
 * of their ranks. Each part adds itself to `$.kit`, a `WorkerKit`.
 */
export async function loadWorkerSource(names: readonly string[]): Promise<string> {
  const loaders = ["core", ...names].flatMap((name) => WORKER_PARTS[name] ?? []);
  const parts = await Promise.all(loaders.map((load) => loadModule("the worker", load)));
  const chunks = [...new Map(parts.flatMap(({ chunks }) => chunks))].sort(([a], [b]) => a - b);
  const code = chunks.map(([, code]) => code).join("");
  return `(($)=>{"use strict";${code}$.serve($.kit)})({kit:{features:[],operators:[]}});`;
}

/** By the names of the parts. Each lasts as long as the page, since a worker may be replaced at any time. */
const urls = new Map<string, string>();

/** Returns the function that starts one. */
export async function loadEmbeddedWorker(
  features: readonly { readonly name: string }[],
  hasSimd: boolean,
): Promise<() => WorkerLike> {
  const names = [...features.map(({ name }) => name), ...(hasSimd ? [] : ["twins"])];
  const source = await loadWorkerSource(names);
  return () => {
    const threads = typeof Worker === "undefined" && nodeModule("node:worker_threads");
    // The host's flags, such as a loader or a debugger, are not meant for this worker.
    if (threads) return new threads.Worker(source, { eval: true, execArgv: [] });
    const url =
      urls.get(names.join()) ?? URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    urls.set(names.join(), url);
    return new Worker(url, { name: "worldstream" });
  };
}
