/** The `stamps` layer: one group of landmarks, scattered over endless ground. */
import * as v from "valibot";
import { rangeOf } from "../../math/choice.js";
import { MAX_HEIGHT } from "../../math/geometry.js";
import { fields, integerIn, listOf, name, numberIn, oneOf } from "../../math/schema.js";
import { disturbanceSchema } from "../fractal.js";
import { layerMasksSchema } from "../mask-schema.js";

const MAX_CHOICES = 16;
const MAX_CHILDREN = 16;

export const STAMP_SHAPES = ["hill", "peak", "mesa", "crater", "dune", "flat"] as const;
export const STAMP_MODES = ["add", "subtract", "raise", "lower", "set", "blend"] as const;
export const STANDS = ["top", "shoulder", "slope", "lowland", "edge"] as const;

const choiceEntries = {
  weight: v.optional(numberIn(0, 1e6), 1),
  shape: v.optional(oneOf(STAMP_SHAPES), "hill"),
  /** A key of `heightmaps`, in place of a shape. Its lowest sample counts as 0, and its highest as 1. */
  source: v.optional(name()),
  mode: v.optional(oneOf(STAMP_MODES), "add"),
  radius: rangeOf(numberIn(1, 1e5)),
  height: rangeOf(numberIn(0, MAX_HEIGHT)),
  /** Its width over its length. */
  narrowing: v.optional(rangeOf(numberIn(0.05, 1)), 1),
  /** As a mesh's `rotation.y`. Unturned, its length lies along x. */
  rotation: v.optional(rangeOf(numberIn(-100, 100)), [0, 2 * Math.PI]),
  /** The share of its radius over which it fades out. */
  falloff: v.optional(numberIn(0.01, 1), 0.15),
};

const childSchema = fields(choiceEntries);
const parentSchema = fields({
  ...choiceEntries,
  children: v.optional(
    fields({
      count: rangeOf(integerIn(0, MAX_CHILDREN)),
      /** From their parent's middle, in its radii. */
      distance: v.optional(rangeOf(numberIn(0, 16)), [0.8, 1.8]),
      choices: listOf(childSchema, 1, MAX_CHOICES),
    }),
  ),
});

export const stampsSchema = fields({
  op: v.literal("stamps"),
  /** No two parents are closer. */
  spacing: numberIn(32, 1e6),
  chance: v.optional(numberIn(0, 1), 1),
  /** Places that are tried in each square of `spacing`. */
  attempts: v.optional(integerIn(1, 16), 4),
  /** The place that is most like one of these wins. Default: any. */
  prefer: v.optional(listOf(oneOf(STANDS), 1, STANDS.length)),
  minScore: v.optional(numberIn(0, 1), 0),
  choices: listOf(parentSchema, 1, MAX_CHOICES),
  /** Frays their outlines. */
  warp: v.optional(disturbanceSchema),
  /** The chance of a place, judged at its middle. */
  where: v.optional(layerMasksSchema),
  name: v.optional(name()),
});

export type StampsLayer = v.InferOutput<typeof stampsSchema>;
export type StampChoice = v.InferOutput<typeof childSchema>;
export type Stand = (typeof STANDS)[number];
