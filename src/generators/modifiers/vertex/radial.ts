/** The modifiers that move a vertex straight away from a point or an axis. */
import * as v from "valibot";
import type { Vec3 } from "../../../base/geometry.js";
import { fields, numberIn } from "../../../base/schema.js";
import type { Context, Step } from "../block.js";
import { axesOf, axis, axisName, center, masked, metres, size, type Axis } from "../keys.js";

export const pushSchema = fields({
  /** Pushes each vertex away from a point or an axis. */
  op: v.literal("push"),
  /** A negative one pulls, but never past the centre. Default 0.1. */
  distance: v.optional(metres(), 0.1),
  /** Default: the mesh's origin. */
  center: center(),
  /** Pushes away from this axis through `center`. Default: from the point. */
  axis: v.optional(axisName()),
  ...masked,
});

export const spherifySchema = fields({
  /** Moves each vertex toward the surface of a sphere. */
  op: v.literal("spherify"),
  /** Default: half of the longest side of the mesh's box. */
  radius: v.optional(size()),
  /** The share of the way that it goes. Default 1. */
  weight: v.optional(numberIn(0, 1), 1),
  /** Default: the mesh's origin. */
  center: center(),
  ...masked,
});

export const soundSchema = fields({
  /** Swells the mesh in rings about an axis, by the loudness that you give it. */
  op: v.literal("sound"),
  /** The loudness now, from 0 to 1. Default 1. */
  level: v.optional(numberIn(0, 1), 1),
  /** Nothing moves up to this level. Default 0.1. */
  threshold: v.optional(numberIn(0, 1), 0.1),
  /** The height of a ring at level 1. Default 0.1. */
  strength: v.optional(metres(), 0.1),
  /** Rings in each metre of the axis. Default 2. */
  frequency: v.optional(numberIn(0, 1e4), 2),
  /** Raise it with time to make the rings travel along the axis. Default 0. */
  phase: v.optional(numberIn(-1e15, 1e15), 0),
  /** Default "y". */
  axis: axis(),
  /** A point on the axis. Default: the mesh's origin. */
  center: center(),
  ...masked,
});

/** A vertex's distance becomes `kept` times itself, plus `added`, plus a wave along the axis. */
function spread(
  { x, y, z }: Vec3,
  axis: Axis | undefined,
  kept: number,
  added: number,
  [height, rate, phase] = [0, 0, 0],
): Step {
  const along = axis ? axesOf(axis)[0] : -1;
  return {
    move: ({ kernels, count }) => kernels.spread(count, along, x, y, z, kept, added, height, rate, phase),
  };
}

export function push({ center, axis, distance }: v.InferOutput<typeof pushSchema>): Step {
  return spread(center, axis, 1, distance);
}

export function spherify(options: v.InferOutput<typeof spherifySchema>, context: Context): Step {
  const { center, weight, radius = Math.max(...context.extent().size) / 2 } = options;
  return spread(center, undefined, 1 - weight, weight * radius);
}

export function sound(options: v.InferOutput<typeof soundSchema>): Step {
  const { level, threshold, strength, frequency, center, axis } = options;
  if (level <= threshold) return { move() {} };
  const half = (strength * (level - threshold)) / (1 - threshold) / 2;
  const rate = 2 * Math.PI * frequency;
  const phase = (options.phase % (2 * Math.PI)) + rate * center[axis];
  return spread(center, axis, 1, half, [half, rate, phase]);
}
