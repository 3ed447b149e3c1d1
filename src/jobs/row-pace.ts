/** A step should take about this long, which leaves room in a budget of 2 ms for one that takes thrice as much. */
const TARGET_MS = 0.3;

/** Finds how many rows of a chunk fit into a step, where the game's operators make the cost of a row unknown. */
export class RowPace {
  /** For the next chunk. */
  #rows = 1;
  readonly #most: number;

  constructor(most: number) {
    this.#most = most;
  }

  /** Starts a chunk when its first step is taken, and learns from the times of its steps. */
  *run<Result>(
    start: (rows: number) => Generator<void, Result>,
    clock: () => number,
  ): Generator<void, Result> {
    const rows = this.#rows;
    const steps = start(rows);
    let [sum, sumOfSquares] = [0, 0];
    for (;;) {
      const before = clock();
      const progress = steps.next();
      const stepMs = clock() - before;
      sum += stepMs;
      sumOfSquares += stepMs * stepMs;
      if (!progress.done) {
        yield;
        continue;
      }
      // Each step counts by its time, so that many cheap ones do not hide the dear ones.
      const growth = sum > 0 ? Math.min((TARGET_MS * sum) / sumOfSquares, 2) : 2;
      this.#rows = Math.max(1, Math.min(Math.floor(rows * growth), this.#most));
      return progress.value;
    }
  }
}
