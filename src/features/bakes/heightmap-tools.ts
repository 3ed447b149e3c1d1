/** Effects, masks, drainage and statistics on a plain heightmap, with no world. */
import { BakeRunner, type BakeOptions } from "./bake-runner.js";
import {
  checkFinite,
  checkNumber,
  checkOptions,
  invalidArgument,
  type KeysOf,
} from "../../base/arguments.js";
import type { Area } from "../../base/geometry.js";
import { parseArgument } from "../../base/schema.js";
import { checkMap } from "../../raster/check-map.js";
import { traceDrainage, type Drainage } from "../../raster/drainage.js";
import type { Heightmap } from "../../raster/heightmap.js";
import { measureRaster, type TerrainStatistics } from "../../raster/statistics.js";
import { checkFiniteSamples } from "../../raster/survey.js";
import { effectsSchema, type RasterEffect } from "./effect-schema.js";
import type { Sheet } from "./sheet.js";
import { rasterMasksSchema, type RasterMask } from "../../terrain/mask-schema.js";
import { areaSchema } from "../../terrain/area-schema.js";
import type { Sources } from "../../terrain/sources.js";
import { checkRasterSize, checkResampling } from "./run-bakes.js";
import { loadMaps } from "../heightmaps/load-maps.js";
import { operatorsFor } from "../operators/uses.js";
import { loadFeatures, scanDefinition } from "../../world/load-features.js";
import { checkWorldOptions, type WorldOptions } from "../../world/world-options.js";

const USUAL_WALKABLE_SLOPE = Math.PI / 6;
const USUAL_MIN_FLOW = 100_000;

/** Where a plain heightmap lies. */
interface Placement {
  /** Where the map's corner samples lie. Default: around the origin, at the map's own `spacing`. */
  area?: Area;
}

/** The options of `applyEffects` and `createMask`. */
export interface EffectOptions extends Placement, BakeOptions, Pick<WorldOptions, "operators"> {
  /** Of the effects' and the masks' random streams. Default 1. */
  seed?: number;
  /** What effects and masks name as `source`. */
  heightmaps?: Record<string, Heightmap>;
}

/** The options of `findDrainage`. */
export interface DrainageOptions extends Placement {
  /** A stream starts where this many square metres drain. Default 100,000. */
  minFlow?: number;
}

/** The options of `measureTerrain`. */
export interface MeasureOptions extends Placement {
  /** The steepest slope that counts as walkable, in radians. Default π/6. */
  walkableSlope?: number;
}

const EFFECT_KEYS: KeysOf<EffectOptions> = {
  area: true,
  seed: true,
  heightmaps: true,
  operators: true,
  signal: true,
  onProgress: true,
  onWarning: true,
  createWorker: true,
};

function areaOf({ width, height, spacing }: Heightmap, { area }: Placement): Area {
  if (area) return parseArgument("options.area", areaSchema, area);
  if (!spacing) throw invalidArgument("options.area", "given for a map without a spacing", area);
  const maxX = (checkNumber("map.spacing.x", spacing.x, 1e-3, 1e5) * (width - 1)) / 2;
  const maxZ = (checkNumber("map.spacing.z", spacing.z, 1e-3, 1e5) * (height - 1)) / 2;
  return { minX: -maxX, minZ: -maxZ, maxX, maxZ };
}

/** It shares the map's samples. */
function place(map: Heightmap, options: Placement): Sheet {
  checkMap("map", map);
  checkRasterSize(map, "The map", "Take it in parts.");
  const { width, height, data } = map;
  const area = areaOf(map, options);
  checkFiniteSamples(map, "map", 0, data.length);
  return {
    width,
    height,
    data,
    area,
    spacing: { x: (area.maxX - area.minX) / (width - 1), z: (area.maxZ - area.minZ) / (height - 1) },
  };
}

async function sourcesFor(users: object, options: EffectOptions): Promise<Sources> {
  const { seed = 1 } = checkWorldOptions(options);
  checkFinite("options.seed", seed);
  const operators = operatorsFor(users, { seed, operators: options.operators });
  const features = await loadFeatures(["bakes", ...scanDefinition(users).uses]);
  return {
    seed,
    features,
    operators,
    maps: await loadMaps(users, { ...options, onProgress: undefined }),
    bakes: new Map(),
  };
}

/** Runs effects on a heightmap in a worker, and returns a new map in metres. */
export async function applyEffects(
  map: Heightmap,
  list: readonly RasterEffect[],
  options: EffectOptions = {},
): Promise<Heightmap> {
  const placed = place(map, checkOptions(options, EFFECT_KEYS));
  const effects = parseArgument("effects", effectsSchema, list);
  checkResampling(placed.area, effects, "effects");
  const input = { sheet: { ...placed, data: placed.data.slice() }, effects };
  const sources = await sourcesFor({ effects }, options);
  const { width, height, data, spacing } = await new BakeRunner(options).run({
    kind: "effects",
    input,
    sources,
  });
  options.onProgress?.(1);
  return { width, height, data, spacing, unit: "metres" };
}

/** Returns the masks' value, from 0 to 1, at each of the map's samples. The work is done in a worker. */
export async function createMask(
  map: Heightmap,
  list: readonly RasterMask[],
  options: EffectOptions = {},
): Promise<Heightmap> {
  const placed = place(map, checkOptions(options, EFFECT_KEYS));
  const where = parseArgument("where", rasterMasksSchema, list);
  const input = { sheet: { ...placed, data: placed.data.slice() }, where };
  const sources = await sourcesFor({ where }, options);
  const data = await new BakeRunner(options).run({ kind: "mask", input, sources });
  options.onProgress?.(1);
  return { width: placed.width, height: placed.height, data, spacing: placed.spacing, unit: "normalized" };
}

/** Where rain would go on a heightmap. It runs on the calling thread. */
export function findDrainage(map: Heightmap, options: DrainageOptions = {}): Drainage {
  const sheet = place(map, checkOptions(options, { area: true, minFlow: true }));
  return traceDrainage(sheet, checkNumber("options.minFlow", options.minFlow ?? USUAL_MIN_FLOW, 0, Infinity));
}

/** Statistics of a map's heights and slopes. It runs on the calling thread. */
export function measureTerrain(map: Heightmap, options: MeasureOptions = {}): TerrainStatistics {
  const sheet = place(map, checkOptions(options, { area: true, walkableSlope: true }));
  const { walkableSlope = USUAL_WALKABLE_SLOPE } = options;
  return measureRaster(sheet, checkNumber("options.walkableSlope", walkableSlope, 0, Math.PI / 2));
}
