/** A worker's own queue. It reads its messages between slices of work, so an urgent job overtakes one that has begun. */
import type { Terrain } from "../terrain/terrain.js";
import { enqueue, failureOf, type Job } from "./executor.js";
import { startJob, type WorkerFeature } from "./feature.js";
import type { TileInbox } from "../features/heightmaps/tile-inbox.js";
import type { Reply } from "./protocol.js";
import { nextTask } from "./slices.js";
import { buffersOf } from "./buffers.js";

/** A pause costs about 0.1 ms, and an urgent job waits for the next one. */
const SLICE_MS = 3;

interface Entry extends Job {
  steps?: Generator<void, unknown>;
}

export class JobRunner {
  readonly #terrain: Terrain;
  readonly #features: readonly WorkerFeature[];
  readonly #inbox: TileInbox | undefined;
  readonly #send: (reply: Reply, transfer: ArrayBuffer[]) => void;
  #jobs: Entry[] = [];
  #isRunning = false;

  constructor(
    terrain: Terrain,
    features: readonly WorkerFeature[],
    inbox: TileInbox | undefined,
    send: (reply: Reply, transfer: ArrayBuffer[]) => void,
  ) {
    this.#terrain = terrain;
    this.#features = features;
    this.#inbox = inbox;
    this.#send = send;
  }

  add(job: Job): void {
    enqueue(this.#jobs, job);
    if (!this.#isRunning) void this.#run();
  }

  cancel(ticket: number): void {
    this.#jobs = this.#jobs.filter((job) => job.ticket !== ticket);
    this.#inbox?.drop(ticket);
  }

  async #run(): Promise<void> {
    this.#isRunning = true;
    while (this.#jobs.length > 0) {
      const [job] = this.#jobs;
      try {
        const advance = (): Reply | undefined => this.#advance(job);
        const reply = this.#inbox ? this.#inbox.attempt(job.ticket, advance) : advance();
        if (reply) {
          this.#send(reply, [...buffersOf(reply)]);
          this.#jobs.shift();
        }
      } catch (error) {
        this.cancel(job.ticket);
        this.#send(failureOf(job.ticket, error), []);
      }
      await nextTask();
    }
    this.#isRunning = false;
  }

  /** Undefined if the slice has ended before the job. */
  #advance(job: Entry): Reply | undefined {
    const steps = (job.steps ??= startJob(this.#features, job, { terrain: this.#terrain, spare: job.spare }));
    for (const deadline = performance.now() + SLICE_MS; performance.now() < deadline;) {
      const { done, value: result } = steps.next();
      if (done) return { status: "done", ticket: job.ticket, result };
    }
    return undefined;
  }
}
