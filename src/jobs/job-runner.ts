/** A worker's own queue. It reads its messages between slices of work, so an urgent job overtakes one that has begun. */
import type { Terrain } from "../terrain/terrain.js";
import { enqueue, failureOf, type Job } from "./executor.js";
import type { ParcelStore } from "./parcels.js";
import type { Reply } from "./protocol.js";
import { nextTask } from "./slices.js";
import { buffersOf, startWork } from "./work.js";

const SLICE_MS = 2;

interface Entry extends Job {
  steps?: Generator<void, unknown>;
}

export class JobRunner {
  readonly #terrain: Terrain;
  readonly #parcels: ParcelStore;
  readonly #send: (reply: Reply, transfer: ArrayBuffer[]) => void;
  #jobs: Entry[] = [];
  #isRunning = false;

  constructor(terrain: Terrain, parcels: ParcelStore, send: (reply: Reply, transfer: ArrayBuffer[]) => void) {
    this.#terrain = terrain;
    this.#parcels = parcels;
    this.#send = send;
  }

  add(job: Job): void {
    enqueue(this.#jobs, job);
    if (!this.#isRunning) void this.#run();
  }

  cancel(ticket: number): void {
    this.#jobs = this.#jobs.filter((job) => job.ticket !== ticket);
    this.#parcels.drop(ticket);
  }

  async #run(): Promise<void> {
    this.#isRunning = true;
    while (this.#jobs.length > 0) {
      const [job] = this.#jobs;
      try {
        const reply = this.#parcels.attempt(job.ticket, () => this.#advance(job));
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
    const steps = (job.steps ??= startWork(job, { terrain: this.#terrain, spare: job.spare }));
    for (const deadline = performance.now() + SLICE_MS; performance.now() < deadline;) {
      const { done, value: result } = steps.next();
      if (done) return { status: "done", ticket: job.ticket, result };
    }
    return undefined;
  }
}
