/** What layers and masks read, besides the heights. */
import { describe, WorldError } from "../base/errors.js";
import type { Area } from "../base/geometry.js";
import type { ResolvedBiome } from "../features/biomes/schema.js";
import type { PlacedMap } from "../features/heightmaps/placed-map.js";
import type { RegionsLayer } from "../features/landforms/regions.js";
import type { MaskWriter } from "../features/masks/masks.js";
import type { PlannedRule } from "../features/places/rules.js";
import type { RiverNet } from "../features/rivers/reaches.js";
import type { GroundWorks } from "../features/roads/earthworks.js";
import type { LaidWorks } from "../features/roads/laid.js";
import type { SurveyedMap } from "../raster/survey.js";
import type { TileStore } from "../raster/tiles/tile-store.js";
import type { Gridded } from "../raster/tiles/tiled-raster.js";
import type { OperatorSetting } from "./custom/registry.js";
import { requireHook, type TerrainFeature } from "./feature.js";
import type { ResolvedMask } from "./mask-schema.js";
import type { TerrainStage } from "./stages.js";

/** One of the game's heightmaps, or the heights of a bake. */
export type SourceMap = SurveyedMap<Gridded["data"]>;

/** What was made for a `bake` layer, which has heights, or for a `rivers` layer. */
export interface Bake {
  readonly area: Area;
  readonly heights?: SourceMap;
  readonly rivers?: RiverNet;
  /** The square metres that drain through each sample. An archive keeps it only if a mask reads it. */
  readonly flow?: Gridded;
  /** Of one from an archive. Any other follows from the definition. */
  readonly fingerprint?: string;
}

/** What the lie of the land adds to the climate. */
export interface ClimateBake {
  readonly area: Area;
  readonly temperature: Gridded;
  readonly moisture: Gridded;
}

export interface Sources extends OperatorSetting {
  /** Those that the definition uses. They are no plain data: each thread has its own. */
  readonly features: readonly TerrainFeature[];
  /** The game's heightmaps, under `mapKeyOf` what names them. */
  readonly maps: ReadonlyMap<string, SourceMap>;
  /** By the index of their layer, in order. */
  readonly bakes: ReadonlyMap<number, Bake>;
  readonly climateBake?: ClimateBake;
  /** Where some of those lie in an archive. It is no plain data: each thread has its own. */
  readonly tiles?: TileStore;
  /** The definition's `regions` layer. */
  readonly regions?: RegionsLayer;
  /** The sites and roads, once they are laid. */
  readonly works?: LaidWorks;
  /** The rules of places, once all that lies under those is made. */
  readonly placeRules?: readonly PlannedRule[];
  readonly biomes?: readonly ResolvedBiome[];
  readonly stopAfter?: TerrainStage;
  readonly seaLevel?: number;
}

export function findMap({ maps }: Sources, key: string): SourceMap {
  const map = maps.get(key);
  if (map) return map;
  throw new WorldError("invalid-definition", `The heightmap ${describe(key)} was not given.`);
}

export function placeMap(map: Gridded, area: Area, sources: Sources): PlacedMap {
  return requireHook(sources.features, "placeMap", ({ placeMap }) => placeMap)(map, area, sources);
}

/** Of recipes with places. A terrain makes them, since they read its ground. */
export const placeWorksByRecipe = /* @__PURE__ */ new WeakMap<Sources, GroundWorks>();

/** Undefined until sites or roads are laid. */
export function earthworksOf(sources: Sources): GroundWorks | undefined {
  const { works, features, placeRules } = sources;
  if (placeRules) return placeWorksByRecipe.get(sources);
  return works && requireHook(features, "earthworks", ({ earthworks }) => earthworks)(works);
}

/** `owner` names the masks' random streams. */
export function maskWriterOf(masks: readonly ResolvedMask[], sources: Sources, owner: string): MaskWriter {
  return requireHook(sources.features, "compileMasks", ({ compileMasks }) => compileMasks)(
    masks,
    sources,
    owner,
  );
}
