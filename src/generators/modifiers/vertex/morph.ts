import * as v from "valibot";
import { WorldError } from "../../../base/errors.js";
import { fields, numberIn } from "../../../base/schema.js";
import { BLOCK, type Context, type Step } from "../block.js";
import { masked, otherMesh } from "../keys.js";

export const morphSchema = fields({
  /** Moves each vertex toward its place in another mesh. */
  op: v.literal("morph"),
  /** It has the same vertices in the same order. Its origin is ignored. */
  other: otherMesh(),
  /** The share of the way that it goes. Beyond 0 and 1 it overshoots. Default 1. */
  weight: v.optional(numberIn(-10, 10), 1),
  ...masked,
});

export function morph({ other, weight }: v.InferOutput<typeof morphSchema>, context: Context): Step {
  const goals = context.read(other).positions;
  const { length } = context.mesh.positions;
  if (goals.length !== length)
    throw new WorldError(
      "invalid-argument",
      `${context.path}.other must have the mesh's ${length / 3} vertices, got ${goals.length / 3}.`,
    );
  return {
    move({ points, start, count }) {
      for (let part = 0; part < 3; part++)
        for (let at = 0; at < count; at++)
          points[part * BLOCK + at] += weight * (goals[3 * (start + at) + part] - points[part * BLOCK + at]);
    },
  };
}
