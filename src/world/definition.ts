/** The schema of a whole world definition. */
import * as v from "valibot";
import { MAX_GULLY_LAYERS, MAX_STAMP_LAYERS } from "../kernels/workspace.js";
import { describe, WorldError } from "../base/errors.js";
import { HEIGHT_STEPS_PER_METRE, type Area } from "../base/geometry.js";
import type { Vec2 } from "../base/polygon.js";
import { fields, finiteNumber, listOf, name, numberIn, oneOf, parse } from "../base/schema.js";
import { assetsSchema, type AssetDefinition } from "../features/scatter/assets.js";
import {
  scatterSchema,
  subgraphsSchema,
  type ResolvedScatterLayer,
  type ResolvedSubgraph,
  type ScatterLayer,
  type Subgraph,
} from "../features/scatter/layers.js";
import { climateSchema, type ClimateDefinition, type ResolvedClimate } from "../terrain/climate.js";
import { undergroundSchema, type ResolvedRule, type UndergroundRule } from "../terrain/geology.js";
import {
  materialsSchema,
  MAX_MATERIALS,
  ROAD_MATERIAL,
  type MaterialDefinition,
  type ResolvedMaterial,
} from "../terrain/materials.js";
import { layerSchema, type ResolvedLayer, type TerrainLayer } from "../terrain/operators/index.js";
import {
  roadsSchema,
  sitesSchema,
  type ResolvedRoad,
  type ResolvedSite,
  type RoadDefinition,
  type SiteDefinition,
} from "../features/roads/schema.js";
import { checkStages, STAGES, type TerrainStage } from "../terrain/stages.js";
import { volumesSchema, type ResolvedVolume, type VolumeDefinition } from "../features/caves/volumes.js";
import { waterSchema, type ResolvedWater, type WaterDefinition } from "../terrain/water/waters.js";
import { polygonsSchema } from "../terrain/zones.js";

const MAX_LAYERS = 256;
/** Of all cave systems together, since every thread lays them out when it starts. */
const MAX_CAVE_LENGTH = 20_000;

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
  /** What decides the biomes. */
  climate?: ClimateDefinition;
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
  /** Plants, rocks and the game's own things, in layers. */
  scatter?: ScatterLayer[];
  /** What those layers place. A recipe's name needs no entry. */
  assets?: AssetDefinition[];
  /** Lists of nodes that layers can call. */
  subgraphs?: Subgraph[];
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
  climate: ResolvedClimate;
  materials: ResolvedMaterial[];
  underground: ResolvedRule[];
  volumes: ResolvedVolume[];
  sites?: ResolvedSite[];
  roads?: ResolvedRoad[];
  scatter: ResolvedScatterLayer[];
  assets: AssetDefinition[];
  subgraphs: ResolvedSubgraph[];
}

const definitionSchema: v.GenericSchema<WorldDefinition, ResolvedDefinition> = fields({
  seed: finiteNumber(),
  cellSize: v.optional(
    v.pipe(
      numberIn(1 / 16, 64),
      v.transform((size) => Math.round(size * HEIGHT_STEPS_PER_METRE) / HEIGHT_STEPS_PER_METRE),
    ),
    0.5,
  ),
  terrain: listOf(layerSchema, 0, MAX_LAYERS),
  stopAfter: v.optional(oneOf(STAGES)),
  water: v.optional(waterSchema, {}),
  climate: v.optional(climateSchema, {}),
  materials: v.optional(materialsSchema, [{ name: "soil" }]),
  underground: v.optional(undergroundSchema, []),
  volumes: v.optional(volumesSchema, []),
  sites: v.optional(sitesSchema),
  roads: v.optional(roadsSchema),
  scatter: v.optional(scatterSchema, []),
  assets: v.optional(assetsSchema, []),
  subgraphs: v.optional(subgraphsSchema, []),
  editable: v.optional(polygonsSchema),
  protected: v.optional(polygonsSchema),
  $schema: v.optional(name(2048)),
});

function checkMaterials(materials: readonly ResolvedMaterial[]): void {
  if (materials[0].where) {
    throw new WorldError(
      "invalid-definition",
      "materials[0].where must be left out: the first material lies under all others. Put one without a rule first.",
    );
  }
}

function addRoadMaterial({ roads = [], materials }: ResolvedDefinition): void {
  const unpainted = roads.findIndex(({ material }) => material === undefined);
  if (unpainted < 0 || materials.some(({ name }) => name === ROAD_MATERIAL.name)) return;
  if (materials.length === MAX_MATERIALS)
    throw new WorldError(
      "limit-exceeded",
      `roads[${unpainted}].material must name one of the world's ${MAX_MATERIALS} materials, which leave no room for "road".`,
    );
  materials.push(...v.parse(materialsSchema, [ROAD_MATERIAL]));
}

function checkCount(layers: readonly ResolvedLayer[], op: string, most: number): void {
  const count = layers.filter((layer) => layer.op === op).length;
  if (count > most)
    throw new WorldError(
      "limit-exceeded",
      `terrain may have ${most} entries of the op ${describe(op)} at most, got ${count}.`,
    );
}

function checkCaves(volumes: readonly ResolvedVolume[]): void {
  const length = volumes.reduce((sum, volume) => sum + (volume.op === "caves" ? volume.length : 0), 0);
  if (length > MAX_CAVE_LENGTH)
    throw new WorldError(
      "limit-exceeded",
      `The lengths of the cave systems must add up to ${MAX_CAVE_LENGTH} m at most, got ${length}.`,
    );
}

function checkRiversApart(layers: readonly ResolvedLayer[]): void {
  const overlap = (a: Area, b: Area): boolean =>
    a.minX < b.maxX && b.minX < a.maxX && a.minZ < b.maxZ && b.minZ < a.maxZ;
  layers.forEach((layer, index) => {
    if (layer.op !== "rivers") return;
    const first = layers.findIndex((other) => other.op === "rivers" && overlap(other.area, layer.area));
    if (first === index) return;
    throw new WorldError(
      "invalid-definition",
      `terrain[${index}].area overlaps that of terrain[${first}], so their rivers would dam each other. Make them one "rivers" layer.`,
    );
  });
}

function checkUniqueNames(list: readonly { readonly name?: string }[], key: string): void {
  list.forEach(({ name }, index) => {
    const first = list.findIndex((other) => other.name === name);
    if (first === index || name === undefined) return;
    throw new WorldError(
      "invalid-definition",
      `${key}[${index}].name must be unique, but ${key}[${first}] is also named ${describe(name)}.`,
    );
  });
}

function deepFreeze<T>(value: T): T {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(deepFreeze);
  return value;
}

/** Returns a frozen copy with its defaults filled in. */
export function resolveDefinition(input: unknown): ResolvedDefinition {
  const definition = parse(definitionSchema, input, { code: "invalid-definition", name: "The definition" });
  delete definition.$schema;
  checkStages(definition.terrain);
  checkCount(definition.terrain, "gullies", MAX_GULLY_LAYERS);
  checkCount(definition.terrain, "stamps", MAX_STAMP_LAYERS);
  checkRiversApart(definition.terrain);
  checkCaves(definition.volumes);
  checkMaterials(definition.materials);
  addRoadMaterial(definition);
  for (const key of ["materials", "assets", "scatter", "subgraphs", "sites", "roads"] as const)
    checkUniqueNames(definition[key] ?? [], key);
  return deepFreeze(definition);
}
