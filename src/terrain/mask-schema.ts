/** Masks say where something applies. Each is a smooth step over one measure, and a list is blended in order. */
import * as v from "valibot";
import { BLENDS } from "../kernels/types.js";
import { curveSchema } from "../base/curve.js";
import { polygonOf } from "../base/polygon.js";
import { coordinate, elevation, fields, kinds, listOf, name, numberIn, oneOf } from "../base/schema.js";
import { BIOMES } from "./climate.js";
import { useEntries } from "./custom/use.js";
import { disturbanceSchema } from "./fractal.js";
import { areaSchema } from "./area-schema.js";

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
  const rampOfShare = {
    ...ramp(share),
    /** The share at which the mask is 0. */
    from: v.optional(share, 0),
    /** The share at which the mask is 1. */
    to: v.optional(share, 1),
  };
  const angle = (most: number, text: string) => numberIn(0, most, `an angle in radians, from 0 to ${text}`);
  const ofPlace = [
    fields({
      /** The final height; in a layer or an effect, the height so far. */
      by: v.literal("height"),
      ...ramp(coordinate()),
    }),
    fields({
      /** The horizontal distance from a point. */
      by: v.literal("distance"),
      /** Of that point. */
      x: v.optional(coordinate(), 0),
      /** Of that point. */
      z: v.optional(coordinate(), 0),
      ...ramp(coordinate()),
    }),
    fields({
      /** Plain noise of amplitude 1. */
      by: v.literal("noise"),
      wavelength: disturbanceSchema.entries.wavelength,
      octaves: disturbanceSchema.entries.octaves,
      /** Masks with one name and wavelength share a pattern. */
      name: v.optional(name()),
      ...ramp(numberIn(-2, 2)),
    }),
    fields({
      /** The distance inside a polygon; below 0 outside it. */
      by: v.literal("polygon"),
      /** Its corners. */
      points: cornersSchema,
      ...ramp(coordinate()),
      /** The distance at which the mask is 0. */
      from: v.optional(coordinate(), 0),
      /** The distance at which the mask is 1. */
      to: v.optional(coordinate(), 0),
    }),
    fields({
      /** One of the `heightmaps`, laid over an area as a `heightmap` layer is; 0 outside it. */
      by: v.literal("image"),
      /** A key of `heightmaps`. */
      source: name(),
      /** Where the map's corner samples lie. */
      area: areaSchema,
      ...ramp(coordinate()),
      /** The sample at which the mask is 0. */
      from: v.optional(coordinate(), 0),
      /** The sample at which the mask is 1. */
      to: v.optional(coordinate(), 1),
    }),
    fields({
      /** The share of a place that belongs to regions of some kinds. */
      by: v.literal("region"),
      /** Their names in the `regions` layer. */
      kinds: listOf(name(), 1, 16),
      ...rampOfShare,
    }),
    fields({
      /**
       * The square metres that drain through a place: in an effect, on the raster so far; elsewhere, in the last
       * earlier bake that covers it, or 0.
       */
      by: v.literal("flow"),
      ...ramp(numberIn(0, 1e15)),
    }),
    fields({
      /** What one of the game's own mask operators measures. */
      by: v.literal("custom"),
      ...useEntries,
      /** Gives it random streams of its own. Masks with one operator and name share theirs. */
      name: v.optional(name()),
      ...ramp(coordinate()),
      /** The measure at which the mask is 0. */
      from: v.optional(coordinate(), 0),
      /** The measure at which the mask is 1. */
      to: v.optional(coordinate(), 1),
    }),
  ] as const;
  const ofRelief = [
    fields({
      /** The angle from the horizontal, over the next two cells in +x and +z. */
      by: v.literal("slope"),
      ...ramp(angle(Math.PI / 2, "π/2")),
    }),
    fields({
      /**
       * The generated ground's bend over 4 m to each side, in 1/m: above 0 on a crest, and below 0 in a hollow. It
       * costs five more heights.
       */
      by: v.literal("curvature"),
      ...ramp(numberIn(-100, 100)),
    }),
    fields({
      /** The angle between the way downhill and a direction. Level ground is π from all. */
      by: v.literal("aspect"),
      /** 0 is toward +z, and π/2 toward +x. */
      direction: numberIn(-2 * Math.PI, 2 * Math.PI, "an angle in radians, from -2π to 2π"),
      ...ramp(angle(Math.PI, "π")),
    }),
  ] as const;
  const ofWorks = [
    fields({
      /** The distance from the edge of the nearest road; below 0 on it. Bridges and tunnels do not count. */
      by: v.literal("road"),
      ...ramp(numberIn(-1000, 1000)),
    }),
    fields({
      /** The distance from the edge of the nearest site; below 0 on it. */
      by: v.literal("site"),
      ...ramp(numberIn(-1000, 1000)),
    }),
    fields({
      /** The distance from the edge of the nearest plot of a place; below 0 on it. */
      by: v.literal("place"),
      /** Of the rules whose places count. Default: all. */
      names: v.optional(listOf(name(), 1, 32)),
      ...ramp(numberIn(-1000, 1000)),
    }),
  ] as const;
  const ofClimate = [
    fields({
      /** The height above the water that is near; below 0 under it. Away from a lake or a river it grows without bound. */
      by: v.literal("water"),
      ...ramp(elevation()),
    }),
    fields({
      /** The climate's temperature, in °C. */
      by: v.literal("temperature"),
      ...ramp(numberIn(-1000, 1000)),
    }),
    fields({
      /** The climate's moisture, from 0 to 1. */
      by: v.literal("moisture"),
      ...ramp(numberIn(0, 1)),
    }),
    fields({
      /** The share of a place that belongs to some biomes. */
      by: v.literal("biome"),
      /** Their names: of `BIOMES`, or of the definition's `biomes`. */
      biomes: listOf(v.pipe(name(), v.metadata({ examples: BIOMES })), 1, 64),
      ...rampOfShare,
    }),
  ] as const;
  return { ofPlace, ofRelief, ofWorks, ofClimate };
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
  kinds("by", [...pointwise.ofPlace, ...pointwise.ofRelief, ...pointwise.ofWorks, ...pointwise.ofClimate]),
  1,
  MAX_MASKS,
);
/** Roads and places may go by biomes, so a biome cannot go by them. */
export const climateMasksSchema = listOf(
  kinds("by", [...pointwise.ofPlace, ...pointwise.ofClimate]),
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
/** Only the built declarations use this name, in place of a copy for each layer. */
export type ResolvedLayerMask = v.InferOutput<typeof layerMasksSchema>[number];
/** One condition of a `where` list. */
export type Mask = v.InferInput<typeof materialMasksSchema>[number];
export type ResolvedMask = v.InferOutput<typeof materialMasksSchema>[number];
/** One condition of an effect's `where` list. */
export type RasterMask = v.InferInput<typeof rasterMasksSchema>[number];
export type ResolvedRasterMask = v.InferOutput<typeof rasterMasksSchema>[number];
