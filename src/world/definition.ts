/** The schema of a whole world definition. */
import * as v from "valibot";
import { WorldError } from "../base/errors.js";
import { HEIGHT_STEPS_PER_METRE } from "../base/geometry.js";
import type { Vec2 } from "../base/polygon.js";
import { fields, finiteNumber, kinds, listOf, name, numberIn, oneOf, parse } from "../base/schema.js";
import type { BiomeDefinition, ResolvedBiome } from "../features/biomes/schema.js";
import type { ResolvedVolume, VolumeDefinition } from "../features/caves/volumes.js";
import type { CollapseDefinition } from "../features/collapse/schema.js";
import type { ResolvedRoad, ResolvedSite, RoadDefinition, SiteDefinition } from "../features/roads/schema.js";
import type { PlaceRule, ResolvedPlaceRule } from "../features/places/schema.js";
import type { AssetDefinition } from "../features/scatter/assets.js";
import type { PrefabDefinition, ResolvedPrefab } from "../features/clusters/prefabs.js";
import type {
  ResolvedScatterLayer,
  ResolvedSubgraph,
  ScatterLayer,
  Subgraph,
} from "../features/scatter/layers.js";
import type { ResolvedSmoke, SmokeDefinition } from "../features/smoke/schema.js";
import type { ResolvedRule, UndergroundRule } from "../features/underground/rules.js";
import type { StructureDefinition } from "../generators/structures/definition.js";
import { climateSchema, type ClimateDefinition, type ResolvedClimate } from "../terrain/climate.js";
import { findHook } from "../terrain/feature.js";
import type { ResolvedLayer, TerrainLayer } from "../terrain/layers.js";
import { materialsSchema, type MaterialDefinition, type ResolvedMaterial } from "../terrain/materials.js";
import { noiseSchema } from "../terrain/noise.js";
import { staged } from "../terrain/staged.js";
import { checkStages, STAGES, type TerrainStage } from "../terrain/stages.js";
import { waterSchema, type ResolvedWater, type WaterDefinition } from "../terrain/water/waters.js";
import { polygonsSchema } from "../terrain/zones.js";
import type { Feature } from "../features/feature.js";
import { FEATURES } from "./feature-table.js";
import { checkUniqueNames } from "./references.js";

const MAX_LAYERS = 256;

/** A world as plain JSON. An unknown key or a bad value is refused with its path, e.g. `terrain[1].wavelength`. */
export interface WorldDefinition {
  /** Where an editor finds the JSON Schema. It is not read, and not kept. */
  $schema?: string;
  /** Any finite number. Another seed is another world of the same kind. */
  seed: number;
  /** Metres between height samples. It is rounded to a multiple of 1/1024. Default 0.5. */
  cellSize?: number;
  /** The layers of height, applied in order. An empty list is flat ground at y = 0. */
  terrain: TerrainLayer[];
  /** Leaves out the later stages of the terrain. */
  stopAfter?: TerrainStage;
  /** The sea, and the look of all water. Lakes and rivers are layers of `terrain`. */
  water?: WaterDefinition;
  /** Lets edits release smoke, and gives its look. `{}` is enough. */
  smoke?: SmokeDefinition;
  /** What decides the biomes. */
  climate?: ClimateDefinition;
  /** The game's own biomes. Each covers the built-in ones, and those before it. */
  biomes?: BiomeDefinition[];
  /** What the surface is made of. Each covers those before it. Default: one material named "soil". */
  materials?: MaterialDefinition[];
  /** What lies under the surface; each rule covers those before it. Default: the surface's material, all the way down. */
  underground?: UndergroundRule[];
  /** Caves and rocks, applied in order. */
  volumes?: VolumeDefinition[];
  /** Polygons of level ground. */
  sites?: SiteDefinition[];
  /** Laid in order, after the sites. Each joins the sites and the earlier roads that it meets. */
  roads?: RoadDefinition[];
  /** Rules that put level plots all over the world, and join them by roads. An earlier rule has the first pick. */
  places?: PlaceRule[];
  /** Plants, rocks and the game's own things, in layers. */
  scatter?: ScatterLayer[];
  /** What those layers place. A recipe's name needs no entry. */
  assets?: AssetDefinition[];
  /** Lists of nodes that layers can call. */
  subgraphs?: Subgraph[];
  /** Compound objects, which layers and places can put into the world. */
  prefabs?: PrefabDefinition[];
  /** Fences, walls, hedges, bridges, ropes and chains. Even an empty list lets edits add them. */
  structures?: StructureDefinition[];
  /** Ground that an edit cuts loose leaves the world, and is listed in the result's `loose`. It also lets fills have a `repose`. */
  collapse?: CollapseDefinition;
  /** Edits reach only into these polygons. Default: everywhere. */
  editable?: Vec2[][];
  /** Edits never reach into these polygons. */
  protected?: Vec2[][];
}

