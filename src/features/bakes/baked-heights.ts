/** The `bake` layer: within an area, the ground so far is replaced by what whole-map effects have made of it. */
import * as v from "valibot";
import { MAX_COORDINATE } from "../../base/geometry.js";
import { fields, numberIn } from "../../base/schema.js";
import { effectsSchema } from "./effect-schema.js";
import type { Layer, LayerContext } from "../../terrain/layer.js";
import { areaSchema } from "../../terrain/area-schema.js";
import type { SourceMap } from "../../terrain/sources.js";
import { MapLayer } from "../heightmaps/map-heights.js";

export const bakeSchema = fields({
  /** Samples the layers before it, runs effects such as erosion on the samples, and takes their place. */
  op: v.literal("bake"),
  /** Where it applies. */
  area: areaSchema,
  /** The most metres between its samples. */
  spacing: numberIn(1 / 16, 1e6),
  /** Metres inside the area over which it fades to the ground outside. Default: an eighth of its shorter side. */
  falloff: v.optional(numberIn(0, MAX_COORDINATE)),
  /** Run in order. */
  effects: effectsSchema,
});

export type BakeLayer = v.InferOutput<typeof bakeSchema>;

export function compileBake({ area, falloff }: BakeLayer, context: LayerContext): Layer {
  const heights = context.bakes.get(context.index)?.heights as SourceMap;
  return new MapLayer(
    { area, falloff, scale: 1, offset: 0, replaces: true, fadesInside: true },
    heights,
    context,
    "Check its effects.",
  );
}
