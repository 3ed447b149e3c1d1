import * as v from "valibot";
import { clamp } from "../../../base/geometry.js";
import { fields, flag, numberIn } from "../../../base/schema.js";
import type { SplineDefinition } from "../../../base/splines/pieces.js";
import { splineOf } from "../../../base/splines/spline.js";
import { add, lerp, ORIGIN } from "../../vector.js";
import { BLOCK, partsOf, type Context, type Step } from "../block.js";
import { axesOf, axis, distance, masked, metres, radians } from "../keys.js";
import { spanOf } from "../span.js";

/** Frames are sampled, and blended in between. */
const LEAST_STEPS = 512;
const STEPS_PER_POINT = 64;
const MOST_STEPS = 65_536;
/** A position, and the images of the three axes. */
const FRAME = 12;

export const followSplineSchema = fields({
  /** Lays an axis of the mesh along a spline. The spline's own widths and rolls apply too. */
  op: v.literal("followSpline"),
  /** In the mesh's space. */
  spline: v.custom<SplineDefinition>((spline) => spline !== undefined, "is missing."),
  /** The mesh's long direction. Of a mesh along "x" or "z", +y stays up. Default "y". */
  axis: axis(),
  /** The place on the axis that goes to the start. Default: where the mesh starts. */
  from: v.optional(metres()),
  /** The place on the axis that goes to the end. Default: where the mesh ends. */
  to: v.optional(metres()),
  /** Stretches the mesh to the spline's length. Otherwise it keeps its own. Default true. */
  stretch: v.optional(flag(), true),
  /** Slides the mesh along the spline. Past an end it goes straight on, or round a closed spline. Default 0. */
  offset: v.optional(metres(), 0),
  /** Turns the mesh about the spline. Default 0. */
  roll: v.optional(radians(), 0),
  /** The roll at the mesh's end. Default: `roll`. */
  endRoll: v.optional(radians()),
  /** Multiplies the mesh's thickness. Default 1. */
  scale: v.optional(distance(), 1),
  /** The scale at the mesh's end. Default: `scale`. */
  endScale: v.optional(distance()),
  /** The share of the way that a vertex goes. Default 1. */
  weight: v.optional(numberIn(0, 1), 1),
  ...masked,
});

export function followSpline(options: v.InferOutput<typeof followSplineSchema>, context: Context): Step {
  const { axis, offset, weight, roll, endRoll = roll, scale, endScale = scale } = options;
  const spline = splineOf(options.spline, { code: "invalid-argument", path: `${context.path}.spline` });
  const { from, length } = spanOf(options, context);
  const covered = options.stretch ? spline.length : length;
  const steps = clamp(STEPS_PER_POINT * spline.distances.length, LEAST_STEPS, MOST_STEPS);
  const frames = new Float64Array(FRAME * (steps + 1));
  for (let step = 0; step <= steps; step++) {
    const share = step / steps;
    const wanted = offset + share * covered;
    const { position, tangent, right, up, width, distance } = spline.frameAt(wanted);
    const [angle, factor] = [lerp(roll, endRoll, share), width * lerp(scale, endScale, share)];
    const turned = (by: number) =>
      add(add(ORIGIN, right, factor * Math.cos(angle + by)), up, factor * Math.sin(angle + by));
    const ahead = add(ORIGIN, tangent, covered / length);
    const images = {
      x: [ahead, turned(Math.PI / 2), turned(Math.PI)],
      y: [turned(0), ahead, turned(-Math.PI / 2)],
      z: [turned(0), turned(Math.PI / 2), ahead],
    }[axis];
    const place = add(position, tangent, spline.definition.closed ? 0 : wanted - distance);
    frames.set([place, ...images].flatMap(partsOf), FRAME * step);
  }
  const [along] = axesOf(axis);
  const local = new Float64Array(3);
  return {
    move({ points, count }) {
      for (let at = 0; at < count; at++) {
        for (let part = 0; part < 3; part++) local[part] = points[part * BLOCK + at];
        const share = clamp((local[along] - from) / length, 0, 1);
        local[along] -= from + share * length;
        const step = Math.min(Math.floor(share * steps), steps - 1);
        for (let part = 0; part < 3; part++) {
          let goal = 0;
          for (let column = 0, cell = FRAME * step + part; column < 4; column++, cell += 3)
            goal +=
              lerp(frames[cell], frames[cell + FRAME], share * steps - step) *
              (column ? local[column - 1] : 1);
          points[part * BLOCK + at] += weight * (goal - points[part * BLOCK + at]);
        }
      }
    },
  };
}
