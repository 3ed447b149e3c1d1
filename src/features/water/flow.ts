/** A world's flowing water, and its clock. It changes only in whole steps, each of which first looks at the ground as it is then. */
import type { Vec3 } from "../../base/geometry.js";
import type { Table } from "../../base/table.js";
import type { Ground } from "../../ground/ground.js";
import type { SampleGrid } from "../../kernels/workspace.js";
import type { Simulation } from "../../world/simulations.js";
import { STEPS_PER_SECOND } from "./kernels.js";
import { SteppedSimulation } from "../stepped-simulation.js";
import { pour } from "./pour.js";
import { depthAt, flowAt, levelAt, sampleLevels } from "./queries.js";
import { stir } from "./reshape.js";
import type { Tile } from "./tile.js";
import { tileOf, type Tiles } from "./tiles.js";
import { Waterworks, type Fill } from "./waterworks.js";

export class WaterFlow extends SteppedSimulation implements Simulation {
  /** Those who draw it. Each is told of a tile that has changed, come or gone. */
  readonly watchers = new Set<(tile: Tile) => void>();
  #works: Waterworks;
  readonly #ground: () => Ground;
  readonly #fill: Fill;

  constructor(ground: () => Ground, fill: Fill) {
    super(STEPS_PER_SECOND);
    this.#ground = ground;
    this.#fill = fill;
    this.#take((this.#works = new Waterworks(ground()).start(ground(), fill)));
  }

  get tiles(): Tiles {
    return this.#works.tiles;
  }

  protected get isAtRest(): boolean {
    const { tiles, unseen } = this.#works;
    return tiles.awake.size + unseen.size === 0 && tiles.ground.edits === this.#ground().edits;
  }

  /** New edits are looked at before the step begins, so that a save need not wait for all of them. */
  override step(): void {
    const works = this.#works;
    if (!this.isRunning) works.look(this.#ground());
    if (works.unseen.size > 0) works.seeOne();
    else super.step();
  }

  protected slices(): Generator<void> {
    return this.#works.flow();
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
    if (!rows.root || !isSameGround) works.start(ground, this.#fill);
    return () => this.#take(works);
  }

  #take(works: Waterworks): void {
    const changed = [this.#works, works].flatMap(({ tiles }) => [...tiles.all.values()]);
    this.#works = works;
    this.resetClock();
    works.onChange = (tile) => this.watchers.forEach((watch) => watch(tile));
    changed.forEach(works.onChange);
  }

  #between(): Waterworks {
    this.finishStep();
    return this.#works;
  }
}
