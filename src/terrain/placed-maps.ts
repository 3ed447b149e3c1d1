/** Grids of samples that are laid over an area of the world. */
import * as v from "valibot";
import { describe, WorldError } from "../math/errors.js";
import type { Area } from "../math/geometry.js";
import { coordinate, fields } from "../math/schema.js";
import type { SurveyedMap } from "../raster/survey.js";
import type { RegionsLayer } from "./regions.js";
import type { Stage } from "./stages.js";
import type { RiverNet } from "./water/river-net.js";

export const areaSchema = v.pipe(
  fields({ minX: coordinate(), minZ: coordinate(), maxX: coordinate(), maxZ: coordinate() }),
  v.check(
    (area) => area.maxX > area.minX && area.maxZ > area.minZ,
    ({ input }) => `must have maxX above minX and maxZ above minZ, got ${JSON.stringify(input)}.`,
  ),
);

/** Corner samples lie on the area's corners, column 0 at minX and row 0 at maxZ. */
export interface PlacedMap {
  readonly area: Area;
  readonly width: number;
  readonly height: number;
  readonly data: Float32Array;
}

/** What was made for a `bake` layer, which has heights, or for a `rivers` layer. */
export interface Bake {
  readonly heights?: SurveyedMap;
  readonly rivers?: RiverNet;
  /** The square metres that drain through each sample. */
  readonly flow: PlacedMap;
}

/** All that layers and masks read, besides the heights. */
export interface Sources {
  readonly seed: number;
  /** The game's heightmaps. */
  readonly maps: ReadonlyMap<string, SurveyedMap>;
  /** By the index of their layer, in order. */
  readonly bakes: ReadonlyMap<number, Bake>;
  /** The definition's `regions` layer. */
  readonly regions?: RegionsLayer;
  readonly stopAfter?: Stage;
  readonly seaLevel?: number;
}

export function findMap({ maps }: Sources, source: string): SurveyedMap {
  const map = maps.get(source);
  if (map) return map;
  throw new WorldError("invalid-definition", `The heightmap ${describe(source)} was not given.`);
}

/** Linear between samples, and NaN outside the area. */
export function readPlacedMap({ area, width, height, data }: PlacedMap, x: number, z: number): number {
  if (x < area.minX || x > area.maxX || z < area.minZ || z > area.maxZ) return NaN;
  const column = ((x - area.minX) * (width - 1)) / (area.maxX - area.minX);
  const row = ((area.maxZ - z) * (height - 1)) / (area.maxZ - area.minZ);
  const left = Math.min(Math.floor(column), width - 2);
  const top = Math.min(Math.floor(row), height - 2);
  const at = top * width + left;
  const above = data[at] + (column - left) * (data[at + 1] - data[at]);
  const below = data[at + width] + (column - left) * (data[at + width + 1] - data[at + width]);
  return above + (row - top) * (below - above);
}
