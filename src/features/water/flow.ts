/** A world's flowing water, and its clock. It changes only in whole steps, each of which first looks at the ground as it is then. */
import type { Vec3 } from "../../base/geometry.js";
import { finish } from "../../base/steps.js";
import type { Table } from "../../base/table.js";
import type { Ground } from "../../ground/ground.js";
import type { SampleGrid } from "../../kernels/workspace.js";
import type { Simulation } from "../../world/simulations.js";
import { STEPS_PER_SECOND } from "./kernels.js";
import { pour } from "./pour.js";
import { depthAt, flowAt, levelAt, sampleLevels } from "./queries.js";
import { stir } from "./reshape.js";
import type { Tile } from "./tile.js";
import { tileOf, type Tiles } from "./tiles.js";
import { Waterworks } from "./waterworks.js";

/** Seconds that add up to a step do so whatever their rounding. */
const WHOLE_STEP = 1 - 1e-6;
/** A stream owes no more steps than this. Water that costs more than the budget slows down instead. */
const MAX_DEBT = 4;

export class WaterFlow implements Simulation {
  /** Those who draw it. Each is told of a tile that has changed, come or gone. */
  readonly watchers = new Set<(tile: Tile) => void>();
  #works: Waterworks;
  readonly #ground: () => Ground;
  /** In steps. */
  #debt = 0;
  #running: Generator<void> | undefined;

  constructor(ground: () => Ground) {
    this.#ground = ground;
    this.#take((this.#works = new Waterworks(ground())));
  }

  get tiles(): Tiles {
    return this.#works.tiles;
  }

  get isSettled(): boolean {
    const { tiles, unseen } = this.#works;
    return (
      !this.#running && tiles.awake.size + unseen.size === 0 && tiles.ground.edits === this.#ground().edits
    );
  }

  get hasStep(): boolean {
    return this.#running !== undefined || (this.#debt >= WHOLE_STEP && !this.isSettled);
  }

  /** One slice of a step. */
  step(): void {
    const works = this.#works;
    if (!this.#running) {
      works.look(this.#ground());
      if (works.unseen.size > 0) return works.seeOne();
      this.#debt--;
    }
    if ((this.#running ??= works.flow()).next().done) this.#running = undefined;
  }

  /** Lets a stream run the steps of that much time. */
  allow(seconds: number): void {
    if (this.isSettled) this.#debt -= Math.floor(this.#debt + 1 - WHOLE_STEP);
    this.#debt = Math.min(this.#debt + seconds * STEPS_PER_SECOND, MAX_DEBT);
  }

  advance(seconds: number): void {
    this.#debt += seconds * STEPS_PER_SECOND;
    while (this.hasStep) this.step();
    this.#debt -= Math.floor(this.#debt + 1 - WHOLE_STEP);
  }

  pour(ground: Ground, center: Vec3, volume: number): number {
    const works = this.#between();
    works.look(ground);
    while (works.unseen.size > 0) works.seeOne();
    const [x, z] = [center.x, center.z].map((along) => tileOf(Math.round(along / ground.cellSize)));
    works.keepAwake(stir(works.tiles, x, z));
    return pour(works.tiles, center, volume);
  }

  levelAt(ground: Ground, x: number, z: number, belowY?: number): number | null {
    return levelAt(this.tiles, ground, x, z, belowY);
  }

  sampleLevels(ground: Ground, grid: SampleGrid): Float32Array {
    return sampleLevels(this.tiles, ground, grid);
  }

  depthAt(ground: Ground, point: Vec3): number {
    return depthAt(this.tiles, ground, point);
  }

  flowAt(ground: Ground, point: Vec3): Vec3 | undefined {
    return this.depthAt(ground, point) > 0 ? flowAt(this.tiles, ground, point) : undefined;
  }

  rows(): Table {
    return this.#between().rows(this.#ground());
  }

  *read(ground: Ground, rows: Table, isSameGround: boolean): Generator<void, () => void> {
    const works = yield* Waterworks.read(ground, rows, isSameGround);
    return () => this.#take(works);
  }

  #take(works: Waterworks): void {
    const changed = [this.#works, works].flatMap(({ tiles }) => [...tiles.all.values()]);
    [this.#works, this.#running, this.#debt] = [works, undefined, 0];
    works.onChange = (tile) => this.watchers.forEach((watch) => watch(tile));
    changed.forEach(works.onChange);
  }

  /** Ends the step that a stream has begun. */
  #between(): Waterworks {
    if (this.#running) finish(this.#running);
    this.#running = undefined;
    return this.#works;
  }
}
