import type { Terrain } from "../terrain/terrain.js";
import { enqueue, failureOf, type Executor, type ExecutorHost, type Job } from "./executor.js";
import { loadedJobs, loadJobs } from "./load-jobs.js";
import { RowPace } from "./row-pace.js";

/** Rows of samples per step: about a tenth of a millisecond of a preset on either kind of kernel. */
const SIMD_ROWS = 17;
const TWIN_ROWS = 2;

/** Runs jobs on the main thread, in steps that fit the frame budget. */
export class InlineExecutor implements Executor {
  readonly workers = 0;
  readonly slots = 4;
  readonly #terrain: Terrain;
  readonly #host: ExecutorHost;
  readonly #rows: number;
  /** Only where samples call the game's own operators. */
  readonly #pace: RowPace | undefined;
  #jobs: (Pick<Job, "ticket" | "priority"> & { readonly steps: Generator<void, unknown> })[] = [];
  /** Why the code of the jobs did not load. Each job then fails with it. */
  #failure: { readonly error: unknown } | undefined;

  constructor(terrain: Terrain, host: ExecutorHost) {
    this.#terrain = terrain;
    this.#host = host;
    this.#rows = terrain.workspace.kernels.simd ? SIMD_ROWS : TWIN_ROWS;
    if (terrain.callsOperators) this.#pace = new RowPace(this.#rows);
    if (!loadedJobs()) void this.#load();
  }

  get hasStep(): boolean {
    return this.#jobs.length > 0 && (loadedJobs() ?? this.#failure) !== undefined;
  }

  submit(job: Job): void {
    enqueue(this.#jobs, { ticket: job.ticket, priority: job.priority, steps: this.#start(job) });
  }

  step(): void {
    const [{ ticket, steps }] = this.#jobs;
    let progress: IteratorResult<void, unknown>;
    try {
      progress = steps.next();
    } catch (error) {
      this.cancel(ticket);
      this.#host.settle(failureOf(ticket, error));
      return;
    }
    if (!progress.done) return;
    this.cancel(ticket);
    this.#host.settle({ status: "done", ticket, result: progress.value });
  }

  cancel(ticket: number): void {
    this.#jobs = this.#jobs.filter((job) => job.ticket !== ticket);
  }

  dispose(): void {
    this.#jobs = [];
  }

  async #load(): Promise<void> {
    const failure = await loadJobs().then(
      () => undefined,
      (error: unknown) => ({ error }),
    );
    this.#host.receive(() => (this.#failure = failure));
  }

  *#start(job: Job): Generator<void, unknown> {
    const startWork = loadedJobs();
    if (!startWork) throw this.#failure?.error;
    const start = (rowsPerStep: number): Generator<void, unknown> =>
      startWork(job, { terrain: this.#terrain, rowsPerStep, spare: job.spare });
    return yield* this.#pace && job.kind === "chunk"
      ? this.#pace.run(start, () => this.#host.clock())
      : start(this.#rows);
  }
}
