import type { Ground } from "../ground/ground.js";
import type { JobKind, ResultOf } from "../jobs/work.js";
import type { JobQueue, JobRequest, QueuedJob } from "./job-queue.js";
import type { SceneSink, SinkTransaction } from "./scene-sink.js";
import type { Steps } from "./stream-layer.js";

/** Ends the build that waits for a job which has failed for good. The queue has already told the game. */
export class JobFailed extends Error {}

export interface BuildHost {
  readonly jobs: JobQueue;
  readonly sink: SceneSink;
  /** Counts the stream's frames. */
  readonly frame: number;
}

/** One build of one tile. Its jobs take the tile's priority, and end with it, as does its transaction. */
export class TileBuild<Content> {
  /** What it is to show. */
  readonly ground: Ground;
  /** What the tile has in the scene. */
  readonly shown: Content | undefined;
  /** Whether that was built for another definition. */
  isOutdated = false;
  readonly #host: BuildHost;
  readonly #wake: () => void;
  readonly #jobs = new Set<QueuedJob>();
  #priority = 0;
  #transaction: SinkTransaction | undefined;

  constructor(host: BuildHost, ground: Ground, shown: Content | undefined, wake: () => void) {
    this.#host = host;
    this.ground = ground;
    this.shown = shown;
    this.#wake = wake;
  }

  /** It is committed right after the layer's own `commit`. */
  get transaction(): SinkTransaction {
    return (this.#transaction ??= this.#host.sink.begin());
  }

  /** Queues a job at once, and returns the steps that wait for its result. They throw `JobFailed` if there is none. */
  start<Kind extends JobKind>(
    request: Omit<JobRequest<Kind>, "priority" | "onDone" | "onFailure">,
  ): Steps<ResultOf<Kind>> {
    const results: ResultOf<Kind>[] = [];
    const end = (): void => {
      job.cancel();
      this.#jobs.delete(job);
      this.#wake();
    };
    const job = this.#host.jobs.add({
      ...request,
      priority: this.#priority,
      onDone: (result) => (results.push(result), end()),
      onFailure: end,
    });
    this.#jobs.add(job);
    const hasEnded = (): boolean => !this.#jobs.has(job);
    return (function* () {
      if (!hasEnded()) yield hasEnded;
      if (results.length === 0) throw new JobFailed();
      return results.pop() as ResultOf<Kind>;
    })();
  }

  /** Lets the sink get all that has been added ready to be seen. */
  *prepare(): Steps<void> {
    for (let state = "working"; state !== "ready"; state = this.transaction.advance()) {
      const { frame } = this.#host;
      yield state === "waiting" ? () => this.#host.frame > frame : undefined;
    }
  }

  prioritize(priority: number): void {
    this.#priority = priority;
    for (const job of this.#jobs) job.prioritize(priority);
  }

  commit(): void {
    const transaction = this.#transaction;
    this.#transaction = undefined;
    transaction?.commit();
  }

  /** Drops all that it has started and not committed. */
  abort(): void {
    for (const job of this.#jobs) job.cancel();
    this.#jobs.clear();
    this.#transaction?.abort();
    this.#transaction = undefined;
  }
}
