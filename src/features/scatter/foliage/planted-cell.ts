import type { Ground } from "../../../ground/ground.js";
import { materialInGround } from "../../../ground/materials.js";
import { joinAreas, touches, type Area } from "../../../base/geometry.js";
import { INSTANCE_FLOATS, type GrownFoliage } from "./grow.js";
import { isEditedAt, rootOn, stacksNear } from "../roots.js";
import { Scatter, squareOf } from "../scatter.js";
import type { FoliageCell, FoliageModel } from "./foliage-cell.js";
import type { QueuedJob } from "../../../streaming/job-queue.js";
import type { DrawnGround } from "./drawn-ground.js";
import type { FoliageGrid } from "./grids.js";

/** Counted in plants that are passed over. One on drawn ground counts for 8, and one on edited ground for 1,000. */
const WORK_PER_STEP = 6000;
/** A root may stay this far off a coarse chunk, in sides of the chunk: under a pixel from where such a chunk is seen. */
const SLACK = 1 / 2000;
/** No impostor is seen from nearer than where this is a pixel. */
const FAR_SLACK = 0.05;

/** What a cell's plants are put on. */
export interface Bed {
  readonly ground: Ground;
  readonly drawn: DrawnGround;
  readonly models: readonly FoliageModel[];
  readonly density: number;
  /** Room for that many floats, which lasts until the next call. */
  scratch(length: number): Float32Array;
}

function join(area: Area, other: Area | undefined): Area {
  return other ? joinAreas(area, other) : area;
}

/** A square of foliage: its plants as they were generated, and where edits and the drawn ground have put them. */
export class PlantedCell {
  readonly grid: FoliageGrid;
  readonly key: string;
  readonly area: Area;
  /** Lower is more urgent. */
  priority = Infinity;
  /** `whenReady` waits for it. */
  isAwaited = false;
  /** How many of its plants are in the scene. Undefined while the cell is not. */
  shown: number | undefined;
  /** When the oldest change that it does not show yet happened. */
  staleSince = -Infinity;
  /** The frame in which it was last seated. */
  seatedIn = -Infinity;
  /** The job that grows it. */
  job: QueuedJob | undefined;
  /** The y of `instances` is the root that the scene has, or NaN for a plant that it lacks. */
  #grown: GrownFoliage | undefined;
  /** On the edited ground. */
  #roots: Float32Array = new Float32Array(0);
  #edited: Area | undefined;
  #redrawn: Area | undefined;

  constructor(grid: FoliageGrid, x: number, z: number) {
    this.grid = grid;
    this.key = PlantedCell.keyOf(grid, x, z);
    this.area = this.#edited = this.#redrawn = squareOf(x, z, grid.size);
  }

  static keyOf(grid: FoliageGrid, x: number, z: number): string {
    return `foliage ${grid.name} ${x}/${z}`;
  }

  get isGrown(): boolean {
    return this.#grown !== undefined;
  }

  /** Whether more than the level of detail under it has changed. */
  get isEdited(): boolean {
    return this.#edited !== undefined;
  }

  take(grown: GrownFoliage): void {
    this.#grown = grown;
    this.#roots = grown.roots;
  }

  /** For another cell to be grown in, once this one is done with. */
  get buffer(): ArrayBuffer | undefined {
    return this.#grown?.instances.buffer as ArrayBuffer | undefined;
  }

  /** Returns whether the change is in this cell. */
  touch(area: Area, cause: "edited" | "redrawn", time: number): boolean {
    if (!touches(area, this.area)) return false;
    if (cause === "edited") this.#edited = join(area, this.#edited);
    this.#redrawn = join(area, this.#redrawn);
    this.staleSince = Math.min(this.staleSince, time);
    return true;
  }

