/** What a feature's `feature.ts` gives the main thread. Every part is optional. */
import type * as v from "valibot";
import type { Area } from "../base/geometry.js";
import type { Clusters } from "./clusters/feature.js";
import type { floodCaves } from "./caves/flood.js";
import type { dropLoose } from "./collapse/drop-loose.js";
import type { Placement } from "./placement/feature.js";
import type { Place } from "./places/queries.js";
import type { Road } from "./roads/describe-roads.js";
import type { Site } from "./roads/lay-works.js";
import type { resolveAsset } from "./scatter/assets.js";
import type { FoliageModel } from "./scatter/foliage/foliage-cell.js";
import type { ScatterItem } from "./scatter/items.js";
import type { PointSet } from "./scatter/queries.js";
import type { measureSplineNode } from "./splines/spline-node.js";
import type { callSubgraph } from "./subgraphs/feature.js";
import type { WorldStructure } from "./structures/placed-structure.js";
import type { StructureDefinition } from "../generators/structures/definition.js";
import type { Edit } from "../ground/edit.js";
import type { Ground } from "../ground/ground.js";
import type { Measurement } from "../ground/measure.js";
import type { Ray } from "../ground/raycast.js";
import type { Workspace } from "../kernels/workspace.js";
import type { StreamContext } from "../streaming/stream-context.js";
import type { Steps } from "../streaming/stream-layer.js";
import type { TileBuild } from "../streaming/tile-build.js";
import type { TerrainFeature } from "../terrain/feature.js";
import type { LayerSchema } from "../terrain/layers.js";
import type { Terrain, TerrainRecipe } from "../terrain/terrain.js";
import type { ResolvedDefinition } from "../world/definition.js";
import type { WorldHit } from "../world/pick.js";
import type { ReferringParts } from "../world/references.js";
import type { Simulation, Simulations } from "../world/simulations.js";
import type { WorldOptions } from "../world/world-options.js";

/** Slow work of `World.create`. Steps run one after another, once every feature has made its checks. */
export interface LoadStep {
  /** Its share of the progress, against those of the other steps. */
  readonly weight: number;
  /** `world.redefine` keeps these where they still hold, and skips the step. */
  readonly makes?: "bakes" | "works";
  /** Returns what it adds to the recipe. `options.onProgress` runs from 0 to 1 within the step. */
  run(recipe: TerrainRecipe, options: WorldOptions, workspace: Workspace): Promise<Partial<TerrainRecipe>>;
}

/** A world in the making. Features add to all of it but the definition and the options. */
export interface Draft {
  readonly definition: ResolvedDefinition;
  readonly options: WorldOptions;
  readonly parts: ReferringParts;
  readonly steps: LoadStep[];
  recipe: TerrainRecipe;
}

export interface EditOutcome {
  readonly ground: Ground;
  readonly measurement: Measurement;
  /** For an edit of a simulation. It runs once the whole list has succeeded, on the ground after it, and returns the cubic metres that it has added. */
  readonly pour?: (simulations: Simulations, ground: Ground) => number;
}

/** Returns nothing if it changes nothing. `path` names the edit in errors. */
export type EditHandler<Own> = (ground: Ground, edit: Own, path: string) => EditOutcome | undefined;

/** What is behind the members of `World` that a feature answers. */
export interface Queries {
  roads(recipe: TerrainRecipe): readonly Road[];
  sites(recipe: TerrainRecipe): readonly Site[];
  structuresIn(ground: Ground, area: Area): WorldStructure[];
  structure(ground: Ground, id: string): WorldStructure | null;
  roadsIn(terrain: Terrain, area: Area): Road[];
  placesIn(ground: Ground, area: Area, name: string | undefined): Place[];
  scatterIn(ground: Ground, area: Area, layer: string | undefined): ScatterItem[];
  pointsIn(ground: Ground, area: Area, layer: string): PointSet;
  scatterItem(ground: Ground, id: string): ScatterItem | null;
  /** The items that stood before and do not after, as they stood. */
  removedScatter: (before: Ground, after: Ground) => ScatterItem[];
  /** Those that stand in both, but have moved or have another state, as they are after. */
  changedScatter: (before: Ground, after: Ground) => ScatterItem[];
}

/** What a stream tells of a feature's layers. */
export interface StreamedFeature {
  /** What its foliage cells refer to. */
  readonly models?: readonly FoliageModel[];
  countInstances?(): number;
  itemsInRange?(): ScatterItem[];
}

export interface Feature extends TerrainFeature {
  /** One for each of its `keys` in the table. */
  readonly schemas?: Readonly<Record<string, v.GenericSchema>>;
  /** One for each of its `layers` in the table. */
  readonly layerSchemas?: readonly LayerSchema[];
  /** A world waits for it. */
  preload?(): Promise<unknown> | undefined;
  /** Checks between values. The definition is not frozen yet, and may be completed. */
  check?(definition: ResolvedDefinition): void;
  /** Runs before any feature's `prepare`, and adds its masks to `draft.parts`. */
  plan?(draft: Draft): void;
  /** Makes its last checks, and adds to `draft.recipe` or `draft.steps`. */
  prepare?(draft: Draft): void;

  /** What scatter asks of the features "clusters", "splines", "placement", "subgraphs", "trees" and "asset-colliders". */
  readonly clusters?: Clusters;
  readonly measureSplineNode?: typeof measureSplineNode;
  readonly placement?: Placement;
  readonly callSubgraph?: typeof callSubgraph;
  readonly resolveAsset?: typeof resolveAsset;

  readonly queries?: Partial<Queries>;
  /** The first of its solid things that a ray meets before `range`. */
  pick?(ground: Ground, ray: Ray, range: number): WorldHit | undefined;
  /** One for each of its `edits` in the table. */
  readonly edits?: {
    readonly [Op in Edit["op"]]?: EditHandler<Extract<Edit, { op: Op }>>;
  };
  /** For each of its `tables` in the table of features: what a row's JSON must be, for a save to load. Its edits write them, with `EditTree.withRows`. */
  readonly tables?: Readonly<Record<string, v.GenericSchema>>;
  /**
   * The structures that it generates which reach into an area of a few hundred metres. The same id always means the same structure.
   * The feature must need "structures". They are streamed, solid, picked and breached as the others are, but clear no plants.
   */
  structuresIn?(
    terrain: Terrain,
    area: Area,
  ): Iterable<{ readonly id: string; readonly definition: StructureDefinition }>;
  /** Has a worker do what `structuresIn` would otherwise do on the main thread. */
  prefetch?(terrain: Terrain, area: Area, build: Pick<TileBuild<unknown>, "start">): Steps<void>;
  /** Starts what it changes with time. Its rows are saved as the table of the feature's own name. */
  readonly simulate?: (ground: () => Ground, simulations: Simulations) => Simulation;
  /** Runs when water starts on new ground. */
  readonly floodCaves?: typeof floodCaves;
  /** Adds its layers to a new stream. */
  addStreamLayers?(context: StreamContext): StreamedFeature;
  /** Runs after a brush, and before any `afterEdit`. */
  readonly dropLoose?: typeof dropLoose;
  /** Returns the ground after a brush, with what that has done to the feature's own things. */
  afterEdit?(before: Ground, after: Ground): Ground;
}
