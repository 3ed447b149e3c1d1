/** The default worker. The build has cut its code into parts, and a world downloads and joins those that it needs. */
import { loadModule } from "../base/load-module.js";
import type { TerrainFeature, WorkerPart } from "../terrain/feature.js";
import { loadWorkerPart as loadCore } from "./embedded/core.generated.js";
import { loadWorkerPart as loadTwins } from "./embedded/twins.generated.js";
import { startWorker } from "./start-worker.js";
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

/** Returns the function that starts one. */
export async function loadEmbeddedWorker(
  features: readonly TerrainFeature[],
  hasSimd: boolean,
): Promise<() => WorkerLike> {
  const source = await loadWorkerSource(features, hasSimd);
  return () => startWorker(source);
}
