/** A worker file of the game's own. It holds every feature, since a bundler may not split a worker's code. */
import { checkOptions } from "../base/arguments.js";
import { ALL_WORKERS } from "../features/workers.generated.js";
import { createTwinKernels } from "../kernels/twins.js";
import type { CustomOperator } from "../terrain/custom/operator.js";
import { checkOperators } from "../terrain/custom/registry.js";
import { serve } from "./serve.js";

/** The options of `serveJobs`. */
export interface ServeOptions {
  /** Those that the world was created with. */
  operators?: readonly CustomOperator[];
}

/** Makes this worker serve a stream's jobs, or a bake. Call it once, at the top of the file that `createWorker` starts. */
export function serveJobs(options: ServeOptions = {}): void {
  const { operators = [] } = checkOptions(options, { operators: true });
  checkOperators(operators);
  serve({ features: ALL_WORKERS, operators, createTwinKernels });
}
