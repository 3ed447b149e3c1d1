/** The trees and props that are drawn as meshes: one mesh for each model, level of detail and material. */
import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { distanceToArea, lengthOf, type Vec3 } from "../../src/math/geometry.js";
import { INSTANCE_FLOATS, NEAR_CELL_SIZE, type FoliageCell } from "../../src/streaming/foliage-cell.js";
import { bandsOf, LOD_BLEND, MAX_EYES, PROP_FADE, propShare, SLACK } from "./fades.js";
import { FoliageMesh } from "./foliage-mesh.js";
import { interleave, MATRIX_LAYOUT } from "./geometry.js";
import type { Model } from "./model.js";
import { NearLevel } from "./near-level.js";
import type { Centre, Outlook } from "./outlook.js";
import { takesPlugin } from "./plant-plugin.js";

/** Plants are gathered again when an eye has moved this far, which leaves time before it runs out of `SLACK`. */
const DRIFT = 4;
const INSTANCES_PER_STEP = 1500;
/** A range is divided by. */
const LEAST_RANGE = 1e-3;

interface Species {
  readonly model: Model;
  readonly levels: readonly NearLevel[];
}

function gridKey(x: number, z: number): number {
  return Math.round(x / NEAR_CELL_SIZE) * 2 ** 24 + Math.round(z / NEAR_CELL_SIZE);
}

function distanceToCell({ x, z }: Vec3, minX: number, minZ: number): number {
  return distanceToArea(x, z, { minX, minZ, maxX: minX + NEAR_CELL_SIZE, maxZ: minZ + NEAR_CELL_SIZE });
}

export class NearField {
  readonly meshes: FoliageMesh[] = [];
  readonly #outlook: Outlook;
  readonly #cells = new Map<number, FoliageCell>();
  readonly #species: (Species | undefined)[] = [];
  readonly #levels: NearLevel[] = [];
  readonly #origin = new Vector3();
  #gathering: Generator<void> | undefined;
  #gatheredRange = NaN;
  #haveCellsChanged = true;

  constructor(outlook: Outlook) {
    this.#outlook = outlook;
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
    const levels: NearLevel[] = [];
    const share = model.asset.kind === "tree" ? 1 : propShare(model.height);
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
          fades: takesPlugin(part.material),
          outlook: this.#outlook,
        });
        meshes.push(mesh);
        this.meshes.push(mesh);
        yield mesh;
      }
      levels.push(new NearLevel(model, band, meshes));
    }
    this.#species[index] = { model, levels };
    this.#levels.push(...levels);
  }

  /** The cell is this field's from now on. */
  add(cell: FoliageCell): void {
    this.#cells.set(gridKey(cell.origin.x, cell.origin.z), cell);
    this.#noteChange(cell);
  }

  remove(cell: FoliageCell): void {
    const key = gridKey(cell.origin.x, cell.origin.z);
    if (this.#cells.get(key) === cell) this.#cells.delete(key);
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
    this.#cells.clear();
    this.#gathering = undefined;
    this.#species.length = this.#levels.length = 0;
  }

  #noteChange({ origin }: FoliageCell): void {
    const { centres, ranges } = this.#outlook;
    const isInReach = (centre: Vec3): boolean =>
      distanceToCell(centre, origin.x, origin.z) <= ranges.near + SLACK;
    this.#haveCellsChanged ||= this.#gathering !== undefined || centres.some(isInReach);
  }

  #isOutdated(drift: number): boolean {
    const { eyes, centres, ranges } = this.#outlook;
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
        if (this.#cells.has(gridKey(minX, minZ))) continue;
        centre.range = Math.min(centre.range, distanceToCell(centre, minX, minZ) - SLACK);
      }
    }
    centre.range = Math.max(centre.range, LEAST_RANGE);
    return centre;
  }

  *#gather(): Generator<void> {
    const { eyes, ranges } = this.#outlook;
    const centres = eyes.slice(0, MAX_EYES).map((eye) => this.#centreAt(eye, ranges.near));
    const cells = [...this.#cells.values()].filter(({ origin }) =>
      centres.some((centre) => distanceToCell(centre, origin.x, origin.z) < centre.range + SLACK),
    );
    // Plants that cross each other are drawn in the same order however their cells came.
    cells.sort((a, b) => a.origin.x - b.origin.x || a.origin.z - b.origin.z);
    this.#haveCellsChanged = false;
    this.#gatheredRange = ranges.near;
    if (eyes.length > 0) this.#origin.copyFrom(eyes[0]).floorToRef(this.#origin);
    for (const level of this.#levels) level.clear();

    let sorted = 0;
    for (const cell of cells) {
      for (let start = 0; start < cell.instances.length;) {
        const end = Math.min(start + (INSTANCES_PER_STEP - sorted) * INSTANCE_FLOATS, cell.instances.length);
        this.#sort(cell, start, end, centres);
        sorted = (sorted + (end - start) / INSTANCE_FLOATS) % INSTANCES_PER_STEP;
        start = end;
        if (sorted === 0) yield;
      }
    }
    yield;
    // The meshes and the centres that they fade round change in the same frame.
    for (const level of this.#levels) level.show(this.#origin, centres);
    this.#outlook.centres = centres;
  }

  /** Hands each plant to every level that may draw it while the eyes stay within `SLACK` of the centres. */
  #sort({ origin, instances }: FoliageCell, start: number, end: number, centres: readonly Centre[]): void {
    const shift = new Vector3(origin.x, origin.y, origin.z).subtractInPlace(this.#origin);
    for (let at = start; at < end; at += INSTANCE_FLOATS) {
      const species = this.#species[Math.floor(instances[at + 11])];
      if (!species) continue;
      const { model, levels } = species;
      const isTree = model.asset.kind === "tree";
      const share = isTree ? 1 : propShare(model.height * instances[at + 3]);
      let least = Infinity;
      let most = Infinity;
      let isInRange = false;
      for (let index = 0; index < centres.length; index++) {
        const centre = centres[index];
        const x = origin.x + instances[at] - centre.x;
        const y = origin.y + instances[at + 1] - centre.y;
        const z = origin.z + instances[at + 2] - centre.z;
        const range = centre.range * share;
        const distance = Math.sqrt(x * x + y * y + z * z);
        isInRange ||= (isTree ? Math.sqrt(x * x + z * z) : distance) - SLACK < range;
        least = Math.min(least, (distance - SLACK) / range);
        most = Math.min(most, (distance + SLACK) / range);
      }
      if (!isInRange) continue;
      const middle = (least + most) / 2;
      // A shadow does not shrink with its prop, so it goes when the prop is half gone.
      const casts = isTree || middle < 1 - PROP_FADE / 2;
      for (let index = 0; index < levels.length; index++) {
        const { inner, outer } = levels[index].band;
        if (least >= outer * (1 + LOD_BLEND) || most <= inner * (1 - LOD_BLEND)) continue;
        levels[index].add(instances, at, shift, casts && middle >= inner && middle < outer);
      }
    }
  }
}
