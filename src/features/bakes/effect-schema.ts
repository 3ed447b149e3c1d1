/** What can be done to a whole raster: all that a layer does, and what needs a sample's surroundings. */
import * as v from "valibot";
import { MAX_HEIGHT } from "../../base/geometry.js";
import { fields, integerIn, kinds, listOf, numberIn } from "../../base/schema.js";
import { rasterMasksSchema } from "../../terrain/mask-schema.js";
import { customSchema } from "../operators/custom.js";
import { heightmapSchema } from "../heightmaps/heightmap.js";
import { noiseSchema } from "../../terrain/noise.js";
import { shapeSchemas } from "../shapes/shapes.js";

const MAX_EFFECTS = 64;

/** Unlike `Omit`, it keeps the keys in their order, which the reference shows. */
type WithoutWhere<Entries> = { [Key in keyof Entries as Exclude<Key, "where">]: Entries[Key] };

const masked = <const Entries extends v.ObjectEntries>(entries: Entries) =>
  fields({
    ...(entries as WithoutWhere<Entries>),
    /** How much of the effect each sample gets. */
    where: v.optional(rasterMasksSchema),
  });
const length = () => numberIn(1 / 16, 1e6);
const iterations = (usual: number) => v.optional(integerIn(1, 1000), usual);
const strength = () => v.optional(numberIn(0, 10), 1);
const angle = (usual: number) =>
  v.optional(numberIn(0.01, 1.5, "an angle in radians, from 0.01 to 1.5"), usual);
const [terrace, ridges, contrast, power, curve, arithmetic] = shapeSchemas;

export const effectsSchema = listOf(
  kinds("op", [
    masked({
      /** A Gaussian blur. */
      op: v.literal("smooth"),
      /** Twice the blur's standard deviation. */
      radius: length(),
    }),
    masked({
      /** Takes out the steps that a map of few levels has. No height moves by more than half a step. */
      op: v.literal("unterrace"),
      /** The height of the steps. */
      step: numberIn(0, MAX_HEIGHT),
      /** The width of the widest step. Default: 16 samples. */
      tread: v.optional(length()),
    }),
    fields({
      /** Another number of samples over the same area. Cut valleys on a coarse raster and gullies on a fine one. */
      op: v.literal("resample"),
      /** The most metres between the new samples. */
      spacing: length(),
    }),
    masked({
      /** Steep ground slides down as scree. Without a `where`, no mass is lost. */
      op: v.literal("thermal"),
      /** What is steeper than this slides. */
      angle: angle(0.65),
      /** Scree moves by about one sample in each. */
      iterations: iterations(20),
    }),
    masked({
      /** Raindrops cut rills a few samples wide, and leave fans. */
      op: v.literal("hydraulic"),
      /** Scales how much the drops carry off. */
      strength: strength(),
      /** Each is one drop on every 4 × 4 samples, which runs for 48. */
      iterations: iterations(8),
    }),
    masked({
      /** Cuts branching valleys, the deeper the more they drain. It only lowers, and water leaves at the border. */
      op: v.literal("rivers"),
      /** Scales the depth of the valleys. */
      strength: strength(),
      /** The most slope that the cut adds to a valley's sides. */
      bankAngle: angle(0.4),
      /** More of them refine the network, and do not deepen it. */
      iterations: iterations(12),
    }),
    masked({
      /** Raises each hollow to where it spills. */
      op: v.literal("fillDepressions"),
    }),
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

/** One step of a bake, or of `applyEffects`. */
export type RasterEffect = v.InferInput<typeof effectsSchema>[number];
export type ResolvedEffect = v.InferOutput<typeof effectsSchema>[number];
