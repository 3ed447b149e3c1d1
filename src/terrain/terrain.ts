import type { Plane } from "../kernels/types.js";
import type { Workspace } from "../kernels/workspace.js";
import { MAX_HEIGHT, type Area } from "../math/geometry.js";
import type { SurveyedMap } from "../raster/survey.js";
import { Geology, type ResolvedRule } from "./geology.js";
import type { Layer } from "./layer.js";
import { MaterialRules, type ResolvedMaterial } from "./materials.js";
import { compileLayer, type ResolvedLayer } from "./operators/index.js";
import { Volumes, type ResolvedVolume } from "./volumes.js";
import type { Zones } from "./zones.js";

/** Slope rules measure over this many cells of the lattice, at every level of detail. */
export const SLOPE_STENCIL_CELLS = 2;
/** Curvature is measured this far to each side, rounded up to whole cells. */
const CURVATURE_REACH = 4;

/** All that decides the generated ground. Plain data: each worker is sent it once. */
export interface TerrainRecipe extends Zones {
  readonly seed: number;
  readonly cellSize: number;
  readonly terrain: readonly ResolvedLayer[];
  readonly materials: readonly ResolvedMaterial[];
  readonly underground: readonly ResolvedRule[];
  readonly volumes: readonly ResolvedVolume[];
  readonly maps: ReadonlyMap<string, SurveyedMap>;
}

/** Generated heights and material weights, for whichever grid the workspace is set to. */
export class Terrain {
  readonly recipe: TerrainRecipe;
  readonly workspace: Workspace;
  readonly cellSize: number;
  readonly geology: Geology;
  readonly volumes: Volumes;
  /** No generated height is higher. */
  readonly ceiling: number;
  readonly #layers: readonly Layer[];
  readonly #rules: MaterialRules;
  readonly #needsCurvature: boolean;

  constructor(recipe: TerrainRecipe, workspace: Workspace) {
    const { seed, cellSize, maps } = recipe;
    this.recipe = recipe;
    this.workspace = workspace;
    this.cellSize = cellSize;
    this.#layers = recipe.terrain.map((layer, index) =>
      compileLayer(layer, { seed, maps, path: `terrain[${index}]` }),
    );
    this.#rules = new MaterialRules(recipe.materials, seed);
    this.#needsCurvature = recipe.materials.some(({ where }) => where?.some(({ by }) => by === "curvature"));
    this.geology = new Geology(recipe);
    this.volumes = new Volumes(recipe);
    // The extra metre covers rounding.
    this.ceiling = Math.min(
      MAX_HEIGHT,
      this.#layers.reduce((sum, layer) => sum + layer.maxRise, 1),
    );
  }

  /** How many texels it takes to hold every material's weight. */
  get weightGroups(): number {
    return this.#rules.groups;
  }

  generateHeights(into: Plane = this.workspace.height): Plane {
    const { workspace } = this;
    workspace.fill(into, 0);
    for (const layer of this.#layers) layer.apply(workspace, into);
    workspace.kernels.snapHeights(workspace, into);
    return into;
  }

  /**
   * Needs the grid's heights in `workspace.height`. `take` is as in `MaterialRules.weigh`. A caller that already has
   * the heights one stencil further east and north passes `fillStencil`, which puts them into those two planes.
   */
  weighMaterials(take: (group: number) => void, fillStencil = (): void => this.generateStencil()): void {
    if (this.#rules.needsSlope) {
      fillStencil();
      this.measureSlopes();
    }
    if (this.#needsCurvature) this.measureCurvature();
    this.#rules.weigh(this.workspace, take);
  }

  /** From the workspace's `height`, `east` and `north` to its `slope`. */
  measureSlopes(): void {
    const { workspace } = this;
    const { height: here, east, north, slope } = workspace;
    const length = SLOPE_STENCIL_CELLS * this.cellSize;
    workspace.kernels.measureSlopes(workspace, slope, { here, east, north, length });
  }

  /** Of the generated ground, in 1/m: above 0 on a crest, below it in a hollow. It overwrites `east`. */
  measureCurvature(): void {
    const { workspace } = this;
    const { curvature, east, count } = workspace;
    const reach = Math.ceil(CURVATURE_REACH / this.cellSize) * this.cellSize;
    const centres = this.generateHeights(east).slice(0, count);
    workspace.fill(curvature, 0);
    for (const [dx, dz] of [
      [reach, 0],
      [-reach, 0],
      [0, reach],
      [0, -reach],
    ]) {
      workspace.shift(dx, dz);
      this.generateHeights(east);
      workspace.shift(-dx, -dz);
      for (let at = 0; at < count; at++) curvature[at] += (centres[at] - east[at]) / (reach * reach);
    }
  }

  /** How tall a feature can hide in `area` between samples that lie `spacing` apart. */
  hiddenDetail(area: Area, spacing: number): number {
    return this.#layers.reduce((sum, layer) => sum + layer.hiddenDetail(area, spacing), 0);
  }

  /** Writes the generated heights one stencil east and north of the grid to those two planes. */
  generateStencil(): void {
    const { workspace } = this;
    const length = SLOPE_STENCIL_CELLS * this.cellSize;
    workspace.shift(length, 0);
    this.generateHeights(workspace.east);
    workspace.shift(-length, length);
    this.generateHeights(workspace.north);
    workspace.shift(0, -length);
  }
}
