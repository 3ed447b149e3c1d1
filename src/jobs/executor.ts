/** What the streamer needs from whatever runs its jobs. */
import { messageOf } from "../base/errors.js";
import { isOperatorFailure } from "../terrain/custom/registry.js";
import type { Work } from "./work.js";

export interface Job extends Work {
  /** Never reused, so a result that nobody waits for any more is recognised and dropped. */
  readonly ticket: number;
  /** The buffer of an earlier result that is done with, for the job to build in. It now belongs to the executor. */
  readonly spare?: ArrayBuffer;
  /** Higher goes first, even ahead of a job that has begun. */
  readonly priority: number;
  /** Jobs with the same affinity go to the same worker where they can, which may have cached their work. */
  readonly affinity?: string;
}

export interface JobFailure {
  readonly status: "failed";
  readonly ticket: number;
  readonly reason: string;
  /** One of the game's operators has failed: the thread is sound, and another try would end the same way. */
  readonly isFinal?: boolean;
}

export function failureOf(ticket: number, error: unknown): JobFailure {
  return { status: "failed", ticket, reason: messageOf(error), isFinal: isOperatorFailure(error) };
}

export type JobOutcome =
  { readonly status: "done"; readonly ticket: number; readonly result: unknown } | JobFailure;

/** How an executor reaches the streamer. */
export interface ExecutorHost {
  settle(outcome: JobOutcome): void;
  warn(message: string): void;
  /** Milliseconds. */
  clock(): number;
  /** Runs work that arrives between frames, so that its time is charged to the next one. */
  receive(work: () => void): void;
}

export interface Executor {
  /** How many jobs it needs to be kept busy. It gets no more of one tier, so that the queue can still reorder the rest. */
  readonly slots: number;
  /** Workers that are running. */
  readonly workers: number;
  /** Whether `step` has main-thread work to do. */
  readonly hasStep: boolean;
  step(): void;
  submit(job: Job): void;
  /** A job that has already started may still be settled. */
  cancel(ticket: number): void;
  dispose(): void;
}

/** Keeps a list in the order of priority, and equals in the order in which they came. */
export function enqueue<Entry extends Pick<Job, "priority">>(queue: Entry[], entry: Entry): void {
  const place = queue.findIndex(({ priority }) => priority < entry.priority);
  queue.splice(place < 0 ? queue.length : place, 0, entry);
}
