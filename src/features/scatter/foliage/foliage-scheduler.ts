import { NO_STACK } from "../../../ground/stack.js";
import type { Ground } from "../../../ground/ground.js";
import { distanceToArea, growArea, joinAreas, type Area } from "../../../base/geometry.js";
import { INSTANCE_FLOATS } from "./grow.js";
import { reachOf as reachOfStack } from "../roots.js";
import { Scatter, squareOf, squaresUnder } from "../scatter.js";
import type { Anchor } from "../../surface/demand.js";
import type { FoliageModel, FoliageRanges } from "./foliage-cell.js";
import type { Task } from "../../../streaming/frame-budget.js";
import { PRIORITY, type JobQueue } from "../../../streaming/job-queue.js";
import { Rounds, WAIT, type Round } from "../../../streaming/rounds.js";
import type { SceneSink } from "../../../streaming/scene-sink.js";
import { DrawnGround } from "./drawn-ground.js";
import { gridsOf, reachOf, type FoliageGrid } from "./grids.js";
import { PlantedCell, type Bed } from "./planted-cell.js";

/** Covers a source's drift between two plans. */
const DRIFT = 6;
/** A cell stays until it is this share of its side out of reach. */
const KEEP = 0.3;
/** Impostors are large uploads, so they follow changes of detail only every so many frames. */
const FAR_SEATING_FRAMES = 15;
/** `whenReady` waits for the meshes and the cover within this distance. */
const READY_REACH = 24;
/** A far cell takes its turn as if it were this share of its side further off, so that what stands nearby comes first. */
const FAR_DELAY = 1 / 16;
/** The priority of a cell that is no longer needed. That of the others is their distance. */
const KEPT = 1e9;
/** Edits further apart than this are followed one by one. */
const EDIT_GROUP = 64;
/** Fresh buffers for the small cells of a flight would make the engine collect all its garbage every few seconds. */
const MAX_SPARES = 48;

export interface FoliageSchedulerParts {
  readonly sink: SceneSink;
  readonly jobs: JobQueue;
  readonly models: readonly FoliageModel[];
  /** The ground that the chunks in the scene show. */
  ground(): Ground;
  anchors(): readonly Anchor[];
  ranges(): FoliageRanges;
  density(): number;
  readonly warn: (message: string) => void;
}

function isNeededForReady({ tier }: FoliageGrid, distance: number): boolean {
  return tier !== "far" && distance < READY_REACH;
}

/** Plants at this distance are as urgent as a chunk in view that has just become too coarse. */
const EVEN_DISTANCE = 200;

function jobPriorityOf({ priority: distance, isAwaited }: PlantedCell): number {
  return (isAwaited ? PRIORITY.near : PRIORITY.inView) + EVEN_DISTANCE / (EVEN_DISTANCE + 1 + distance);
}

function mostUrgent(
  cells: Iterable<PlantedCell>,
  counts: (cell: PlantedCell) => boolean,
): PlantedCell | undefined {
  let best: PlantedCell | undefined;
  for (const cell of cells) if (cell.priority < (best?.priority ?? Infinity) && counts(cell)) best = cell;
  return best;
}

/** Keeps foliage cells around the sources: has them grown, seats them on the drawn ground, and seats them again as it changes. */
export class FoliageScheduler implements Task {
  /** Plants in the scene. */
  instances = 0;
  readonly drawn: DrawnGround;
  /** Seats one cell after another. It is a task of its own. */
  readonly seating = new Rounds(
    () => this.#nextToSeat() !== undefined,
    () => this.#seat(),
  );
  readonly #parts: FoliageSchedulerParts;
  #grids: FoliageGrid[] | undefined;
  readonly #cells = new Map<string, PlantedCell>();
  /** Grown, and not shown as they should be. */
  readonly #stale = new Set<PlantedCell>();
  readonly #unwanted = new Set<PlantedCell>();
  readonly #spares: ArrayBuffer[] = [];
  #seatingCell: PlantedCell | undefined;
  #ground: Ground;
  #density: number;
  #scratch = new Float32Array(0);
  #needsPlan = false;
  #frame = 0;
  /** Rises with every change to a cell. */
  #time = 0;

