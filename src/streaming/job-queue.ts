/** The one queue of a stream's jobs. It orders them, hands them to the workers, and tries those that fail again. */
import type { Executor, JobFailure, JobOutcome } from "../jobs/executor.js";
import type { InputOf, JobKind, ResultOf } from "../jobs/work.js";
import { WorldError } from "../base/errors.js";
import type { Task } from "./frame-budget.js";

const MAX_ATTEMPTS = 3;

/** Higher goes first. A fraction on top orders the work within a tier. */
export const PRIORITY = {
  /** Refining what is out of view, and merging. */
  rest: 0,
  /** A flood that costs more than the budget slows down, and the ground still sharpens. */
  water: 0.99,
  inView: 1,
  /** A task that names none. */
  usual: 2,
  /** What is close to a source, or is awaited. */
  near: 3,
  /** Missing ground, and at the foot of this tier, the textures and models that the first picture needs. */
  missing: 4,
  missingInView: 5,
  freeing: 5.999,
  /** Showing an edit. */
  urgent: 6,
} as const;

export interface JobRequest<Kind extends JobKind> {
  readonly kind: Kind;
  readonly priority: number;
  /** For an error: "The texture of the material "rock"". */
  readonly subject: string;
  readonly input: InputOf<Kind>;
  /** Jobs with the same affinity go to the same worker where they can, which may have cached their work. */
  readonly affinity?: string;
  /** Gives the buffer of an earlier result, for the job to build in. */
  takeSpare?(): ArrayBuffer | undefined;
  /** Called between frames, on the next frame's budget, so it should only keep the result. */
  onDone(result: ResultOf<Kind>): void;
  /** It has been given up on. Unless it is cancelled, the next wait tries it again. */
  onFailure?(): void;
}

export interface QueuedJob {
  /** It counts from when a worker gets the job. */
  prioritize(priority: number): void;
  cancel(): void;
}

interface Entry {
  readonly request: JobRequest<JobKind>;
  priority: number;
  /** While a worker has it. */
  ticket?: number | undefined;
  failures: number;
}

function errorOf(subject: string, { reason, isFinal }: JobFailure): WorldError {
  if (isFinal) return new WorldError("operator-failed", reason);
  return new WorldError(
    "job-failed",
    `${subject} failed ${MAX_ATTEMPTS} times: ${reason}. Call whenReady() or whenIdle() to try again.`,
  );
}

export class JobQueue implements Task {
  /** Handing over goes first, so that workers are busy while the main thread does the rest. */
  readonly priority = Infinity;
  executor: Executor;
  readonly #onFailure: (error: WorldError) => void;
  readonly #waiting = new Set<Entry>();
  readonly #running = new Map<number, Entry>();
  readonly #failed = new Set<Entry>();
  /** The first of those that wait. Undefined while that is not known. */
  #first: Entry | undefined;
  #nextTicket = 1;

  constructor(executor: Executor, onFailure: (error: WorldError) => void) {
    this.executor = executor;
    this.#onFailure = onFailure;
  }

  get pending(): number {
    return this.#waiting.size + this.#running.size;
  }

  get hasStep(): boolean {
    return this.#next() !== undefined;
  }

  /** The executor's own steps, such as running jobs without a worker, which are as urgent as its first job. */
  get executing(): Task {
    const [executor, running] = [(): Executor => this.executor, this.#running];
    return {
      get hasStep() {
        return executor().hasStep;
      },
      get priority() {
        return Math.max(PRIORITY.rest, ...Array.from(running.values(), ({ priority }) => priority));
      },
      step: () => executor().step(),
    };
  }

  countRunning(kind: JobKind): number {
    return [...this.#running.values()].filter(({ request }) => request.kind === kind).length;
  }

  add<Kind extends JobKind>(request: JobRequest<Kind>): QueuedJob {
    const entry: Entry = { request, priority: request.priority, failures: 0 };
    this.#wait(entry);
    // An edit that missed the end of this frame's budget would be drawn a whole frame later.
    if (entry.priority >= PRIORITY.urgent) this.step();
    return {
      prioritize: (priority) => {
        if (entry.ticket !== undefined || priority === entry.priority) return;
        entry.priority = priority;
        this.#first = undefined;
      },
      cancel: () => this.#cancel(entry),
    };
  }

  /** Hands over the first job. */
  step(): void {
    const entry = this.#next();
    if (!entry) return;
    const { request, priority } = entry;
    const ticket = (entry.ticket = this.#nextTicket++);
    this.#waiting.delete(entry);
    this.#first = undefined;
    this.#running.set(ticket, entry);
    this.executor.submit({
      ticket,
      kind: request.kind,
      input: request.input,
      affinity: request.affinity,
      spare: request.takeSpare?.(),
      priority,
    });
  }

  /** The outcome of a job that was cancelled is dropped. */
  settle(outcome: JobOutcome): void {
    const entry = this.#running.get(outcome.ticket);
    if (!entry) return;
    this.#running.delete(outcome.ticket);
    entry.ticket = undefined;
    if (outcome.status === "done") {
      entry.request.onDone(outcome.result as ResultOf<JobKind>);
    } else if (!outcome.isFinal && ++entry.failures < MAX_ATTEMPTS) {
      this.#wait(entry);
    } else {
      this.#failed.add(entry);
      entry.request.onFailure?.();
      this.#onFailure(errorOf(entry.request.subject, outcome));
    }
    // A worker should not wait for the next frame to get its next job.
    this.step();
  }

  /** Ends the present one. The jobs that it had wait for the other. */
  replaceExecutor(executor: Executor): void {
    this.executor.dispose();
    this.executor = executor;
    for (const entry of this.#running.values()) this.#wait(Object.assign(entry, { ticket: undefined }));
    this.#running.clear();
  }

  retryFailures(): void {
    for (const entry of this.#failed) this.#wait(Object.assign(entry, { failures: 0 }));
    this.#failed.clear();
  }

  dispose(): void {
    for (const entries of [this.#waiting, this.#running, this.#failed]) entries.clear();
    this.#first = undefined;
  }

  #wait(entry: Entry): void {
    this.#waiting.add(entry);
    this.#first = undefined;
  }

  /** The first job that waits, unless the workers have enough to do that is as urgent. */
  #next(): Entry | undefined {
    let first = this.#first;
    if (!first)
      for (const entry of this.#waiting) if (entry.priority > (first?.priority ?? -1)) first = entry;
    this.#first = first;
    if (!first) return undefined;
    let ahead = 0;
    for (const { priority } of this.#running.values())
      if (Math.floor(priority) >= Math.floor(first.priority)) ahead++;
    return ahead < this.executor.slots ? first : undefined;
  }

  #cancel(entry: Entry): void {
    if (this.#waiting.delete(entry)) this.#first = undefined;
    this.#failed.delete(entry);
    if (entry.ticket === undefined) return;
    this.#running.delete(entry.ticket);
    this.executor.cancel(entry.ticket);
    entry.ticket = undefined;
  }
}
