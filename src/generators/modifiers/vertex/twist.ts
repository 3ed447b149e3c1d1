import * as v from "valibot";
import { fields } from "../../../base/schema.js";
import type { Context, Step } from "../block.js";
import { axis, center, masked, metres, radians, size } from "../keys.js";
import { turnOf } from "../span.js";

export const twistSchema = fields({
  /** Turns each slice about an axis, by more the further along the axis it lies. */
  op: v.literal("twist"),
  /** The turn over each `length`. Default: a quarter turn. */
  angle: v.optional(radians(), Math.PI / 2),
  /** Default 1. */
  length: v.optional(size(), 1),
  /** Default "y". */
  axis: axis(),
  /** A point on the axis. Its slice does not turn. Default: the mesh's origin. */
  center: center(),
  /** Where along the axis the twist starts, counted from `center`. Default: no limit. */
  from: v.optional(metres()),
  /** Where it ends. What lies beyond turns as one piece. Default: no limit. */
  to: v.optional(metres()),
  ...masked,
});

export function twist(options: v.InferOutput<typeof twistSchema>, { path }: Context): Step {
  const turn = turnOf(options, path);
  // Blending two positions would pull a vertex toward the axis.
  return { isWeighted: true, move: ({ kernels, count }) => kernels.twist(count, ...turn) };
}
