/** A whole definition around one heightmap: ground beyond it, detail on it, rivers, materials and plants. */
import * as v from "valibot";
import { WorldError } from "../../base/errors.js";
import { clamp, type Area } from "../../base/geometry.js";
import {
  elevation,
  fields,
  finiteNumber,
  flag,
  listOf,
  name,
  numberIn,
  oneOf,
  parseArgument,
} from "../../base/schema.js";
import type { Heightmap } from "../../raster/heightmap.js";
import type { TerrainLayer } from "../../terrain/layers.js";
import type { WorldDefinition } from "../definition.js";
import { checkMap } from "../../raster/check-map.js";
import { aridLook, temperateLook } from "./looks.js";
import { bumps } from "./parts.js";

/** An image does not say how far apart its samples are. Elevation tiles are usually far coarser than drawn maps. */
const USUAL_SPACING = { metres: 30, normalized: 4, stored: 4 };
/** Along a side of a square map. They keep a bake to about a minute. */
const BAKED_SAMPLES = 2048;
const CLIMATE_SAMPLES = 512;
/** The degrees by which a climate's relief warms slopes that face -z, unless told otherwise. */
const USUAL_SUN = 2;

/** The options of `definitionFor`. */
export interface HeightmapDefinitionOptions {
  /** The map's key in `heightmaps`. Default "map". */
  source?: string;
  /** The definition's. Default 1. */
  seed?: number;
  /** Metres between its columns. Default: the map's own, or else 30 for one in metres and 4 for any other. */
  spacing?: number;
  /** As in a `heightmap` layer. Default: a map in metres keeps them, and any other is an eighth as high as it is wide. */
  heightRange?: readonly number[];
  /** "temperate", the default, has forests up to a tree line. "arid" has banded rock and scrub. */
  look?: "temperate" | "arid";
  /** Lets streams cut their valleys into it first, which takes several times as long. Default false. */
  erosion?: boolean;
  /** Traces rivers and lakes on up to about 2049² samples, which takes some seconds. Default true. */
  rivers?: boolean;
  /** Pass the scene's `useRightHandedSystem`. It lays the north towards -z, so that the map is not mirrored. Default false. */
  rightHanded?: boolean;
}

function parseOptions(options: HeightmapDefinitionOptions) {
  const schema = fields({
    source: v.optional(name(), "map"),
    seed: v.optional(finiteNumber(), 1),
    spacing: v.optional(numberIn(0.01, 10_000)),
    heightRange: v.optional(listOf(elevation(), 2, 2)),
    look: v.optional(oneOf(["temperate", "arid"]), "temperate"),
    erosion: v.optional(flag(), false),
    rivers: v.optional(flag(), true),
    rightHanded: v.optional(flag(), false),
  });
  return parseArgument("options", schema, options);
}

function extremesOf({ data }: Heightmap): number[] {
  let [least, greatest] = [Infinity, -Infinity];
  for (let at = 0; at < data.length; at++) {
    if (data[at] < least) least = data[at];
    if (data[at] > greatest) greatest = data[at];
  }
  if (Number.isFinite(greatest - least)) return [least, greatest];
  throw new WorldError(
    "invalid-argument",
    `map.data must hold finite heights, got from ${least} to ${greatest}.`,
  );
}

function rounded(metres: number): number {
  return Math.round(metres * 16) / 16;
}

function erosionLayer(area: Area, spacing: number): TerrainLayer {
  const effects = [
    { op: "rivers", strength: 0.5, bankAngle: 0.5, iterations: 8 },
    { op: "smooth", radius: 1.2 * spacing },
  ] as const;
  return { op: "bake", area, spacing, falloff: 8 * spacing, effects: [...effects] };
}

/**
 * A whole world around a map, which lies around the origin. Pass the map to `World.create` as `{ heightmaps: {
 * map } }`.
 */
export function definitionFor(map: Heightmap, options: HeightmapDefinitionOptions = {}): WorldDefinition {
  checkMap("map", map);
  const { source, seed, look, rivers, erosion, rightHanded, ...given } = parseOptions(options);
  const spacing = given.spacing ?? map.spacing?.x ?? USUAL_SPACING[map.unit] ?? USUAL_SPACING.stored;
  const maxX = (spacing * (map.width - 1)) / 2;
  const maxZ = (spacing * (map.spacing ? map.spacing.z / map.spacing.x : 1) * (map.height - 1)) / 2;
  const area = { minX: -maxX, minZ: -maxZ, maxX, maxZ };
  const side = 2 * Math.sqrt(maxX * maxZ);

  const usualRange = map.unit === "metres" ? undefined : [0, rounded(Math.min(side / 8, 4000))];
  const heightRange = given.heightRange ?? usualRange;
  const extremes = extremesOf(map);
  const ends =
    heightRange && map.unit === "normalized"
      ? extremes.map((share) => heightRange[0] + share * (heightRange[1] - heightRange[0]))
      : (heightRange ?? extremes);
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const fine = rounded(Math.max(side / BAKED_SAMPLES, Math.min(spacing, 8), 2));
  // The noise stands in for what lies between the map's samples.
  const wavelength = rounded(clamp(1.5 * spacing, 4, 400));
  const terrain: TerrainLayer[] = [
    { op: "arithmetic", operation: "add", value: rounded(low + 0.2 * (high - low)) },
    {
      op: "noise",
      name: "beyond",
      wavelength: rounded(clamp(10 * (high - low), 200, 5000)),
      amplitude: rounded(0.15 * (high - low)),
      octaves: 5,
      gain: 0.45,
    },
    {
      op: "heightmap",
      source,
      area,
      mode: "replace",
      ...(heightRange && { heightRange }),
      ...(rightHanded && { flipZ: true }),
    },
    {
      op: "noise",
      stage: "forms",
      name: "between",
      wavelength,
      amplitude: rounded(wavelength * 0.02),
      octaves: 4,
      gain: 0.45,
      lacunarity: 2.1,
    },
    ...(erosion ? [erosionLayer(area, fine)] : []),
    bumps(0.22),
  ];
  if (rivers)
    terrain.push({
      op: "rivers",
      area,
      spacing: fine,
      minFlow: Math.round(Math.max(4000 * fine * fine, 60_000)),
      minLakeArea: Math.round(300 * fine * fine),
    });
  const relief = {
    area,
    spacing: rounded(Math.max(side / CLIMATE_SAMPLES, 2 * fine)),
    ...(rightHanded && { sun: -USUAL_SUN }),
  };
  const { climate, ...dressing } = (look === "arid" ? aridLook : temperateLook)(low, high);
  return { seed, terrain, climate: { ...climate, ...((rivers || erosion) && { relief }) }, ...dressing };
}
