/** A world's smoke. It changes only in whole steps, each of which first looks at the ground and the water as they are then. */
import type { Vec3 } from "../../base/geometry.js";
import { finish } from "../../base/steps.js";
import { Table, type Row } from "../../base/table.js";
import type { Ground } from "../../ground/ground.js";
import type { Simulation } from "../../world/simulations.js";
import { SteppedSimulation } from "../stepped-simulation.js";
import type { Tiles } from "../water/tiles.js";
import { STEPS_PER_SECOND, type SmokeBrick } from "./brick.js";
import { densityAt } from "./corners.js";
import { SmokeGrid } from "./grid.js";
import { release } from "./release.js";
import { look, newKindsOf } from "./reshape.js";
import { CLOCK, readRows, rowOf } from "./rows.js";
import { step } from "./step.js";

export class Smoke extends SteppedSimulation implements Simulation {
  /** Those who draw it. Each is told of a brick that may have changed, has come, or has gone. */
  readonly watchers = new Set<(brick: SmokeBrick) => void>();
  readonly #ground: () => Ground;
  readonly #water: () => Tiles | undefined;
  #grid = new SmokeGrid();
  #table = new Table();
  /** The keys of the rows that are out of date. */
  readonly #stale = new Set<string>();

  constructor(ground: () => Ground, water: () => Tiles | undefined) {
    super(STEPS_PER_SECOND);
    this.#ground = ground;
    this.#water = water;
    this.#take(this.#grid, this.#table);
  }

  get grid(): SmokeGrid {
    return this.#grid;
  }

  protected get isAtRest(): boolean {
    const { all, awake, unseen, ground, isByFlow } = this.#grid;
    const isWaterStill = !isByFlow && !this.#water()?.awake.size;
    return (
      all.size === 0 ||
      (isWaterStill && awake.length + unseen.size === 0 && ground?.edits === this.#ground().edits)
    );
  }

  /** Returns the cubic metres that it has added. */
  release(ground: Ground, center: Vec3, volume: number): number {
    this.finishStep();
    const grid = this.#grid;
    finish(look(grid, ground));
    const added = release(grid, ground, center, volume);
    if (grid.all.size === 0) grid.ground = undefined;
    return added;
  }

  densityAt(ground: Ground, point: Vec3): number {
    return densityAt(this.#grid, ground, point);
  }

  rows(): Table {
    this.finishStep();
    const { all, steps } = this.#grid;
    const rows: Row[] = [[CLOCK, steps > 0 ? JSON.stringify({ steps }) : undefined]];
    for (const key of this.#stale) {
      const brick = all.get(key);
      rows.push([key, brick && rowOf(brick)]);
    }
    this.#stale.clear();
    return (this.#table = this.#table.with(rows.filter(([key, text]) => this.#table.get(key) !== text)));
  }

  *read(ground: Ground, rows: Table): Generator<void, () => void> {
    const grid = yield* readRows(ground, rows);
    return () => this.#take(grid, rows);
  }

  protected slices(): Generator<void> {
    return step(this.#grid, this.#ground());
  }

  #take(grid: SmokeGrid, table: Table): void {
    const changed = [...this.#grid.all.values(), ...grid.all.values()];
    const tell = (brick: SmokeBrick): void => this.watchers.forEach((watch) => watch(brick));
    [this.#grid, this.#table] = [grid, table];
    this.resetClock();
    this.#stale.clear();
    grid.water = this.#water;
    // The water has switched by now. Where it or the ground is not as a row has it, the next step treats that as an edit.
    for (const brick of grid.all.values()) if (newKindsOf(grid, brick)) grid.unseen.add(brick);
    grid.onChange = (brick) => {
      const { key } = brick;
      // Smoke that drifts on for hours without a save must not leave a key for each brick that it has passed.
      if (grid.all.has(key) || this.#table.get(key) !== undefined) this.#stale.add(key);
      else this.#stale.delete(key);
      tell(brick);
    };
    changed.forEach(tell);
  }
}
