import type { WorldError } from "../base/errors.js";
import { isOperatorFailure } from "../terrain/custom/registry.js";

/** Beyond this many, more would tell the game nothing new. */
const MAX_REPORTS = 16;

/**
 * Colliders and announced items run the game's operators on the main thread, and are tried again in every frame. This keeps a
 * failure there from ending the game's render loop, and from being reported each time.
 */
export class OperatorGuard {
  readonly #report: (error: WorldError) => void;
  readonly #reported = new Set<string>();

  constructor(report: (error: WorldError) => void) {
    this.#report = report;
  }

  run(work: () => void): void {
    try {
      work();
    } catch (error) {
      if (!isOperatorFailure(error)) throw error;
      if (this.#reported.has(error.message) || this.#reported.size === MAX_REPORTS) return;
      this.#reported.add(error.message);
      this.#report(error);
    }
  }

  /** A new wait must hear of a failure that lasts. */
  forget(): void {
    this.#reported.clear();
  }
}
