/** Makes levels of detail off the main thread. */
import type { LevelsJob } from "../../generators/simplifying/levels-job.js";
import type { Reduction } from "../../generators/simplifying/rebuild.js";
import { GeneratorThread, type GenerateOptions } from "./generator-thread.js";

let thread: GeneratorThread | undefined;

/** The job's `cards` must be stated, because materials and metadata stay on this thread. */
export async function makeLevelsInWorker(job: LevelsJob, settings?: GenerateOptions): Promise<Reduction[]> {
  thread ??= new GeneratorThread({
    loadWorker: () => import("../embedded/generators/simplifier.generated.js"),
    load: () => import("../../generators/simplifying/levels-job.js"),
  });
  const { materials, metadata, ...mesh } = job.mesh;
  const levels = (await thread.run({ ...job, mesh }, settings)) as Reduction[];
  const kept = { ...(materials && { materials }), ...(metadata !== undefined && { metadata }) };
  return levels.map((level) => ({ ...level, mesh: { ...level.mesh, ...kept } }));
}
