/** Masks say where something applies. Each is a smooth step over one measure, and a list is blended in order. */
import * as v from "valibot";
import { BLENDS } from "../kernels/types.js";
import { curveSchema } from "../math/curve.js";
import { MAX_HEIGHT } from "../math/geometry.js";
import { polygonOf } from "../math/polygon.js";
import { coordinate, fields, kinds, listOf, name, numberIn, oneOf } from "../math/schema.js";
import { BIOMES } from "./climate.js";
import { useEntries } from "./custom/use.js";
import { disturbanceSchema } from "./fractal.js";
import { areaSchema } from "./placed-maps.js";

const MAX_MASKS = 8;
const MAX_CORNERS = 256;

export const cornersSchema = polygonOf(MAX_CORNERS);

/** `more` are keys that every kind takes. */
function maskKinds<const More extends v.ObjectEntries>(more: More) {
  const ramp = (bound: v.GenericSchema<number>) => ({
    /** The mask is 0 here and on the far side from `to`. */
    from: bound,
    /** The mask is 1 here and beyond. It may be below `from`, or equal to it for a hard edge. */
    to: bound,
    /** Noise added to the measure, in the measure's unit, so that the edge wanders. */
    jitter: v.optional(disturbanceSchema),
    /** Takes the place of the smooth step: its inputs run from 0 at `from` to 1 at `to`. */
    curve: v.optional(curveSchema(numberIn(0, 1))),
    /** How it joins the masks before it. Default "multiply". */
    blend: v.optional(oneOf(BLENDS)),
    ...more,
  });
  // An end beyond the range of a share leaves the mask above 0, or below 1, everywhere.
  const share = numberIn(-2, 3);
  const rampOfShare = { ...ramp(share), from: v.optional(share, 0), to: v.optional(share, 1) };
  const angle = (most: number, text: string) => numberIn(0, most, `an angle in radians, from 0 to ${text}`);
  const ofPlace = [
    fields({ by: v.literal("height"), ...ramp(coordinate()) }),
    fields({
      by: v.literal("distance"),
      x: v.optional(coordinate(), 0),
      z: v.optional(coordinate(), 0),
      ...ramp(coordinate()),
    }),
    fields({
      by: v.literal("noise"),
      wavelength: disturbanceSchema.entries.wavelength,
      octaves: disturbanceSchema.entries.octaves,
      /** Masks with one name and wavelength share a pattern. */
      name: v.optional(name()),
      ...ramp(numberIn(-2, 2)),
    }),
    fields({
      by: v.literal("polygon"),
      points: cornersSchema,
      ...ramp(coordinate()),
      from: v.optional(coordinate(), 0),
      to: v.optional(coordinate(), 0),
    }),
    fields({
      by: v.literal("image"),
      /** A key of `heightmaps`. */
      source: name(),
      area: areaSchema,
      ...ramp(coordinate()),
      from: v.optional(coordinate(), 0),
      to: v.optional(coordinate(), 1),
    }),
    fields({
      by: v.literal("region"),
      kinds: listOf(name(), 1, 16),
      ...rampOfShare,
    }),
    fields({ by: v.literal("flow"), ...ramp(numberIn(0, 1e15)) }),
    fields({
      by: v.literal("custom"),
      ...useEntries,
      /** Gives it random streams of its own. Masks with one operator and name share theirs. */
      name: v.optional(name()),
      ...ramp(coordinate()),
      from: v.optional(coordinate(), 0),
      to: v.optional(coordinate(), 1),
    }),
  ] as const;
  const ofRelief = [
    fields({ by: v.literal("slope"), ...ramp(angle(Math.PI / 2, "π/2")) }),
    fields({ by: v.literal("curvature"), ...ramp(numberIn(-100, 100)) }),
    fields({
      by: v.literal("aspect"),
      /** 0 is toward +z, and π/2 toward +x. */
      direction: numberIn(-2 * Math.PI, 2 * Math.PI, "an angle in radians, from -2π to 2π"),
      ...ramp(angle(Math.PI, "π")),
    }),
  ] as const;
  const ofSetting = [
    fields({ by: v.literal("road"), ...ramp(numberIn(-1000, 1000)) }),
    fields({ by: v.literal("site"), ...ramp(numberIn(-1000, 1000)) }),
    fields({ by: v.literal("water"), ...ramp(numberIn(-MAX_HEIGHT, MAX_HEIGHT)) }),
    fields({ by: v.literal("temperature"), ...ramp(numberIn(-1000, 1000)) }),
    fields({ by: v.literal("moisture"), ...ramp(numberIn(0, 1)) }),
    fields({
      by: v.literal("biome"),
      biomes: listOf(oneOf(BIOMES), 1, BIOMES.length),
      ...rampOfShare,
    }),
  ] as const;
  return { ofPlace, ofRelief, ofSetting };
}

const pointwise = maskKinds({});
const onRaster = maskKinds({
  /** Metres by which its edge moves outward, or inward if they are negative. */
  grow: v.optional(coordinate()),
  /** The radius of a blur, after that. */
  soften: v.optional(numberIn(0, 1e9)),
});

/** Layers cannot ask for the relief, the water, the roads or the climate, which are only known once all of them have been added. */
export const layerMasksSchema = listOf(kinds("by", pointwise.ofPlace), 1, MAX_MASKS);
export const materialMasksSchema = listOf(
  kinds("by", [...pointwise.ofPlace, ...pointwise.ofRelief, ...pointwise.ofSetting]),
  1,
  MAX_MASKS,
);
/** On a raster a mask also knows its surroundings. */
export const rasterMasksSchema = listOf(
  kinds("by", [...onRaster.ofPlace, ...onRaster.ofRelief]),
  1,
  MAX_MASKS,
);

/** One condition of a terrain layer's `where` list. */
export type LayerMask = v.InferInput<typeof layerMasksSchema>[number];
export type ResolvedLayerMask = v.InferOutput<typeof layerMasksSchema>[number];
/** One condition of the `where` list of a material, a scatter layer or a node. */
export type Mask = v.InferInput<typeof materialMasksSchema>[number];
export type ResolvedMask = v.InferOutput<typeof materialMasksSchema>[number];
/** One condition of an effect's `where` list. */
export type RasterMask = v.InferInput<typeof rasterMasksSchema>[number];
export type ResolvedRasterMask = v.InferOutput<typeof rasterMasksSchema>[number];
