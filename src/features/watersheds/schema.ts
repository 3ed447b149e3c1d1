/** The keys of the `endlessRivers` layer. */
import * as v from "valibot";
import { fields, name, numberIn } from "../../base/schema.js";
import { layerMasksSchema } from "../../terrain/mask-schema.js";

export const endlessRiversSchema = fields({
  /** Rivers without a bake or a border. They cut valleys, and end in a lake or the sea. It is the last layer. */
  op: v.literal("endlessRivers"),
  /** A river starts where this many square metres drain. */
  minFlow: v.optional(numberIn(60_000, 1e7), 200_000),
  /** Of a river where it starts. It doubles as the flow grows fourfold, until 30 km² drain through it. */
  width: v.optional(numberIn(3, 30), 4),
  /** No river grows wider. */
  maxWidth: v.optional(numberIn(3, 30), 24),
  /** How far the widest rivers lie under the land around them. The narrowest lie half as deep. */
  valleyDepth: v.optional(numberIn(1, 50), 4),
  /** A river cuts its way out of a hollow through a ridge of up to this height. A deeper hollow holds a lake. */
  maxCut: v.optional(numberIn(0, 200), 30),
  /** Rivers and lakes keep to where this is over one half. It is judged about every 180 m. */
  where: v.optional(layerMasksSchema),
  /** Names the random stream. */
  name: v.optional(name()),
});

export type EndlessRiversLayer = v.InferOutput<typeof endlessRiversSchema>;
