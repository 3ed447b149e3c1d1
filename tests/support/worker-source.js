import { ALL_FEATURES } from "../../src/features/features.generated.ts";
import { loadWorkerSource } from "../../src/jobs/embedded-worker.ts";

/** The embedded worker with all of its parts. */
export const WORKER_SOURCE = await loadWorkerSource(ALL_FEATURES, false);
