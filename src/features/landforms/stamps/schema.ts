/** The `stamps` layer: one group of landmarks, scattered over endless ground. */
import * as v from "valibot";
import { rangeOf } from "../../../base/choice.js";
import { MAX_HEIGHT } from "../../../base/geometry.js";
import { fields, integerIn, listOf, name, numberIn, oneOf } from "../../../base/schema.js";
import { disturbanceSchema } from "../../../terrain/fractal.js";
import { layerMasksSchema } from "../../../terrain/mask-schema.js";

const MAX_CHOICES = 16;
const MAX_CHILDREN = 16;

const STAMP_SHAPES = ["hill", "peak", "mesa", "crater", "dune", "flat"] as const;
const STAMP_MODES = ["add", "subtract", "raise", "lower", "set", "blend"] as const;
const STANDS = ["top", "shoulder", "slope", "lowland", "edge"] as const;

const choiceEntries = {
  /** How often it is chosen. */
  weight: v.optional(numberIn(0, 1e6), 1),
  /** Its profile. */
  shape: v.optional(oneOf(STAMP_SHAPES), "hill"),
  /**
   * A key of `heightmaps`, in place of a shape. The circle inside the map is used, with its lowest sample as 0 and
   * its highest as 1.
   */
  source: v.optional(name()),
  /** How it meets the ground. */
  mode: v.optional(oneOf(STAMP_MODES), "add"),
  /** Half its length. It is drawn together with `height`, so the larger are the taller. */
  radius: rangeOf(numberIn(1, 1e5)),
  /** Of a crater, its depth. */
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
  /** More stamps around it. */
  children: v.optional(
    fields({
      /** How many. */
      count: rangeOf(integerIn(0, MAX_CHILDREN)),
      /** From their parent's middle, in its radii. */
      distance: v.optional(rangeOf(numberIn(0, 16)), [0.8, 1.8]),
      /** What they may be. They have no children. */
      choices: listOf(childSchema, 1, MAX_CHOICES),
    }),
  ),
});

export const stampsSchema = fields({
  /** One group of landmarks, such as mesas or craters, on the layers before it. */
  op: v.literal("stamps"),
  /** No two parents are closer. A stamp and its children may reach three times as far. */
  spacing: numberIn(32, 1e6),
  /** That a square of `spacing` tries for a stamp at all. */
  chance: v.optional(numberIn(0, 1), 1),
  /** Places that are tried in each square of `spacing`. */
  attempts: v.optional(integerIn(1, 16), 4),
  /**
   * The place that is most like one of these wins; "edge" is that of a plateau. A place scores from 0 to 1 by the
   * ground on a ring of the largest radius. Default: any.
   */
  prefer: v.optional(listOf(oneOf(STANDS), 1, STANDS.length)),
  /** A place that scores less gets no stamp. */
  minScore: v.optional(numberIn(0, 1), 0),
  /** What may stand at a place. */
  choices: listOf(parentSchema, 1, MAX_CHOICES),
  /** Noise that frays their outlines. */
  warp: v.optional(disturbanceSchema),
  /** Scales the chance of a place, judged at its middle. */
  where: v.optional(layerMasksSchema),
  /** Names the random stream. */
  name: v.optional(name()),
});

export type StampsLayer = v.InferOutput<typeof stampsSchema>;
export type StampChoice = v.InferOutput<typeof childSchema>;
export type Stand = (typeof STANDS)[number];
