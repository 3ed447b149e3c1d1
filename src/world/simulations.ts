/** What changes with time rather than by edits, such as water. It lies outside the edit tree, so undo and `checksum()` leave it alone. */
import type { Table } from "../base/table.js";
import type { Feature } from "../features/feature.js";
import type { Ground } from "../ground/ground.js";

/** It changes only in whole steps. A stream runs them in slices. */
export interface Simulation {
  /** Whether a slice is due. */
  readonly hasStep: boolean;
  step(): void;
  readonly isSettled: boolean;
  /** Lets a stream run the steps of that much time. */
  allow(seconds: number): void;
  /** Runs them at once. */
  advance(seconds: number): void;
  /** Its state. While nothing changes, this is the same object. */
  rows(): Table;
  /** Makes a state out of rows, which may be none. The function that it returns switches to that state. */
  read(ground: Ground, rows: Table, isSameGround: boolean): Generator<void, () => void>;
}

/** No simulation takes two steps in this time. */
const TURN_SECONDS = 1 / 32;

export class Simulations {
  /** By the name of their feature, which is also that of their section in a save. */
  readonly all = new Map<string, Simulation>();
  /** The streams that would advance them. The first one does. */
  readonly drivers = new Set<object>();
  features: readonly Feature[] = [];
  readonly #ground: () => Ground;

  constructor(ground: () => Ground) {
    this.#ground = ground;
  }

  /** Those that are already there keep their state. */
  use(features: readonly Feature[]): void {
    const earlier = new Map(this.all);
    this.features = features;
    this.all.clear();
    for (const { name, simulate } of features)
      if (simulate) this.all.set(name, earlier.get(name) ?? simulate(this.#ground, this));
  }

  /** They take turns, so that one which reads another finds the same state however the time is cut. */
  advance(seconds: number): void {
    const all = [...this.all.values()];
    do {
      const part = all.every(({ isSettled }) => isSettled) ? seconds : Math.min(seconds, TURN_SECONDS);
      for (const simulation of all) simulation.advance(part);
      seconds -= part;
    } while (seconds > 0);
  }

  /** The ground as a save holds it: with their rows among its tables. */
  snapshot(): Ground {
    let { edits } = this.#ground();
    for (const [name, simulation] of this.all) edits = edits.withTable(name, simulation.rows());
    return this.#ground().with(edits);
  }

  /** Reads the rows of such a snapshot, for use on `ground`. The function that it returns switches to them. */
  *read(ground: Ground, { edits }: Ground, isSameGround: boolean): Generator<void, () => void> {
    const switches: (() => void)[] = [];
    for (const [name, simulation] of this.all)
      switches.push(yield* simulation.read(ground, edits.table(name), isSameGround));
    return () => switches.forEach((take) => take());
  }

  /** Those that a stream has to advance. */
  drivenBy(driver: object): Simulation[] {
    const [first] = this.drivers;
    return first === driver ? [...this.all.values()] : [];
  }
}
