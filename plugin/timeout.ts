/** A longer gap between two looks was a hidden or frozen tab, in which nothing could get ready. */
const LONGEST_GAP_MS = 1000;

/** A time limit that runs only while somebody keeps looking at it. */
export class Timeout {
  #leftMs: number;
  #lookedAt = performance.now();

  constructor(limitMs: number) {
    this.#leftMs = limitMs;
  }

  hasExpired(): boolean {
    const now = performance.now();
    this.#leftMs -= Math.min(now - this.#lookedAt, LONGEST_GAP_MS);
    this.#lookedAt = now;
    return this.#leftMs <= 0;
  }
}
