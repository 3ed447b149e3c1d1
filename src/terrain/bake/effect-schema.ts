/** What can be done to a whole raster: all that a layer does, and what needs a sample's surroundings. */
import * as v from "valibot";
import { MAX_HEIGHT } from "../../math/geometry.js";
import { fields, integerIn, kinds, listOf, numberIn } from "../../math/schema.js";
import { rasterMasksSchema } from "../mask-schema.js";
import { customSchema } from "../operators/custom.js";
import { heightmapSchema } from "../operators/heightmap.js";
import { noiseSchema } from "../operators/noise.js";
import { shapeSchemas } from "../operators/shapes.js";

const MAX_EFFECTS = 64;

const masked = <const Entries extends v.ObjectEntries>(entries: Entries) =>
  fields({ ...(entries as Omit<Entries, "where">), where: v.optional(rasterMasksSchema) });
const length = () => numberIn(1 / 16, 1e6);
const iterations = (usual: number) => v.optional(integerIn(1, 1000), usual);
const strength = () => v.optional(numberIn(0, 10), 1);
const angle = (usual: number) =>
  v.optional(numberIn(0.01, 1.5, "an angle in radians, from 0.01 to 1.5"), usual);
const [terrace, ridges, contrast, power, curve, arithmetic] = shapeSchemas;

export const effectsSchema = listOf(
  kinds("op", [
    masked({ op: v.literal("smooth"), radius: length() }),
    masked({
      op: v.literal("unterrace"),
      /** The height of the steps. */
      step: numberIn(0, MAX_HEIGHT),
      /** The width of the widest. Default: 16 samples. */
      tread: v.optional(length()),
    }),
    fields({ op: v.literal("resample"), spacing: length() }),
    masked({ op: v.literal("thermal"), angle: angle(0.65), iterations: iterations(20) }),
    masked({ op: v.literal("hydraulic"), strength: strength(), iterations: iterations(8) }),
    masked({
      op: v.literal("rivers"),
      strength: strength(),
      bankAngle: angle(0.4),
      iterations: iterations(12),
    }),
    masked({ op: v.literal("fillDepressions") }),
    masked(noiseSchema.entries),
    masked(heightmapSchema.entries),
    masked(terrace.entries),
    masked(ridges.entries),
    masked(contrast.entries),
    masked(power.entries),
    masked(curve.entries),
    masked(arithmetic.entries),
    masked(customSchema.entries),
  ]),
  0,
  MAX_EFFECTS,
);

/** One entry of a bake's `effects`. */
export type RasterEffect = v.InferInput<typeof effectsSchema>[number];
export type ResolvedEffect = v.InferOutput<typeof effectsSchema>[number];
