/** Bends along a circle, as in Barr, "Global and Local Deformations of Solid Primitives" (1984). */
import * as v from "valibot";
import { WorldError } from "../../../base/errors.js";
import { fields } from "../../../base/schema.js";
import { partsOf, type Context, type Step } from "../block.js";
import { axesOf, axis, center, direction, masked, metres, radians, size } from "../keys.js";
import { turnOf } from "../span.js";

const shared = {
  /** The mesh's long direction, which gets bent. Default "y". */
  axis: axis(),
  /** The side that it bends to. Default: +x, or +y if the axis is "x". */
  toward: v.optional(direction()),
  ...masked,
};

export const bendSchema = fields({
  /** Curves an axis into an arc of the same length. */
  op: v.literal("bend"),
  /** The turn over each `length`. Default: an eighth of a turn. */
  angle: v.optional(radians(), Math.PI / 4),
  /** Default 1. */
  length: v.optional(size(), 1),
  /** A point on the axis. Its slice stays in place. Default: the mesh's origin. */
  center: center(),
  /** Where along the axis the arc starts, counted from `center`. Default: no limit. */
  from: v.optional(metres()),
  /** Where it ends. What lies beyond stays straight. Default: no limit. */
  to: v.optional(metres()),
  ...shared,
});

export const angularBendSchema = fields({
  /** Makes an elbow. What lies before it stays in place, and what lies beyond it turns as one piece. */
  op: v.literal("angularBend"),
  /** The whole turn. Default: a quarter turn. */
  angle: v.optional(radians(), Math.PI / 2),
  /** How much of the axis is rounded. Default 0.5. */
  length: v.optional(size(), 0.5),
  /** The middle of the elbow. Default: the mesh's origin. */
  center: center(),
  ...shared,
});

type Arc = Omit<v.InferOutput<typeof bendSchema>, "op">;

function arc(options: Arc, path: string, still: number): Step {
  const axes = axesOf(options.axis);
  const turn = turnOf(options, path, still);
  const toward = options.toward ? partsOf(options.toward) : options.axis === "x" ? [0, 1, 0] : [1, 0, 0];
  const across = Math.hypot(toward[axes[1]], toward[axes[2]]);
  if (across < 1e-9)
    throw new WorldError(
      "invalid-argument",
      `${path}.toward must not point along the axis "${options.axis}".`,
    );
  const [towardU, towardW] = [toward[axes[1]] / across, toward[axes[2]] / across];
  if (Math.abs(options.angle / options.length) < 1e-9) return { move() {} };
  return { move: ({ kernels, count }) => kernels.arc(count, ...turn, towardU, towardW) };
}

export function bend(options: Arc, { path }: Context): Step {
  return arc(options, path, 0);
}

export function angularBend(options: v.InferOutput<typeof angularBendSchema>, { path }: Context): Step {
  const half = options.length / 2;
  return arc({ ...options, from: -half, to: half }, path, -half);
}
