/** The room that a point takes: an upright box on its root, turned and scaled with it. */
import * as v from "valibot";
import { lengthOf } from "../../base/geometry.js";
import { cosine, sine } from "../../base/portable.js";
import { numberIn } from "../../base/schema.js";
import { inputEntry, nodeOf, type NodeContext, type NodeRunner } from "../scatter/node.js";
import { compileDensity, conditionEntries } from "../scatter/nodes/filters.js";
import type { Planned, Planning } from "../scatter/planning.js";
import { Points } from "../scatter/points.js";
import { SURVEYED } from "../scatter/survey.js";

/** Along each side of a footprint. */
const PROBES = [-1, 0, 1];

const size = numberIn(0, 1024);

/** Gives each point a box, for `separate` and `fit`. It stands on the root, and is turned and scaled with the point. */
export const boundsSchema = nodeOf("bounds", {
  ...inputEntry,
  /** Along the point's own x. */
  width: size,
  /** Along its z. Default: its width. */
  depth: v.optional(size),
  /** Of the box. Without one, it reaches up and down without end. */
  height: v.optional(size),
});

/** Judges the ground at nine places under each point's bounds, and multiplies its `density` by the mean. */
export const fitSchema = nodeOf("fit", {
  ...inputEntry,
  ...conditionEntries,
  /** A point with a lower mean is dropped. */
  least: v.optional(numberIn(0, 1), 0.5),
});

type BoundsNode = v.InferOutput<typeof boundsSchema>;

/** A point's bounds on the map. `cos` and `sin` are of its yaw. */
export interface Footprint {
  readonly x: number;
  readonly z: number;
  readonly halfX: number;
  readonly halfZ: number;
  readonly cos: number;
  readonly sin: number;
}

export function footprintsOf(points: Points): (at: number) => Footprint {
  const { x, z } = points.columns;
  const [sizeX, sizeZ, scale, width, yaw] = ["boundsX", "boundsZ", "scale", "width", "yaw"].map((name) =>
    points.read(name),
  );
  return (at) => {
    const half = (scale[at] * width[at]) / 2;
    const [halfX, halfZ] = [(sizeX[at] || 0) * half, (sizeZ[at] || 0) * half];
    return { x: x[at], z: z[at], halfX, halfZ, cos: cosine(yaw[at]), sin: sine(yaw[at]) };
  };
}

export function planBounds({ width, depth = width }: BoundsNode, { flow }: Planning): Planned {
  flow.extent = lengthOf(width, 0, depth) / 2;
  return {};
}

export function compileBounds({ width, depth = width, height = Infinity }: BoundsNode): NodeRunner {
  return ([points]) => {
    const [boundsX, boundsY, boundsZ] = [width, height, depth].map((value) => points.map(() => value));
    return points.with({ boundsX, boundsY, boundsZ });
  };
}

export function compileFit(node: v.InferOutput<typeof fitSchema>, context: NodeContext): NodeRunner {
  const weigh = compileDensity(node, context);
  const offsets = PROBES.flatMap((along) => PROBES.map((across) => [across, along]));
  return function* ([points], query) {
    const owners = Int32Array.from({ length: points.count * offsets.length }, (_, at) => at / offsets.length);
    const probes = points.pick(owners, [...SURVEYED, "density"]);
    const footprintAt = footprintsOf(points);
    owners.forEach((owner, at) => {
      const { halfX, halfZ, cos, sin } = footprintAt(owner);
      const [across, along] = offsets[at % offsets.length];
      probes.columns.x[at] += across * halfX * cos + along * halfZ * sin;
      probes.columns.z[at] += along * halfZ * cos - across * halfX * sin;
    });
    const weighing = weigh([probes], query);
    const values = (weighing instanceof Points ? weighing : yield* weighing).read("density");
    const sums = new Float64Array(points.count);
    owners.forEach((owner, at) => (sums[owner] += values[at]));
    const density = points.read("density").map((own, at) => (own * sums[at]) / offsets.length);
    return points.with({ density }).filter((at) => sums[at] / offsets.length >= node.least);
  };
}
