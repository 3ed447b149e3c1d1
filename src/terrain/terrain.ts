import type { Plane } from "../kernels/types.js";
import type { Workspace } from "../kernels/workspace.js";
import { MAX_HEIGHT, type Area } from "../math/geometry.js";
import type { SurveyedMap } from "../raster/survey.js";
import type { Layer } from "./layer.js";
import { MaterialRules, type ResolvedMaterial } from "./materials.js";
import { compileLayer, type ResolvedLayer } from "./operators/index.js";

/** Slope rules measure over this many metres, rounded to whole cells, at every level of detail. */
const SLOPE_STENCIL = 1;

/** All that decides the generated ground. Plain data: each worker is sent it once. */
export interface TerrainRecipe {
  readonly seed: number;
  readonly cellSize: number;
  readonly terrain: readonly ResolvedLayer[];
  readonly materials: readonly ResolvedMaterial[];
  readonly maps: ReadonlyMap<string, SurveyedMap>;
}

/** Generated heights and material weights, for whichever grid the workspace is set to. */
export class Terrain {
  readonly recipe: TerrainRecipe;
  readonly workspace: Workspace;
  readonly cellSize: number;
  /** No ground is higher. */
  readonly ceiling: number;
  readonly #layers: readonly Layer[];
  readonly #rules: MaterialRules;
  readonly #stencil: number;

  constructor(recipe: TerrainRecipe, workspace: Workspace) {
    const { seed, cellSize, maps } = recipe;
    this.recipe = recipe;
    this.workspace = workspace;
    this.cellSize = cellSize;
    this.#layers = recipe.terrain.map((layer, index) =>
      compileLayer(layer, { seed, maps, path: `terrain[${index}]` }),
    );
    this.#rules = new MaterialRules(recipe.materials, seed);
    this.#stencil = Math.max(1, Math.round(SLOPE_STENCIL / cellSize)) * cellSize;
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

  /** Needs the grid's heights in `workspace.height`. `take` is as in `MaterialRules.weigh`. */
  weighMaterials(take: (group: number) => void): void {
    const { workspace } = this;
    if (this.#rules.needsSlope) {
      const length = this.#stencil;
      workspace.shift(length, 0);
      const east = this.generateHeights(workspace.east);
      workspace.shift(-length, length);
      const north = this.generateHeights(workspace.north);
      workspace.shift(0, -length);
      workspace.kernels.measureSlopes(workspace, workspace.slope, {
        here: workspace.height,
        east,
        north,
        length,
      });
    }
    this.#rules.weigh(workspace, take);
  }

  /** How tall a feature can hide in `area` between samples that lie `spacing` apart. */
  hiddenDetail(area: Area, spacing: number): number {
    return this.#layers.reduce((sum, layer) => sum + layer.hiddenDetail(area, spacing), 0);
  }
}
