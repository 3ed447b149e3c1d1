/** The `heightmap` layer: one of the game's maps, or several stitched, over an area. */
import * as v from "valibot";
import { WorldError } from "../../base/errors.js";
import { MAX_COORDINATE } from "../../base/geometry.js";
import {
  elevation,
  fields,
  finiteNumber,
  flag,
  integerIn,
  listOf,
  name,
  numberIn,
  oneOf,
} from "../../base/schema.js";
import type { Layer, LayerContext } from "../../terrain/layer.js";
import { MapLayer } from "./map-heights.js";
import { areaSchema } from "../../terrain/area-schema.js";
import { findMap, type SourceMap } from "../../terrain/sources.js";
import { mapKeyOf } from "../../terrain/map-key.js";

const MAX_TILES_ALONG = 64;

const oneName = name();
const rowsOfNames = listOf(listOf(oneName, 1, MAX_TILES_ALONG), 1, MAX_TILES_ALONG);

export const heightmapSchema = fields({
  /** Lays one of the `heightmaps` over an area. */
  op: v.literal("heightmap"),
  /**
   * A key of `heightmaps`, or rows of keys to stitch, from north to south: `[["nw", "ne"], ["sw", "se"]]`. A map
   * must be at least 2 × 2. A tile with fewer columns than another above or below it is stretched to fit.
   */
  source: v.lazy((input) => (Array.isArray(input) ? rowsOfNames : oneName)),
  /**
   * Corner samples lie on its corners, column 0 at `minX` and row 0 at `maxZ`. So with north at the top of a file,
   * +z is north and +x east, as a left-handed scene needs.
   */
  area: areaSchema,
  /** A sample's height is `offset + scale * sample`. */
  scale: v.optional(finiteNumber(), 1),
  /** The height of a sample of 0. */
  offset: v.optional(finiteNumber(), 0),
  /**
   * `[low, high]`, in place of `scale` and `offset`: the heights of black and white in a normalized map, and of
   * the lowest and highest sample in any other.
   */
  heightRange: v.optional(listOf(elevation(), 2, 2)),
  /**
   * Metres outside the area over which its edge fades into the ground there. 0 gives a wall. Default: an eighth of
   * its shorter side.
   */
  falloff: v.optional(numberIn(0, MAX_COORDINATE)),
  /** "replace" takes the place of the layers before it, which then carry on beyond the map. Default "add". */
  mode: v.optional(oneOf(["add", "replace"])),
  /** Mirrors it, so that column 0 lies at maxX. */
  flipX: v.optional(flag()),
  /** Mirrors the whole of it, so that its north lies at minZ. A real map needs that in a right-handed scene. */
  flipZ: v.optional(flag()),
  /** Row 0 of the map, or of each of its tiles, is the southern one. Tiles are still listed from north to south. */
  southFirst: v.optional(flag()),
  /** Turns it after any mirroring, clockwise as seen from above. The area stays as it is. Default 0. */
  quarterTurns: v.optional(integerIn(-3, 3)),
  /** Takes out the terraces of a map with few levels, such as one of 8 bits. No sample moves by over half a level. */
  smoothSteps: v.optional(flag()),
  /** The samples that stitched maps repeat of their neighbours. Default: 1 if all their common edges match, and else 0. */
  overlap: v.optional(integerIn(0, 1024)),
});

export type HeightmapLayer = v.InferOutput<typeof heightmapSchema>;

/** What a layer, or anything else that has a `source`, asks to have done to its map before it is used. */
export type MapOrder = Pick<
  HeightmapLayer,
  "source" | "flipX" | "flipZ" | "southFirst" | "quarterTurns" | "smoothSteps" | "overlap"
>;

export function scalingOf(
  { heightRange, scale, offset }: HeightmapLayer,
  map: SourceMap,
): { scale: number; offset: number } {
  if (!heightRange) return { scale, offset };
  const [least, greatest] = map.isNormalized ? [0, 1] : [map.min, map.max];
  const stretch = greatest > least ? (heightRange[1] - heightRange[0]) / (greatest - least) : 0;
  return { scale: stretch, offset: heightRange[0] - stretch * least };
}

export function compileHeightmap(layer: HeightmapLayer, context: LayerContext): Layer {
  const { area, falloff, mode } = layer;
  if (layer.heightRange && (layer.scale !== 1 || layer.offset !== 0)) {
    throw new WorldError(
      "invalid-definition",
      `${context.path} has a heightRange, so it must have no scale and no offset, got ${layer.scale} and ${layer.offset}.`,
    );
  }
  const map = findMap(context, mapKeyOf(layer));
  const placing = { area, falloff, replaces: mode === "replace", ...scalingOf(layer, map) };
  return new MapLayer(
    placing,
    map,
    context,
    "Check its scale and offset, and the encoding that the map was read with.",
  );
}