/** A definition with its defaults filled in. */
export interface ResolvedDefinition extends WorldDefinition {
  cellSize: number;
  terrain: ResolvedLayer[];
  water: ResolvedWater;
  smoke?: ResolvedSmoke;
  climate: ResolvedClimate;
  biomes?: ResolvedBiome[];
  materials: ResolvedMaterial[];
  underground: ResolvedRule[];
  volumes: ResolvedVolume[];
  sites?: ResolvedSite[];
  roads?: ResolvedRoad[];
  places?: ResolvedPlaceRule[];
  scatter: ResolvedScatterLayer[];
  assets: AssetDefinition[];
  subgraphs: ResolvedSubgraph[];
  prefabs?: ResolvedPrefab[];
}

/** The ops of features that are not loaded are there too, so that a message can list them. */
function layerSchemaOf(features: readonly Feature[]) {
  const loaded = features.flatMap(({ layerSchemas = [] }) => layerSchemas);
  const schemas = Object.values(FEATURES)
    .flatMap(({ layers = [] }) => layers)
    .map((op) => loaded.find(({ entries }) => entries.op.literal === op) ?? fields({ op: v.literal(op) }));
  return kinds("op", [staged(noiseSchema), ...schemas]);
}

/** A key whose feature is not loaded is left out or empty. */
function featureEntries(features: readonly Feature[]): v.ObjectEntries {
  const defaults = Object.values(FEATURES).flatMap(({ keys = {} }) => Object.entries(keys));
  return Object.fromEntries(
    defaults.map(([key, fallback]) => {
      const schema = findHook(features, ({ schemas }) => schemas?.[key]) ?? listOf(v.never(), 0, 0);
      return [key, v.optional(schema, fallback)];
    }),
  );
}

/** The order of its keys is that of the resolved definition, and so of saves. */
export function definitionSchemaOf(features: readonly Feature[]): v.GenericSchema {
  return fields({
    seed: finiteNumber(),
    cellSize: v.optional(
      v.pipe(
        numberIn(1 / 16, 64),
        v.transform((size) => Math.round(size * HEIGHT_STEPS_PER_METRE) / HEIGHT_STEPS_PER_METRE),
      ),
      0.5,
    ),
    terrain: listOf(layerSchemaOf(features), 0, MAX_LAYERS),
    stopAfter: v.optional(oneOf(STAGES)),
    water: v.optional(waterSchema, {}),
    climate: v.optional(climateSchema, {}),
    materials: v.optional(materialsSchema, [{ name: "soil" }]),
    ...featureEntries(features),
    editable: v.optional(polygonsSchema),
    protected: v.optional(polygonsSchema),
    $schema: v.optional(name(2048)),
  });
}

function checkMaterials(materials: readonly ResolvedMaterial[]): void {
  if (materials[0].where) {
    throw new WorldError(
      "invalid-definition",
      "materials[0].where must be left out: the first material lies under all others. Put one without a rule first.",
    );
  }
}

function deepFreeze<T>(value: T): T {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

/** Returns a frozen copy with its defaults filled in. `features` must have all that it uses. */
export function resolveWith(features: readonly Feature[], input: unknown): ResolvedDefinition {
  const subject = { code: "invalid-definition", name: "The definition" } as const;
  const definition = parse(definitionSchemaOf(features), input, subject) as ResolvedDefinition;
  delete definition.$schema;
  checkStages(definition.terrain);
  checkMaterials(definition.materials);
  checkUniqueNames(definition.materials, "materials");
  for (const feature of features) feature.check?.(definition);
  return deepFreeze(definition);
}
