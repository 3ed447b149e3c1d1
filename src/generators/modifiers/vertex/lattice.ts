/** Sederberg and Parry, "Free-Form Deformation of Solid Geometric Models" (1986). */
import * as v from "valibot";
import { WorldError } from "../../../base/errors.js";
import { clamp } from "../../../base/geometry.js";
import { fields, integerIn, listOf, vector } from "../../../base/schema.js";
import { BLOCK, partsOf, X, Y, Z, type Context, type Step } from "../block.js";
import { axis, masked, metres, point, axesOf } from "../keys.js";
import { spanOf } from "../span.js";

const MAX_POINTS = 8;

export const latticeSchema = fields({
  /** Puts the mesh in a cage of control points, and moves those. */
  op: v.literal("lattice"),
  /** How many control points lie along each axis, from 2 to 8. Default: 2 along each. */
  points: v.optional(vector(integerIn(2, MAX_POINTS)), { x: 2, y: 2, z: 2 }),
  /** How far each control point moves. They count along x first, then y, then z. */
  offsets: listOf(point(), 8, MAX_POINTS ** 3),
  /** The cage. A vertex outside it moves as the nearest place on it does. Default: the mesh's box. */
  box: v.optional(fields({ min: point(), max: point() })),
  ...masked,
});

export const bezierSchema = fields({
  /** Shifts each slice by a cubic Bézier curve of offsets. */
  op: v.literal("bezier"),
  /** Four: that of the start, two handles, and that of the end. */
  offsets: listOf(point(), 4, 4),
  /** Default "y". */
  axis: axis(),
  /** Where along the axis the curve starts. Default: where the mesh does. */
  from: v.optional(metres()),
  /** Where it ends. Default: where the mesh does. */
  to: v.optional(metres()),
  ...masked,
});

/** Fills the list with the Bernstein polynomials at `t`. */
function fillBasis(basis: Float64Array, t: number): void {
  basis[0] = 1;
  for (let degree = 1; degree < basis.length; degree++) {
    basis[degree] = t * basis[degree - 1];
    for (let at = degree - 1; at > 0; at--) basis[at] = t * basis[at - 1] + (1 - t) * basis[at];
    basis[0] *= 1 - t;
  }
}

function cage(counts: number[], offsets: Float64Array, min: number[], size: number[]): Step {
  const bases = counts.map((count) => new Float64Array(count));
  const [alongX, alongY, alongZ] = bases;
  return {
    move({ points, count }) {
      for (let at = 0; at < count; at++) {
        for (let part = 0; part < 3; part++) {
          const share = size[part] > 0 ? (points[part * BLOCK + at] - min[part]) / size[part] : 0.5;
          fillBasis(bases[part], clamp(share, 0, 1));
        }
        let x = 0;
        let y = 0;
        let z = 0;
        for (let k = 0, control = 0; k < alongZ.length; k++) {
          for (let j = 0; j < alongY.length; j++) {
            for (let i = 0; i < alongX.length; i++, control += 3) {
              const weight = alongX[i] * alongY[j] * alongZ[k];
              x += weight * offsets[control];
              y += weight * offsets[control + 1];
              z += weight * offsets[control + 2];
            }
          }
        }
        points[X + at] += x;
        points[Y + at] += y;
        points[Z + at] += z;
      }
    },
  };
}

export function lattice(
  { points, offsets, box }: v.InferOutput<typeof latticeSchema>,
  context: Context,
): Step {
  const counts = partsOf(points);
  if (offsets.length !== points.x * points.y * points.z)
    throw new WorldError(
      "invalid-argument",
      `${context.path}.offsets must have one item for each of ${counts.join(" × ")} points, got ${offsets.length}.`,
    );
  const { min, size } = box
    ? { min: partsOf(box.min), size: partsOf(box.max).map((max, part) => max - partsOf(box.min)[part]) }
    : context.extent();
  if (box && Math.min(...size) < 0)
    throw new WorldError("invalid-argument", `${context.path}.box must not have its min above its max.`);
  return cage(counts, Float64Array.from(offsets.flatMap(partsOf)), min, size);
}

/** It is a cage with one row of points. */
export function bezier(options: v.InferOutput<typeof bezierSchema>, context: Context): Step {
  const { from, length } = spanOf(options, context);
  const [along] = axesOf(options.axis);
  const counts = [0, 1, 2].map((part) => (part === along ? 4 : 1));
  return cage(
    counts,
    Float64Array.from(options.offsets.flatMap(partsOf)),
    [from, from, from],
    [length, length, length],
  );
}
