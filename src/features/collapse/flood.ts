import { SIDES_X, SIDES_Z, type Columns, type Run } from "./runs.js";

/** Finds the pieces that hang in the air, by flood fills over runs. Most floods end at once, at a run that goes all the way down. */
export class Flood {
  readonly pieces: Run[][] = [];
  /** For each run that a flood has reached, the run that it started from. */
  readonly reached = new Map<Run, Run>();
  readonly #columns: Columns;
  readonly #maxSamples: number;
  readonly #skin: number;

  /** Each run counts as `skin` samples longer than it is. */
  constructor(columns: Columns, maxSamples: number, skin = 0) {
    this.#skin = skin;
    this.#columns = columns;
    this.#maxSamples = maxSamples;
  }

  /** Floods from each run that has a sample in this part of a column. */
  from(x: number, z: number, foot: number, end: number): void {
    const runs = this.#columns.runsAt(x, z);
    for (let index = 1; index < runs.length; index++) {
      const run = runs[index];
      if (run.foot >= end || run.end <= foot || this.reached.has(run)) continue;
      const piece = this.#fill(run);
      if (piece) this.pieces.push(piece);
    }
  }

  /** All that is joined to a run, unless that is too much. An earlier flood that it meets must have stopped for being too much. */
  #fill(first: Run): Run[] | undefined {
    const piece = [first];
    let samples = 0;
    this.reached.set(first, first);
    for (const { x, z, foot, end } of piece) {
      if ((samples += end - foot + this.#skin) > this.#maxSamples) return undefined;
      for (let side = 0; side < 4; side++) {
        for (const next of this.#columns.runsAt(x + SIDES_X[side], z + SIDES_Z[side])) {
          if (next.foot >= end || next.end <= foot) continue;
          if (next.foot === -Infinity) return undefined;
          const reachedFrom = this.reached.get(next);
          if (reachedFrom === first) continue;
          if (reachedFrom) return undefined;
          this.reached.set(next, first);
          piece.push(next);
        }
      }
    }
    return piece;
  }
}
