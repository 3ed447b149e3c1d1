/** All that a job can be. It holds the jobs of every feature, so the core imports only its types, or loads it on demand. */
import { ALL_JOBS } from "../features/jobs.generated.js";
import { startJob, type JobContext } from "./feature.js";

type JobsOf<Workers> = Workers extends readonly [infer First, ...infer Rest]
  ? (First extends { jobs: infer Own } ? Own : unknown) & JobsOf<Rest>
  : unknown;
type Jobs = JobsOf<typeof ALL_JOBS>;

export type JobKind = keyof Jobs;
export type InputOf<Kind extends JobKind> = Parameters<Jobs[Kind]>[0];
export type ResultOf<Kind extends JobKind> =
  ReturnType<Jobs[Kind]> extends Generator<void, infer Result> ? Result : never;

/** The input is copied to a worker, so that the job can be given to another if that one dies. */
export interface Work {
  readonly kind: JobKind;
  readonly input: unknown;
}

export function startWork(work: Work, context: JobContext): Generator<void, unknown> {
  return startJob(ALL_JOBS, work, context);
}
