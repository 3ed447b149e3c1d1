import type { Executor, JobFailure, JobOutcome } from "../jobs/executor.js";
import type { InputOf, JobKind, ResultOf, Work } from "../jobs/work.js";
import { WorldError } from "../math/errors.js";
import type { Task } from "./frame-budget.js";

export const MAX_ATTEMPTS = 3;
/** Few are handed over at a time, so that chunks and edits never queue far behind them. */
const RUNNING_PER_WORKER = 2;

/** `onDone` is called between frames, on the next frame's budget, so it should only keep the result. */
export interface ErrandRequest<Kind extends JobKind> {
  readonly kind: Kind;
  readonly input: InputOf<Kind>;
  /** For an error: "The texture of the material "rock"". */
  readonly subject: string;
  /** The buffer of an earlier result, for the job to build in. */
  readonly spare?: ArrayBuffer;
  onDone(result: ResultOf<Kind>): void;
}

interface Errand extends Work {
  readonly subject: string;
  onDone(result: unknown): void;
  spare?: ArrayBuffer;
  failures: number;
}

/** Jobs other than chunks, in the order in which they were asked for. */
export class Errands implements Task {
  readonly #executor: Executor;
  readonly #onFailure: (error: WorldError) => void;
  readonly #running = new Map<number, Errand>();
  readonly #waiting = new Set<Errand>();
  readonly #failed = new Set<Errand>();
  /** Chunks count their tickets upward. */
  #nextTicket = -1;

  constructor(executor: Executor, onFailure: (error: WorldError) => void) {
    this.#executor = executor;
    this.#onFailure = onFailure;
  }

  get pending(): number {
    return this.#waiting.size + this.#running.size;
  }

  /** Whether one more would start at once. */
  get hasRoom(): boolean {
    return this.pending < this.#slots;
  }

  get hasStep(): boolean {
    return this.#waiting.size > 0 && this.#running.size < this.#slots;
  }

  get #slots(): number {
    return Math.max(RUNNING_PER_WORKER * this.#executor.workers, 1);
  }

  /** Returns the function that calls it off. One that keeps failing is reported, and the next wait tries it again. */
  add<Kind extends JobKind>(request: ErrandRequest<Kind>): () => void {
    const errand = { ...request, failures: 0 } as Errand;
    this.#waiting.add(errand);
    return () => {
      this.#waiting.delete(errand);
      this.#failed.delete(errand);
      for (const [ticket, running] of this.#running) {
        if (running !== errand) continue;
        this.#running.delete(ticket);
        this.#executor.cancel(ticket);
      }
    };
  }

  step(): void {
    const [errand] = this.#waiting;
    const ticket = this.#nextTicket--;
    this.#waiting.delete(errand);
    this.#running.set(ticket, errand);
    this.#executor.submit({ ticket, kind: errand.kind, input: errand.input, spare: errand.spare });
    errand.spare = undefined;
  }

  settle(outcome: JobOutcome): void {
    const errand = this.#running.get(outcome.ticket);
    if (!errand) return;
    this.#running.delete(outcome.ticket);
    if (outcome.status === "done") {
      errand.onDone(outcome.result);
    } else if (!outcome.isFinal && ++errand.failures < MAX_ATTEMPTS) {
      this.#waiting.add(errand);
    } else {
      this.#failed.add(errand);
      this.#onFailure(jobFailure(errand.subject, outcome));
    }
    // A worker should not wait for the next frame to get its next job.
    if (this.hasStep) this.step();
  }

  retryFailures(): void {
    for (const errand of this.#failed) this.#waiting.add(Object.assign(errand, { failures: 0 }));
    this.#failed.clear();
  }

  dispose(): void {
    this.#waiting.clear();
    this.#running.clear();
    this.#failed.clear();
  }
}

export function jobFailure(subject: string, { reason, isFinal }: JobFailure): WorldError {
  if (isFinal) return new WorldError("operator-failed", reason);
  return new WorldError(
    "job-failed",
    `${subject} failed ${MAX_ATTEMPTS} times: ${reason}. Call whenReady() or whenIdle() to try again.`,
  );
}