  constructor(parts: FoliageSchedulerParts) {
    this.#parts = parts;
    this.#ground = parts.ground();
    this.#density = parts.density();
    this.drawn = new DrawnGround(this.#ground.cellSize, (area) => this.#touch(area, "redrawn"));
  }

  get pending(): number {
    const cells = this.#stale.size + this.#unwanted.size;
    return cells + Number(this.#isOutdated) + Number(this.seating.isRunning);
  }

  get hasStep(): boolean {
    return this.#isOutdated || this.#unwanted.size > 0;
  }

  step(): void {
    if (this.#ground !== this.#parts.ground()) this.#followEdits();
    else if (this.#needsPlan) this.#plan();
    else this.#removeOne();
  }

  beginFrame(): void {
    this.#frame++;
    this.seating.wake();
  }

  /** Asks for a new plan. */
  invalidate(): void {
    this.#needsPlan = true;
  }

  /** A time for `readinessOf`. */
  get now(): number {
    return this.#isOutdated ? Infinity : this.#time;
  }

  /** Counts the cells around an anchor that show all changes up to a time, and those that do not. */
  readinessOf(anchor: Anchor, time: number): { done: number; missing: number } {
    const readiness = { done: 0, missing: 0 };
    const nearby = { ...anchor, viewRadius: Math.min(anchor.viewRadius, READY_REACH) };
    this.#forEachWanted(nearby, 0, (grid, x, z, distance) => {
      if (!isNeededForReady(grid, distance)) return;
      const cell = this.#cells.get(PlantedCell.keyOf(grid, x, z));
      readiness[cell && cell.staleSince > time ? "done" : "missing"]++;
    });
    return readiness;
  }

  dispose(): void {
    this.seating.abort();
    for (const cells of [this.#cells, this.#stale, this.#unwanted]) cells.clear();
    this.#spares.length = 0;
    this.instances = 0;
  }

  get #isOutdated(): boolean {
    return this.#needsPlan || this.#ground !== this.#parts.ground();
  }

  #forEachWanted(
    anchor: Anchor,
    margin: number,
    visit: (grid: FoliageGrid, x: number, z: number, distance: number) => void,
  ): void {
    const { models, warn } = this.#parts;
    const ranges = this.#parts.ranges();
    for (const grid of (this.#grids ??= gridsOf(Scatter.of(this.#ground.terrain), models, warn))) {
      const needed = Math.min(reachOf(grid, ranges, this.#parts.density()), anchor.viewRadius);
      const reach = needed + margin;
      const around = growArea({ minX: anchor.x, minZ: anchor.z, maxX: anchor.x, maxZ: anchor.z }, reach);
      for (const [x, z] of needed > 0 ? squaresUnder(around, grid.size) : []) {
        const distance = distanceToArea(anchor.x, anchor.z, squareOf(x, z, grid.size));
        if (distance < reach) visit(grid, x, z, distance);
      }
    }
  }

  #plan(): void {
    this.#needsPlan = false;
    const density = this.#parts.density();
    if (density !== this.#density)
      for (const cell of this.#cells.values()) this.#touchCell(cell, cell.area, "redrawn");
    this.#density = density;

    const anchors = this.#parts.anchors();
    for (const cell of this.#cells.values()) {
      cell.priority = Infinity;
      cell.isAwaited = false;
    }
    for (const anchor of anchors) {
      this.#forEachWanted(anchor, DRIFT, (grid, x, z, distance) => {
        const cell = this.#cells.get(PlantedCell.keyOf(grid, x, z)) ?? this.#add(new PlantedCell(grid, x, z));
        cell.priority = Math.min(cell.priority, distance + (grid.tier === "far" ? FAR_DELAY * grid.size : 0));
        cell.isAwaited ||= anchor.isAwaited && isNeededForReady(grid, distance);
      });
    }
    const ranges = this.#parts.ranges();
    for (const cell of this.#cells.values()) {
      const reach = reachOf(cell.grid, ranges, density);
      const keeps = ({ x, z, viewRadius }: Anchor): boolean =>
        distanceToArea(x, z, cell.area) < Math.min(reach, viewRadius) + DRIFT + KEEP * cell.grid.size;
      if (cell.priority === Infinity && reach > 0 && cell.isGrown && anchors.some(keeps))
        cell.priority = KEPT;
      if (cell.priority === Infinity) this.#drop(cell);
      else this.#unwanted.delete(cell);
      if (cell.priority < KEPT && !cell.isGrown) this.#order(cell);
    }
  }

  #add(cell: PlantedCell): PlantedCell {
    this.#cells.set(cell.key, cell);
    return cell;
  }

  #drop(cell: PlantedCell): void {
    if (cell === this.#seatingCell) return void (cell.priority = KEPT);
    if (cell.shown !== undefined) return void this.#unwanted.add(cell);
    cell.job?.cancel();
    this.#forget(cell);
  }

  #forget(cell: PlantedCell): void {
    this.#cells.delete(cell.key);
    for (const cells of [this.#stale, this.#unwanted]) cells.delete(cell);
    const { buffer, grid } = cell;
    if (buffer && grid.tier !== "far" && this.#spares.length < MAX_SPARES) this.#spares.push(buffer);
  }

  #removeOne(): void {
    const [cell] = this.#unwanted;
    this.#forget(cell);
    this.instances -= cell.shown ?? 0;
    const transaction = this.#parts.sink.begin();
    transaction.remove(cell.key);
    transaction.commit();
  }

  #order(cell: PlantedCell): void {
    if (cell.job) return cell.job.prioritize(jobPriorityOf(cell));
    const { area, grid } = cell;
    cell.job = this.#parts.jobs.add({
      kind: "foliage",
      priority: jobPriorityOf(cell),
      subject: `The ${grid.size} m square of plants at x ${area.minX}, z ${area.minZ}`,
      prepare: () => ({ input: { ...grid.order, area } }),
      takeSpare: () => (grid.tier === "far" ? undefined : this.#spares.pop()),
      onDone: (grown) => {
        cell.take(grown);
        this.#stale.add(cell);
      },
    });
  }

  #followEdits(): void {
    const ground = this.#parts.ground();
    const groups = new Map<string, Area>();
    for (const [ours, theirs] of ground.edits.differencesFrom(this.#ground.edits)) {
      const area = reachOfStack(ours === NO_STACK ? theirs : ours, ground);
      const key = `${Math.floor(area.minX / EDIT_GROUP)} ${Math.floor(area.minZ / EDIT_GROUP)}`;
      groups.set(key, joinAreas(area, groups.get(key) ?? area));
    }
    this.#ground = ground;
    for (const area of groups.values()) this.#touch(area, "edited");
  }

  #touch(area: Area, cause: "edited" | "redrawn"): void {
    for (const cell of this.#cells.values()) this.#touchCell(cell, area, cause);
  }

  #touchCell(cell: PlantedCell, area: Area, cause: "edited" | "redrawn"): void {
    if (cell.touch(area, cause, ++this.#time) && cell.isGrown) this.#stale.add(cell);
  }

  #nextToSeat(): PlantedCell | undefined {
    if (this.#stale.size === 0) return undefined;
    // No cell is seated twice in a frame, so that steady digging nearby leaves time for the others.
    return (
      mostUrgent(this.#stale, (cell) => cell.isEdited && cell.seatedIn < this.#frame) ??
      mostUrgent(
        this.#stale,
        (cell) => this.#frame - cell.seatedIn >= (cell.grid.tier === "far" ? FAR_SEATING_FRAMES : 1),
      )
    );
  }

  *#seat(): Round {
    const cell = (this.#seatingCell = this.#nextToSeat() as PlantedCell);
    const bed: Bed = {
      ground: this.#ground,
      drawn: this.drawn,
      models: this.#parts.models,
      density: this.#density,
      scratch: (length) =>
        this.#scratch.length < length ? (this.#scratch = new Float32Array(length)) : this.#scratch,
    };
    const startedAt = this.#time;
    this.#stale.delete(cell);
    const piece = yield* cell.seat(bed);
    let transaction = piece && this.#parts.sink.begin();
    try {
      if (piece && transaction) {
        yield;
        transaction.add(piece);
        for (let state = "working"; state !== "ready"; state = transaction.advance())
          yield state === "waiting" ? WAIT : undefined;
        this.instances += piece.instances.length / INSTANCE_FLOATS - (cell.shown ?? 0);
        cell.shown = piece.instances.length / INSTANCE_FLOATS;
      }
      cell.staleSince = this.#stale.has(cell) ? startedAt + 1 : Infinity;
      cell.seatedIn = this.#frame;
      this.#needsPlan ||= cell.priority === KEPT;
      const prepared = transaction;
      transaction = undefined;
      // Last, because it calls the game's listeners, which may throw or dispose the stream.
      prepared?.commit();
    } finally {
      this.#seatingCell = undefined;
      transaction?.abort();
    }
  }
}
