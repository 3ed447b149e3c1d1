/** The trees and props that are drawn as meshes: one mesh for each model, level of detail and material. */
import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { distanceToArea, lengthOf, type Vec3 } from "../../src/base/geometry.js";
import {
  INSTANCE_FLOATS,
  NEAR_CELL_SIZE,
  type FoliageCell,
} from "../../src/features/scatter/foliage/foliage-cell.js";
import type { ChunkTree } from "./chunk-tree.js";
import { bandsOf, END_BLEND, LOD_BLEND, MAX_EYES, PROP_FADE, rangeShare, SLACK } from "./fades.js";
import { FoliageMesh, type MeshTemplate } from "./foliage-mesh.js";
import { interleave, MATRIX_LAYOUT } from "./geometry.js";
import type { Model } from "./model.js";
import { NearLevel } from "./near-level.js";
import type { Centre, FoliageView } from "./foliage-view.js";
import { takesPlugin } from "./plant-plugin.js";
import { runsOf, type Run } from "./runs.js";

/** Plants are gathered again when an eye has moved this far, which leaves time before it runs out of `SLACK`. */
const DRIFT = 4;
const INSTANCES_PER_STEP = 1500;
/** The meshes move with the first eye in steps of this many metres, which keeps their instances exact far out. */
const ORIGIN_STEP = 256;
/** A range is divided by. */
const LEAST_RANGE = 1e-3;

interface Species {
  readonly model: Model;
  readonly levels: readonly NearLevel[];
  /** Whether all its materials can fade. */
  readonly fades: boolean;
}

function gridKey(x: number, z: number): number {
  return Math.round(x / NEAR_CELL_SIZE) * 2 ** 24 + Math.round(z / NEAR_CELL_SIZE);
}

function distanceToCell({ x, z }: Vec3, minX: number, minZ: number): number {
  return distanceToArea(x, z, { minX, minZ, maxX: minX + NEAR_CELL_SIZE, maxZ: minZ + NEAR_CELL_SIZE });
}

export class NearField {
  readonly meshes: FoliageMesh[] = [];
  readonly #view: FoliageView;
  readonly #ground: ChunkTree;
  readonly #pick: MeshTemplate["pick"];
  readonly #plots = new Map<number, { cell: FoliageCell; runs: Run[] }>();
  readonly #species: (Species | undefined)[] = [];
  readonly #levels: NearLevel[] = [];
  readonly #origin = new Vector3();
  readonly #shift = new Vector3();
  #gathering: Generator<void> | undefined;
  #gatheredRange = NaN;
  #haveCellsChanged = true;

  constructor(view: FoliageView, ground: ChunkTree, pick: MeshTemplate["pick"]) {
    this.#pick = pick;
    this.#ground = ground;
    this.#view = view;
  }

  get hasStep(): boolean {
    return this.#gathering !== undefined || this.#isOutdated(DRIFT);
  }

  /** Whether the meshes show the cells as they are. The eyes may have moved since. */
  get isCurrent(): boolean {
    return !this.#gathering && !this.#isOutdated(Infinity);
  }

