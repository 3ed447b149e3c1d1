import type { Task } from "./frame-budget.js";

/** A round yields this to go on in a later frame, or when it is woken. */
export const WAIT = "wait";

export type Round = Generator<typeof WAIT | undefined, void>;

/**
 * Catches up with the world's edits in rounds. Each takes the ground as it is when it starts and shows all of that at once,
 * so neighbours change together, and edits that keep coming cannot keep anything from being shown.
 */
export class Rounds implements Task {
  /** Frames in a row that began with a round pending. */
  busyFrames = 0;
  readonly #isDue: () => boolean;
  readonly #begin: () => Round;
  #round: Round | undefined;
  #isWaiting = false;
  #isStepping = false;
  #ended = 0;

  constructor(isDue: () => boolean, begin: () => Round) {
    this.#isDue = isDue;
    this.#begin = begin;
  }

  get isRunning(): boolean {
    return this.#round !== undefined;
  }

  get isPending(): boolean {
    return this.isRunning || this.#isDue();
  }

  get hasStep(): boolean {
    return this.#round ? !this.#isWaiting : this.#isDue();
  }

  step(): void {
    const round = (this.#round ??= this.#begin());
    this.#isStepping = true;
    let progress: ReturnType<Round["next"]> | undefined;
    try {
      progress = round.next();
    } finally {
      this.#isStepping = false;
      this.#isWaiting = progress?.value === WAIT;
      if (progress?.done !== false) {
        this.#round = undefined;
        this.#ended++;
      }
    }
  }

  beginFrame(): void {
    this.busyFrames = this.isPending ? this.busyFrames + 1 : 0;
    this.wake();
  }

  wake(): void {
    this.#isWaiting = false;
  }

  /** Returns a test of whether the ground as it is now has been shown. */
  mark(): () => boolean {
    const needed = this.#ended + Number(this.isRunning) + Number(this.#isDue());
    return () => this.#ended >= needed || !this.isPending;
  }

  /** A listener may call this from inside a round's last step, which then ends by itself. */
  abort(): void {
    if (this.#isStepping) return;
    const round = this.#round;
    this.#round = undefined;
    round?.return();
  }
}
