/** The work of the simplifier's worker. */
import { MeshoptSimplifier } from "meshoptimizer/simplifier";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import type { SimplifySettings } from "./options.js";
import type { Reduction } from "./rebuild.js";
import { reducerOf } from "./reducer.js";

export interface LevelsJob {
  readonly mesh: MeshGeometry;
  readonly settings: SimplifySettings;
  readonly levels: readonly { readonly ratio: number; readonly maxError?: number }[];
}

async function makeLevels({ mesh, settings, levels }: LevelsJob): Promise<Reduction[]> {
  const reduce = (await reducerOf(MeshoptSimplifier))(mesh, settings);
  return levels.map(({ ratio, maxError }) => reduce(ratio, maxError));
}

/** It is served as a generator is, but has no schema: its callers check their own options. */
export const generator = { run: (job: unknown): Promise<Reduction[]> => makeLevels(job as LevelsJob) };