  /** Makes the meshes of one model, and yields each. */
  *addModel(index: number, model: Model): Generator<FoliageMesh> {
    // The game's own model stands for every variant of its asset.
    if ((this.#species[index] = this.#species.find((species) => species?.model === model))) return;
    const levels: NearLevel[] = [];
    const share = rangeShare(model, 1);
    for (const [level, band] of bandsOf(model).entries()) {
      const meshes: FoliageMesh[] = [];
      for (const part of model.lods[level]) {
        const mesh = new FoliageMesh({
          name: `${model.asset.name} level ${level}`,
          tier: "near",
          vertices: interleave(part, model, band),
          instances: MATRIX_LAYOUT,
          surface: part,
          middle: ((Math.max(band.inner, 0) + Math.min(band.outer, 1)) / 2) * share,
          pick: this.#pick,
          fades: takesPlugin(part.material),
          view: this.#view,
          ground: this.#ground,
        });
        meshes.push(mesh);
        this.meshes.push(mesh);
        yield mesh;
      }
      levels.push(new NearLevel(model, band, meshes));
    }
    this.#species[index] = {
      model,
      levels,
      fades: model.lods.flat().every(({ material }) => takesPlugin(material)),
    };
    this.#levels.push(...levels);
  }

  /** The cell is this field's from now on. */
  add(cell: FoliageCell): void {
    this.#plots.set(gridKey(cell.origin.x, cell.origin.z), {
      cell,
      runs: runsOf(cell.instances, INSTANCES_PER_STEP),
    });
    this.#noteChange(cell);
  }

  remove(cell: FoliageCell): void {
    const key = gridKey(cell.origin.x, cell.origin.z);
    if (this.#plots.get(key)?.cell === cell) this.#plots.delete(key);
    this.#noteChange(cell);
  }

  /** Says whether it has finished a gathering. */
  step(): boolean {
    const { done = false } = (this.#gathering ??= this.#gather()).next();
    if (done) this.#gathering = undefined;
    return done;
  }

  dispose(): void {
    for (const mesh of this.meshes.splice(0)) mesh.dispose();
    this.#plots.clear();
    this.#gathering = undefined;
    this.#species.length = this.#levels.length = 0;
  }

  #noteChange({ origin }: FoliageCell): void {
    const { centres, ranges } = this.#view;
    const isInReach = (centre: Vec3): boolean =>
      distanceToCell(centre, origin.x, origin.z) <= ranges.near + SLACK;
    this.#haveCellsChanged ||= this.#gathering !== undefined || centres.some(isInReach);
  }

  #isOutdated(drift: number): boolean {
    const { eyes, centres, ranges } = this.#view;
    if (this.#haveCellsChanged || ranges.near !== this.#gatheredRange) return true;
    if (centres.length !== Math.min(eyes.length, MAX_EYES)) return true;
    for (let index = 0; index < centres.length; index++) {
      const { x, y, z } = eyes[index];
      if (lengthOf(x - centres[index].x, y - centres[index].y, z - centres[index].z) > drift) return true;
    }
    return false;
  }

  /** Meshes end before the nearest cell that is missing, and impostors take over there. */
  #centreAt({ x, y, z }: Vec3, range: number): Centre {
    const reach = range + SLACK;
    const first = (value: number): number => Math.floor((value - reach) / NEAR_CELL_SIZE) * NEAR_CELL_SIZE;
    const centre = { x, y, z, range };
    for (let minX = first(x); minX < x + reach; minX += NEAR_CELL_SIZE) {
      for (let minZ = first(z); minZ < z + reach; minZ += NEAR_CELL_SIZE) {
        if (this.#plots.has(gridKey(minX, minZ))) continue;
        centre.range = Math.min(centre.range, distanceToCell(centre, minX, minZ) - SLACK);
      }
    }
    centre.range = Math.max(centre.range, LEAST_RANGE);
    return centre;
  }

  *#gather(): Generator<void> {
    const { eyes, ranges } = this.#view;
    const centres = eyes.slice(0, MAX_EYES).map((eye) => this.#centreAt(eye, ranges.near));
    // Plants that cross each other are drawn in the same order however their cells came.
    const plots = [...this.#plots].sort(([a], [b]) => a - b);
    this.#haveCellsChanged = false;
    this.#gatheredRange = ranges.near;
    if (eyes.length > 0)
      eyes[0]
        .scaleToRef(1 / ORIGIN_STEP, this.#origin)
        .floorToRef(this.#origin)
        .scaleInPlace(ORIGIN_STEP);
    for (const level of this.#levels) level.clear();

    let sorted = 0;
    for (const [, { cell, runs }] of plots) {
      const { x, y, z } = cell.origin;
      this.#shift.set(x, y, z).subtractInPlace(this.#origin);
      let nearest = Infinity;
      for (const centre of centres)
        nearest = Math.min(nearest, (distanceToCell(centre, x, z) - SLACK) / centre.range);
      for (const run of runs) {
        const species = this.#species[run.model];
        if (!species || nearest >= rangeShare(species.model, run.largest)) continue;
        this.#sort(cell, run, species, centres);
        sorted += (run.end - run.start) / INSTANCE_FLOATS;
        if (sorted < INSTANCES_PER_STEP) continue;
        sorted = 0;
        yield;
      }
    }
    yield;
    // The meshes and the centres that they fade round change in the same frame.
    for (const level of this.#levels) level.show(this.#origin, centres);
    this.#view.centres = centres;
  }

  /** Hands each plant to every level that may draw it while the eyes stay within `SLACK` of the centres. */
  #sort(
    { origin, instances }: FoliageCell,
    run: Run,
    { model, levels, fades }: Species,
    centres: readonly Centre[],
  ): void {
    const isTree = model.asset.kind === "tree";
    for (let at = run.start; at < run.end; at += INSTANCE_FLOATS) {
      const share = rangeShare(model, instances[at + 3]);
      // These are in ranges.
      let least = Infinity;
      let most = Infinity;
      let leastAlongGround = Infinity;
      for (let index = 0; index < centres.length; index++) {
        const centre = centres[index];
        const x = origin.x + instances[at] - centre.x;
        const y = origin.y + instances[at + 1] - centre.y;
        const z = origin.z + instances[at + 2] - centre.z;
        const range = centre.range * share;
        const distance = Math.sqrt(x * x + y * y + z * z);
        least = Math.min(least, (distance - SLACK) / range);
        most = Math.min(most, (distance + SLACK) / range);
        if (isTree) leastAlongGround = Math.min(leastAlongGround, (Math.sqrt(x * x + z * z) - SLACK) / range);
      }
      if ((isTree ? leastAlongGround : least) >= 1) continue;
      const middle = (least + most) / 2;
      // A mesh's shadow cannot fade. It goes when the impostor's has come, or when the prop is half gone.
      const casts = !fades || (isTree ? leastAlongGround < 1 - END_BLEND : middle < 1 - PROP_FADE / 2);
      for (let index = 0; index < levels.length; index++) {
        const { inner, outer } = levels[index].band;
        if (least >= outer * (1 + LOD_BLEND) || most <= inner * (1 - LOD_BLEND)) continue;
        levels[index].add(instances, at, this.#shift, casts && middle >= inner && middle < outer);
      }
    }
  }
}
