import { MAX_AXIS, type Plane } from "../kernels/types.js";
import type { CollapseDefinition } from "../features/collapse/schema.js";
import type { Workspace } from "../kernels/workspace.js";
import { growArea, MAX_HEIGHT, type Area } from "../base/geometry.js";
import type { StructureDefinition } from "../generators/structures/definition.js";
import { aspectOf } from "../raster/aspect.js";
import { Climate, type ResolvedClimate } from "./climate.js";
import { DISTANT } from "./distant.js";
import { findHook, requireHook } from "./feature.js";
import type { ResolvedRule } from "../features/underground/rules.js";
import { PlainGeology, type Geology } from "./geology.js";
import { recallHeights, type KnownHeights } from "./known-heights.js";
import type { Layer } from "./layer.js";
import { MaterialRules, type ResolvedMaterial } from "./materials.js";
import { compileLayers, generateLayers, type ResolvedLayer } from "./layers.js";
import { earthworksOf, placeWorksByRecipe, type Sources } from "./sources.js";
import type { GroundWorks } from "../features/roads/earthworks.js";
import type { ResolvedRoad, ResolvedSite } from "../features/roads/schema.js";
import type { ResolvedPlaceRule } from "../features/places/schema.js";
import type { ScatterPlan } from "../features/scatter/plan.js";
import { layersOf, reaches } from "./stages.js";
import type { ResolvedVolume } from "../features/caves/volumes.js";
import { NO_VOLUMES, type Volumes } from "./volumes.js";
import { Waters } from "./water/waters.js";
import type { Zones } from "./zones.js";

/** Slope rules measure over this many cells of the lattice, at every level of detail. */
export const SLOPE_STENCIL_CELLS = 2;
/** Curvature is measured this far to each side, rounded up to whole cells. */
const CURVATURE_REACH = 4;

/** A batch of scattered points is about a tenth of a millisecond of a preset, on either kind of kernel. */
export const MOST_POINTS_PER_STEP = MAX_AXIS / 2;
const TWIN_POINTS_PER_STEP = 8;
/** Each may call the game's operators eight times, for some microseconds a call. */
const CUSTOM_POINTS_PER_STEP = 16;

/** All that decides the generated ground. Plain data: each worker is sent it once. */
export interface TerrainRecipe extends Zones, Sources {
  readonly cellSize: number;
  readonly terrain: readonly ResolvedLayer[];
  readonly climate: ResolvedClimate;
  readonly materials: readonly ResolvedMaterial[];
  readonly underground: readonly ResolvedRule[];
  readonly volumes: readonly ResolvedVolume[];
  readonly sites?: readonly ResolvedSite[];
  readonly roads?: readonly ResolvedRoad[];
  readonly places?: readonly ResolvedPlaceRule[];
  readonly plan?: ScatterPlan;
  readonly structures?: readonly StructureDefinition[];
  readonly collapse?: CollapseDefinition;
}

/** Generated heights and material weights, for whichever grid the workspace is set to. */
export class Terrain {
  readonly recipe: TerrainRecipe;
  readonly workspace: Workspace;
  readonly cellSize: number;
  readonly geology: Geology;
  readonly volumes: Volumes;
  readonly waters: Waters;
  readonly earthworks: GroundWorks | undefined;
  /** No generated height is higher. */
  readonly ceiling: number;
  /** Whether samples call the game's own operators, whose cost is unknown. */
  readonly callsOperators: boolean;
  /** How many scattered points are worked on between pauses. It never changes a result. */
  pointsPerStep: number;
  /** `world.redefine` passes it on to a terrain that has the same ground. */
  groundToken: object = {};
  readonly layers: readonly Layer[];
  readonly #floor: number;
  readonly #rules: MaterialRules;
  readonly #climate: Climate;
  readonly #weighOwnBiomes: ((workspace: Workspace) => void) | undefined;
  #draft: Terrain | undefined;
  #known: KnownHeights | undefined;

  /** Two terrains of one recipe may share `layers`, and so what those have cached. */
  constructor(
    recipe: TerrainRecipe,
    workspace: Workspace,
    layers: readonly Layer[] = compileLayers(layersOf(recipe), recipe),
  ) {
    this.recipe = recipe;
    this.workspace = workspace;
    this.cellSize = recipe.cellSize;
    this.callsOperators = recipe.operators?.some(({ kind }) => kind !== "point") ?? false;
    const usual = this.callsOperators ? CUSTOM_POINTS_PER_STEP : MOST_POINTS_PER_STEP;
    this.pointsPerStep = workspace.kernels.simd ? usual : TWIN_POINTS_PER_STEP;
    this.layers = layers;
    if (recipe.placeRules) {
      const land = new Terrain({ ...recipe, placeRules: undefined, volumes: [] }, workspace.inner, layers);
      const settle = requireHook(recipe.features, "placeWorks", ({ placeWorks }) => placeWorks);
      placeWorksByRecipe.set(recipe, settle(recipe.placeRules, land));
    }
    this.#rules = new MaterialRules(recipe.materials, recipe);
    this.earthworks = earthworksOf(recipe);
    const seaLevel = reaches(recipe.stopAfter, "water") ? recipe.seaLevel : undefined;
    this.waters = new Waters(this.layers, this.cellSize, seaLevel, this.earthworks);
    this.#climate = new Climate(recipe.climate, recipe);
    this.#weighOwnBiomes = findHook(recipe.features, ({ compileBiomes }) => compileBiomes)?.(recipe);
    this.geology = findHook(recipe.features, ({ geology }) => geology)?.(this) ?? new PlainGeology(recipe);
    const heightAt = (x: number, z: number): number => {
      workspace.useGrid({ x, z, columns: 1, rows: 1, spacing: 1 });
      return this.generateHeights()[0];
    };
    this.volumes = findHook(recipe.features, ({ volumes }) => volumes)?.(recipe, heightAt) ?? NO_VOLUMES;
    const highest = Math.max(this.layers.at(-1)?.span.high ?? 0, this.earthworks?.ceiling ?? -Infinity);
    // The extra metre covers rounding.
    this.ceiling = Math.min(MAX_HEIGHT, highest + 1);
    this.#floor = Math.max(-MAX_HEIGHT, this.layers.at(-1)?.span.low ?? 0);
  }

