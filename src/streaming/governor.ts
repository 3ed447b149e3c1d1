/** Holds a frame rate by stepping the quality down and, ever more warily, up again. */

/** From the quality that was chosen down to the least. */
export const GOVERNOR_STEPS = 8;

const WINDOW_MS = 1000;
const MIN_FRAMES = 5;
/** A longer frame was a hidden tab, a loading screen or a breakpoint. */
const PAUSE_MS = 1000;
/** The slowest frames of a window are hitches, which no setting cures. */
const COUNTED_SHARE = 0.9;
const TOO_SLOW = 1.08;
/** Frames this much faster than the target, or than they were at this step, show room for more. */
const ROOM = 0.75;
/** A display that is as fast as the target hides all room, so a step up is tried after this many good windows. */
const FIRST_PATIENCE = 8;
const ROOMY_PATIENCE = 2;
/** Each step up that has to be taken back makes the next wait this many times longer. */
const BACK_OFF = 5;
const PROBATION_WINDOWS = 10;

export class Governor {
  /** How many steps under the chosen quality it is. */
  step = 0;
  readonly #targetMs: number;
  readonly #frames: number[] = [];
  #windowMs = 0;
  /** The first window after a change is spent on streaming it in. */
  #windowsAtStep = 0;
  #goodWindows = 0;
  #isProbing = false;
  /** Steps up that have failed in a row, and the frame time that they were tried from. */
  #failures = 0;
  #probedFromMs = Infinity;

  constructor(framesPerSecond: number) {
    this.#targetMs = 1000 / framesPerSecond;
  }

  /** Returns whether the step has changed. */
  addFrame(frameMs: number): boolean {
    if (frameMs > PAUSE_MS) return false;
    this.#frames.push(frameMs);
    if ((this.#windowMs += frameMs) < WINDOW_MS || this.#frames.length < MIN_FRAMES) return false;
    const counted = this.#frames
      .sort((a, b) => a - b)
      .slice(0, Math.floor(this.#frames.length * COUNTED_SHARE));
    this.#frames.length = this.#windowMs = 0;
    if (this.#windowsAtStep++ === 0) return false;

    const step = this.#decide(counted.reduce((sum, ms) => sum + ms) / counted.length);
    if (step === this.step) return false;
    this.step = step;
    this.#windowsAtStep = this.#goodWindows = 0;
    return true;
  }

  #decide(meanMs: number): number {
    const load = meanMs / this.#targetMs;
    if (load > TOO_SLOW) {
      const wasProbing = this.#isProbing;
      if (wasProbing) this.#failures++;
      this.#isProbing = false;
      this.#goodWindows = 0;
      return Math.min(this.step + (wasProbing || load < 2.2 ? 1 : 2), GOVERNOR_STEPS);
    }

    if (this.#isProbing && this.#windowsAtStep > PROBATION_WINDOWS) this.#isProbing = false;
    if (meanMs < ROOM * this.#probedFromMs) this.#failures = 0;
    const isRoomy = load < ROOM || (this.#isProbing && this.#failures === 0);
    const patience = (isRoomy ? ROOMY_PATIENCE : FIRST_PATIENCE) * BACK_OFF ** this.#failures;
    if (++this.#goodWindows < patience || this.step === 0) return this.step;
    if (this.#isProbing) this.#failures = 0;
    this.#isProbing = true;
    this.#probedFromMs = meanMs;
    return this.step - 1;
  }
}