  /** Catches up with the changes so far. Returns the piece to put into the scene, unless that has it already. */
  *seat(bed: Bed): Generator<undefined, FoliageCell | undefined> {
    const grown = this.#grown as GrownFoliage;
    const [edited, redrawn] = [this.#edited, this.#redrawn];
    this.#edited = this.#redrawn = undefined;
    if (edited) yield* this.#followEdits(grown, bed, edited);
    const hasMoved = redrawn && (yield* this.#followChunks(grown, bed, redrawn));
    return hasMoved || this.shown === undefined ? yield* this.#pack(grown, bed) : undefined;
  }

  *#followEdits(
    { instances, roots, fingerprints, materials, originY }: GrownFoliage,
    bed: Bed,
    area: Area,
  ): Generator<undefined> {
    const { ground, models } = bed;
    const stacks = stacksNear(this.area, ground);
    if (!ground.edits.summaryIn(stacks)) return void (this.#roots = roots);

    const scatter = Scatter.of(ground.terrain);
    const removed = new Set<number>();
    for (const id of ground.edits
      .stacksIn(stacksNear(area, ground))
      .flatMap((stack) => stack.removed ?? [])) {
      const name = scatter.parseId(id);
      if (name) removed.add(scatter.fingerprintOf(name));
    }
    const soils = this.grid.order.layers.flatMap(({ layer }) => scatter.plan.layers[layer].materials);
    if (this.#roots === roots) this.#roots = roots.slice();
    for (let at = 0, work = 0; at < fingerprints.length; at++) {
      if (++work > WORK_PER_STEP) yield void (work = 0);
      const x = this.area.minX + instances[at * INSTANCE_FLOATS];
      const z = this.area.minZ + instances[at * INSTANCE_FLOATS + 2];
      if (x < area.minX || x > area.maxX || z < area.minZ || z > area.maxZ) continue;
      this.#roots[at] = removed.has(fingerprints[at]) ? NaN : roots[at];
      work += 10;
      if (Number.isNaN(this.#roots[at]) || !isEditedAt(ground, x, z)) continue;

      const { asset } = models[Math.floor(instances[at * INSTANCE_FLOATS + 11])];
      const y = rootOn(ground, x, z, asset);
      // Grass is not drawn on a road that has been painted through it, or on rock that sculpting has laid bare.
      const soil =
        asset.kind === "cover" && !Number.isNaN(y) ? materialInGround(ground, { x, y, z }) : undefined;
      this.#roots[at] =
        soil === undefined || soil === materials[at] || soils.includes(soil) ? y - originY : NaN;
      work += 1000;
    }
  }

  /** Returns whether any plant has moved, come or gone. */
  *#followChunks({ instances, originY }: GrownFoliage, bed: Bed, area: Area): Generator<undefined, boolean> {
    const { drawn, models, density } = bed;
    const { tier } = this.grid;
    const isFirst = this.shown === undefined;
    let hasMoved = false;
    for (let at = 0, work = 0; at < this.#roots.length; at++) {
      if (++work > WORK_PER_STEP) yield void (work = 0);
      const start = at * INSTANCE_FLOATS;
      const x = this.area.minX + instances[start];
      const z = this.area.minZ + instances[start + 2];
      if (x < area.minX || x > area.maxX || z < area.minZ || z > area.maxZ) continue;
      work += 8;

      const model = Math.floor(instances[start + 11]);
      // What can be walked into is drawn nearby at any density.
      const isDrawn =
        instances[start + 11] - model < density || (tier === "near" && models[model].asset.collider);
      const chunk = isDrawn && !Number.isNaN(this.#roots[at]) ? drawn.chunkAt(x, z) : undefined;
      const y = !chunk ? NaN : chunk.level === 0 ? this.#roots[at] : drawn.heightOn(chunk, x, z) - originY;
      const slack = isFirst
        ? 0
        : Math.max(chunk?.level ? chunk.size * SLACK : 0, tier === "far" ? FAR_SLACK : 0);
      if (Math.abs(y - instances[start + 1]) <= slack || (!chunk && Number.isNaN(instances[start + 1])))
        continue;
      instances[start + 1] = y;
      hasMoved = true;
    }
    return hasMoved;
  }

  *#pack({ instances, originY }: GrownFoliage, bed: Bed): Generator<undefined, FoliageCell> {
    const packed = bed.scratch(instances.length);
    let [length, runStart, minY, maxY] = [0, 0, Infinity, -Infinity];
    const endRun = (end: number): void => {
      // A view costs more than copying a few floats.
      if (end - runStart > 8 * INSTANCE_FLOATS) packed.set(instances.subarray(runStart, end), length);
      else for (let at = runStart; at < end; at++) packed[length + at - runStart] = instances[at];
      length += end - runStart;
      runStart = end + INSTANCE_FLOATS;
    };
    for (let start = 0; start < instances.length; start += INSTANCE_FLOATS) {
      if (start % (WORK_PER_STEP * INSTANCE_FLOATS) === 0) yield;
      const y = instances[start + 1];
      if (Number.isNaN(y)) endRun(start);
      if (y < minY) minY = y;
      if (y > maxY) maxY = y;
    }
    const isWhole = runStart === 0;
    if (!isWhole) endRun(instances.length);
    return {
      kind: "foliage",
      key: this.key,
      tier: this.grid.tier,
      origin: { x: this.area.minX, y: originY, z: this.area.minZ },
      size: this.grid.size,
      minY: minY <= maxY ? minY : 0,
      maxY: minY <= maxY ? maxY : 0,
      instances: isWhole ? instances : packed.subarray(0, length),
    };
  }
}
