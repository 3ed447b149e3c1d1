import * as v from "valibot";
import { clamp } from "../../../base/geometry.js";
import { fields } from "../../../base/schema.js";
import { BLOCK, partsOf, type Context, type Step } from "../block.js";
import { axesOf, axis, center, masked, metres, radians, size } from "../keys.js";
import { ANGLES, COSINES, SINES, takeSines } from "../sines.js";
import { checkSpan } from "../span.js";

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
  const axes = axesOf(options.axis);
  const [H, U, W] = axes.map((part) => part * BLOCK);
  const [centerH, centerU, centerW] = axes.map((part) => partsOf(options.center)[part]);
  const [from, to] = checkSpan(options, path);
  const still = clamp(0, from, to);
  const rate = options.angle / options.length;
  return {
    // Blending two positions would pull a vertex toward the axis.
    isWeighted: true,
    move({ points, weights, count }) {
      for (let at = 0; at < count; at++)
        ANGLES[at] = weights[at] * rate * (clamp(points[H + at] - centerH, from, to) - still);
      takeSines(count);
      for (let at = 0; at < count; at++) {
        const u = points[U + at] - centerU;
        const w = points[W + at] - centerW;
        points[U + at] = centerU + u * COSINES[at] - w * SINES[at];
        points[W + at] = centerW + u * SINES[at] + w * COSINES[at];
      }
    },
  };
}
