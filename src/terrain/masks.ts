/** Masks say where a layer or a material applies. Each is a smooth step over one measure; a list multiplies. */
import * as v from "valibot";
import type { Plane, Ramp } from "../kernels/types.js";
import type { Workspace } from "../kernels/workspace.js";
import { distanceToArea } from "../math/geometry.js";
import { boundsOf, distanceToPolygon } from "../math/polygon.js";
import { coordinate, fields, kinds, listOf, name, numberIn } from "../math/schema.js";
import { disturbanceSchema, Fractal } from "./fractal.js";

const MAX_MASKS = 8;
const MAX_CORNERS = 256;

export const cornersSchema = listOf(fields({ x: coordinate(), z: coordinate() }), 3, MAX_CORNERS);

function rampEntries(bound: v.GenericSchema<number>) {
  return {
    /** The mask is 0 here and on the far side from `to`. */
    from: bound,
    /** The mask is 1 here and beyond. It may be below `from`, or equal to it for a hard edge. */
    to: bound,
    /** Noise added to the measure, in the measure's unit, so that the edge wanders. */
    jitter: v.optional(disturbanceSchema),
  };
}

const heightMask = fields({ by: v.literal("height"), ...rampEntries(coordinate()) });
const slopeMask = fields({
  by: v.literal("slope"),
  ...rampEntries(numberIn(0, Math.PI / 2, "an angle in radians, from 0 to π/2")),
});
const distanceMask = fields({
  by: v.literal("distance"),
  x: v.optional(coordinate(), 0),
  z: v.optional(coordinate(), 0),
  ...rampEntries(coordinate()),
});
const noiseMask = fields({
  by: v.literal("noise"),
  wavelength: disturbanceSchema.entries.wavelength,
  octaves: disturbanceSchema.entries.octaves,
  /** Masks with one name and wavelength share a pattern. */
  name: v.optional(name()),
  ...rampEntries(numberIn(-2, 2)),
});
const curvatureMask = fields({ by: v.literal("curvature"), ...rampEntries(numberIn(-100, 100)) });
const polygonMask = fields({
  by: v.literal("polygon"),
  points: cornersSchema,
  ...rampEntries(coordinate()),
  from: v.optional(coordinate(), 0),
  to: v.optional(coordinate(), 0),
});

/** Layers cannot ask for the slope or the curvature, which are only known once all of them have been added. */
export const layerMasksSchema = listOf(
  kinds("by", [heightMask, distanceMask, noiseMask, polygonMask]),
  1,
  MAX_MASKS,
);
export const materialMasksSchema = listOf(
  kinds("by", [heightMask, slopeMask, curvatureMask, distanceMask, noiseMask, polygonMask]),
  1,
  MAX_MASKS,
);

/** One condition of a `where` list. */
export type Mask = v.InferInput<typeof materialMasksSchema>[number];
export type ResolvedMask = v.InferOutput<typeof materialMasksSchema>[number];

/** Steep enough to be a step, and still finite in float32 after any height is multiplied by it. */
const HARD_EDGE = 1e9;

function writeMeasure(workspace: Workspace, measure: (x: number, z: number) => number): Plane {
  const { xs, zs, stride, rows, isScattered, maskInput } = workspace;
  for (let row = 0, index = 0; row < rows; row++) {
    for (let column = 0; column < stride; column++, index++)
      maskInput[index] = measure(xs[column], zs[isScattered ? column : row]);
  }
  return maskInput;
}

/** How far inside the polygon a sample lies. Far outside, where the mask is level, the distance to its bounds will do. */
function measurePolygon({ points, from, to, jitter }: v.InferOutput<typeof polygonMask>) {
  const bounds = boundsOf(points);
  const reach = Math.max(-from, -to, 0) + 2 * Math.abs(jitter?.amplitude ?? 0);
  const depthAt = (x: number, z: number): number => {
    const outside = distanceToArea(x, z, bounds);
    return outside > reach ? -outside : -distanceToPolygon(x, z, points);
  };
  return (workspace: Workspace): Plane => writeMeasure(workspace, depthAt);
}

/** Returns the function that finds, or writes, the plane that holds a mask's measure. */
function compileMeasure(
  mask: ResolvedMask,
  seed: number,
  stream: string,
): (workspace: Workspace, heights: Plane) => Plane {
  switch (mask.by) {
    case "height":
      return (_workspace, heights) => heights;
    case "slope":
      return (workspace) => workspace.slope;
    case "curvature":
      return (workspace) => workspace.curvature;
    case "distance":
      return (workspace) =>
        writeMeasure(workspace, (x, z) =>
          Math.sqrt((x - mask.x) * (x - mask.x) + (z - mask.z) * (z - mask.z)),
        );
    case "polygon":
      return measurePolygon(mask);
    case "noise": {
      const pattern = mask.name === undefined ? stream : `mask/${mask.name}`;
      const noise = new Fractal({ ...mask, amplitude: 1 }, seed, `${pattern}/${mask.wavelength}`);
      return (workspace) => {
        noise.writeTo(workspace, workspace.maskInput);
        return workspace.maskInput;
      };
    }
  }
}

/** Writes the product of the masks to `workspace.mask`. Slope and curvature masks read the planes of those names. */
export type MaskWriter = (workspace: Workspace, heights: Plane) => void;

export function compileMasks(masks: readonly ResolvedMask[], seed: number, owner: string): MaskWriter {
  const steps = masks.map((mask) => {
    const stream = `${owner}/mask/${mask.by}`;
    const span = mask.to - mask.from;
    const ramp: Ramp = { from: mask.from, perUnit: Math.abs(span) < 1 / HARD_EDGE ? HARD_EDGE : 1 / span };
    const jitter = mask.jitter && new Fractal(mask.jitter, seed, `${stream}/jitter`);
    return { measure: compileMeasure(mask, seed, stream), ramp, jitter };
  });

  return (workspace, heights) => {
    workspace.fill(workspace.mask, 1);
    for (const { measure, ramp, jitter } of steps) {
      let values = measure(workspace, heights);
      if (jitter) {
        if (values !== workspace.maskInput) workspace.maskInput.set(values.subarray(0, workspace.count));
        values = workspace.maskInput;
        jitter.addTo(workspace, values);
      }
      workspace.kernels.multiplyByRamp(workspace, workspace.mask, values, ramp);
    }
  };
}