  /** The same without places and their roads, which are slow to find. Far chunks show it while a stream gets ready. */
  get draft(): Terrain {
    return (this.#draft ??= new Terrain(
      { ...this.recipe, placeRules: undefined },
      this.workspace,
      this.layers,
    ));
  }

  /** How many texels it takes to hold every material's weight. */
  get weightGroups(): number {
    return this.#rules.groups;
  }

  /**
   * Runs work for a picture from afar. An archive's overviews stand in for samples that lie closer than `coarseness`, and from
   * `DISTANT` on, small features are left out.
   */
  fromAfar<Result>(coarseness: number, work: () => Result): Result {
    const before = this.workspace.coarseness;
    this.workspace.coarseness = coarseness;
    try {
      return work();
    } finally {
      this.workspace.coarseness = before;
    }
  }

  /** Runs work in which a grid that lies on those heights is copied from them. */
  knowing<Result>(known: KnownHeights, work: () => Result): Result {
    this.#known = known;
    try {
      return work();
    } finally {
      this.#known = undefined;
    }
  }

  generateHeights(into: Plane = this.workspace.height): Plane {
    const { workspace } = this;
    if (this.#known && recallHeights(this.#known, this.cellSize, workspace, into)) return into;
    generateLayers(this.layers, workspace, into);
    this.earthworks?.apply(workspace, into, this.waters);
    workspace.kernels.snapHeights(workspace, into);
    return into;
  }

  /**
   * Needs the grid's heights in `workspace.height`. `take` is as in `MaterialRules.weigh`. A caller that already has
   * the heights one stencil further east and north passes `fillStencil`, which puts them into those two planes.
   */
  weighMaterials(take: (group: number) => void, fillStencil?: () => void): void {
    this.measure(this.#rules.measures, fillStencil);
    this.#rules.weigh(this.workspace, take);
  }

  /** From the workspace's `height`, writes all planes that masks by those measures read. */
  measure(measures: ReadonlySet<string>, fillStencil = (): void => this.generateStencil()): void {
    if (measures.has("slope") || measures.has("aspect")) fillStencil();
    if (measures.has("slope")) this.measureSlopes();
    if (measures.has("aspect")) this.measureAspects();
    if (measures.has("curvature")) this.measureCurvature();
    this.measureSetting(measures);
  }

  /** From the workspace's `height`, writes the planes of water and climate that masks by those measures read. */
  measureSetting(measures: ReadonlySet<string>): void {
    const { workspace } = this;
    if (measures.has("biome")) return this.measureBiomes();
    if (measures.has("water")) this.waters.surveyUnsealed(workspace, workspace.height);
    if (measures.has("temperature")) this.#climate.measure(workspace, workspace.height);
    else if (measures.has("moisture")) this.#climate.measureMoisture(workspace);
  }

  /** The same for all of them. */
  measureBiomes(): void {
    const { workspace, waters } = this;
    const { height, count } = workspace;
    this.#climate.measure(workspace, height);
    this.#climate.weighBiomes(count, height, waters.surveyUnsealed(workspace, height), waters.seaLevel);
    this.#weighOwnBiomes?.(workspace);
  }

  /** From the workspace's `height`, `east` and `north` to its `slope`. */
  measureSlopes(): void {
    const { workspace } = this;
    const { height: here, east, north, slope } = workspace;
    const length = SLOPE_STENCIL_CELLS * this.cellSize;
    workspace.kernels.measureSlopes(workspace, slope, { here, east, north, length });
  }

  /** From the same three planes to its `aspect`. */
  measureAspects(): void {
    const { height, east, north, aspect, count } = this.workspace;
    for (let at = 0; at < count; at++) aspect[at] = aspectOf(east[at] - height[at], north[at] - height[at]);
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
    const natural = this.layers.reduce((below, layer) => layer.hiddenDetail(area, spacing, below), 0);
    return natural + (this.earthworks?.hiddenDetail(area, spacing) ?? 0);
  }

  /** The most by which the heights of an area differ between a chunk whose texels lie `spacing` apart and a neighbour. */
  mismatch(area: Area, spacing: number): number {
    if (2 * spacing >= DISTANT) return this.ceiling - this.#floor;
    // A neighbour may be drawn from another of an archive's overviews, which differs by what that hides.
    const ofOverviews = this.recipe.tiles
      ? 2 * this.hiddenDetail(growArea(area, 4 * spacing), 2 * spacing)
      : 0;
    return ofOverviews + (this.earthworks?.leftOut?.(2 * spacing) ?? 0);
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
