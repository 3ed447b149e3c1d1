/** The clock of a simulation that changes only in whole steps, each of which may take several slices. */
import { finish } from "../base/steps.js";

/** Seconds that add up to a step do so whatever their rounding. */
const WHOLE_STEP = 1 - 1e-6;
/** A stream owes no more steps than this. What costs more than the budget slows down instead. */
const MAX_DEBT = 4;

export abstract class SteppedSimulation {
  readonly #stepsPerSecond: number;
  /** In steps. */
  #debt = 0;
  #running: Generator<void> | undefined;

  constructor(stepsPerSecond: number) {
    this.#stepsPerSecond = stepsPerSecond;
  }

  /** Whether a step would change nothing. It is asked only between steps. */
  protected abstract get isAtRest(): boolean;

  protected get isRunning(): boolean {
    return this.#running !== undefined;
  }

  get isSettled(): boolean {
    return !this.#running && this.isAtRest;
  }

  get hasStep(): boolean {
    return this.#running !== undefined || (this.#debt >= WHOLE_STEP && !this.isAtRest);
  }

  /** One slice of a step. */
  step(): void {
    if (!this.#running) this.#debt--;
    if ((this.#running ??= this.slices()).next().done) this.#running = undefined;
  }

  allow(seconds: number): void {
    if (this.isSettled) this.#dropWholeSteps();
    this.#debt = Math.min(this.#debt + seconds * this.#stepsPerSecond, MAX_DEBT);
  }

  advance(seconds: number): void {
    this.#debt += seconds * this.#stepsPerSecond;
    while (this.hasStep) this.step();
    this.#dropWholeSteps();
  }

  /** One whole step. */
  protected abstract slices(): Generator<void>;

  /** Ends the step that a stream has begun. */
  protected finishStep(): void {
    if (this.#running) finish(this.#running);
    this.#running = undefined;
  }

  /** For a state that replaces the present one. */
  protected resetClock(): void {
    [this.#running, this.#debt] = [undefined, 0];
  }

  #dropWholeSteps(): void {
    this.#debt -= Math.floor(this.#debt + 1 - WHOLE_STEP);
  }
}
