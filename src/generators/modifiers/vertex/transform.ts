import * as v from "valibot";
import type { Vec3 } from "../../../base/geometry.js";
import { fields, vector } from "../../../base/schema.js";
import { IDENTITY, readMatrix, type MatrixInput } from "../../meshes/matrix.js";
import { partsOf, X, Y, Z, type Context, type Step } from "../block.js";
import { center, masked, metres, point, radians } from "../keys.js";

export const transformSchema = fields({
  /** Scales, then rotates, then moves. */
  op: v.literal("transform"),
  /** One factor, or one for each axis. A negative one mirrors. Default 1. */
  scale: v.optional(
    v.lazy((scale) => (typeof scale === "object" ? point() : metres())) as v.GenericSchema<number | Vec3>,
    1,
  ),
  /** Angles about the axes, as a Babylon mesh's `rotation`. */
  rotation: v.optional(vector(radians()), { x: 0, y: 0, z: 0 }),
  /** How far it moves. */
  translation: center(),
  /** What it scales and rotates about. Default: the mesh's origin. */
  center: center(),
  /** Sixteen numbers, or a Babylon `Matrix`. It is applied last. */
  matrix: v.optional(v.custom<MatrixInput>(() => true)),
  ...masked,
});

/** The matrix that applies `first` and then `second`. */
export function compose(first: readonly number[], second: readonly number[]): number[] {
  return IDENTITY.map((_, at) =>
    [0, 1, 2, 3].reduce((sum, k) => sum + first[at - (at % 4) + k] * second[4 * k + (at % 4)], 0),
  );
}

function turnAbout(axis: number, angle: number): number[] {
  const [u, w, matrix] = [(axis + 1) % 3, (axis + 2) % 3, [...IDENTITY]];
  matrix[5 * u] = matrix[5 * w] = Math.cos(angle);
  matrix[4 * u + w] = Math.sin(angle);
  matrix[4 * w + u] = -Math.sin(angle);
  return matrix;
}

const shiftBy = (parts: number[]): number[] => [...IDENTITY.slice(0, 12), ...parts, 1];

export function matrixStep(matrix: readonly number[]): Step {
  const m = Float64Array.from(matrix);
  return {
    matrix,
    move({ points, count }) {
      for (let at = 0; at < count; at++) {
        const x = points[X + at];
        const y = points[Y + at];
        const z = points[Z + at];
        points[X + at] = x * m[0] + y * m[4] + z * m[8] + m[12];
        points[Y + at] = x * m[1] + y * m[5] + z * m[9] + m[13];
        points[Z + at] = x * m[2] + y * m[6] + z * m[10] + m[14];
      }
    },
  };
}

export function transform(options: v.InferOutput<typeof transformSchema>, { path }: Context): Step {
  const { scale, rotation, translation, center, matrix = IDENTITY } = options;
  const factors = typeof scale === "number" ? [scale, scale, scale] : partsOf(scale);
  const matrices = [
    shiftBy(partsOf(center).map((part) => -part)),
    IDENTITY.map((part, at) => part * (factors[at >> 2] ?? 1)),
    turnAbout(2, rotation.z),
    turnAbout(0, rotation.x),
    turnAbout(1, rotation.y),
    shiftBy(partsOf(center)),
    shiftBy(partsOf(translation)),
    readMatrix(`${path}.matrix`, matrix),
  ];
  return matrixStep(matrices.reduce(compose));
}
