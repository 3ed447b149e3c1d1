/** The default worker. The build has cut its code into parts, and a world downloads and joins those that it needs. */
import { loadModule } from "../base/load-module.js";
import type { TerrainFeature, WorkerPart } from "../terrain/feature.js";
import { loadWorkerPart as loadCore } from "./embedded/core.generated.js";
import { loadWorkerPart as loadTwins } from "./embedded/twins.generated.js";
import { nodeModule } from "./node-threads.js";
import type { WorkerLike } from "./worker-link.js";

/**
 * A part's chunks are statements that share modules through `$`, so they run in the order of their ranks. Each part adds itself to
 * `$.kit`, a `WorkerKit`.
 */
export async function loadWorkerSource(
  features: readonly TerrainFeature[],
  hasSimd: boolean,
): Promise<string> {
  const loaders: (() => Promise<WorkerPart>)[] = [
    loadCore,
    ...features.flatMap(({ loadWorkerPart }) => loadWorkerPart ?? []),
    ...(hasSimd ? [] : [loadTwins]),
  ];
  const parts = await Promise.all(loaders.map((load) => loadModule("the worker", load)));
  const chunks = [...new Map(parts.flatMap(({ chunks }) => chunks))].sort(([a], [b]) => a - b);
  const code = chunks.flatMap(([, texts]) => texts).join("");
  return `(($)=>{"use strict";${code}$.serve($.kit)})({kit:{features:[],operators:[]}});`;
}

/** By the parts. Each lasts as long as the page, since a worker may be replaced at any time. */
const urls = new Map<string, string>();

/** Returns the function that starts one. */
export async function loadEmbeddedWorker(
  features: readonly TerrainFeature[],
  hasSimd: boolean,
): Promise<() => WorkerLike> {
  const key = [...features.map(({ name }) => name), hasSimd].join();
  const source = await loadWorkerSource(features, hasSimd);
  return () => {
    const threads = typeof Worker === "undefined" && nodeModule("node:worker_threads");
    // The host's flags, such as a loader or a debugger, are not meant for this worker.
    if (threads) return new threads.Worker(source, { eval: true, execArgv: [] });
    const url = urls.get(key) ?? URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
    urls.set(key, url);
    return new Worker(url, { name: "worldstream" });
  };
}
