import { checkInteger, invalidArgument } from "../base/arguments.js";
import type { Terrain } from "../terrain/terrain.js";
import type { Executor, ExecutorHost } from "./executor.js";
import { InlineExecutor } from "./inline-executor.js";
import { defaultWorkerCount } from "./worker-link.js";
import { WorkerPool, type PoolOptions } from "./worker-pool.js";

const MAX_WORKERS = 64;

/** The one that a stream's settings ask for. */
export function createExecutor(
  terrain: Terrain,
  host: ExecutorHost,
  settings: Pick<PoolOptions, "createWorker"> & { readonly workers?: number },
): Executor {
  const size = checkInteger("workers", settings.workers ?? defaultWorkerCount(), 0, MAX_WORKERS);
  const createWorker = settings.createWorker ?? undefined;
  if (createWorker !== undefined && typeof createWorker !== "function")
    throw invalidArgument("createWorker", "a function", createWorker);
  return size === 0
    ? new InlineExecutor(terrain, host)
    : new WorkerPool(terrain, host, { size, createWorker });
}
