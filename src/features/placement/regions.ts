/** Regions of space, and the nodes that fill them and cut by them. */
import * as v from "valibot";
import { intersectAreas, joinBoxes, touches, type Area, type Box } from "../../base/geometry.js";
import {
  elevation,
  fields,
  flag,
  kinds,
  listOf,
  numberIn,
  oneOf,
  quaternion,
  vector,
  volumeCoordinate,
} from "../../base/schema.js";
import { Capsule, NO_ROTATION, RoundedBox } from "../../base/solids.js";
import { inputEntry, nodeOf, type NodeContext, type NodeRunner } from "../scatter/node.js";
import { jitterPoints, SAMPLER_CELL } from "../scatter/nodes/samplers.js";
import { filterInSteps } from "../scatter/nodes/sets.js";
import type { Planned, Planning } from "../scatter/planning.js";
import { chanceOf, PointWriter } from "../scatter/points.js";
import { rootsOf } from "./frames.js";
import { meshSchema, Plumbed } from "./triangles.js";

const MAX_SIZE = 32_768;

const shared = {
  /** How it joins the shapes before it. The first always adds. */
  blend: v.optional(oneOf(["union", "intersection", "difference"]), "union"),
};
/** Its middle. */
const center = vector(volumeCoordinate(), elevation());

const shapesSchema = listOf(
  kinds("type", [
    fields({
      /** A box. */
      type: v.literal("box"),
      center,
      /** Along its own axes. */
      size: vector(numberIn(0.01, MAX_SIZE)),
      /** A quaternion. Default: none. */
      rotation: v.optional(quaternion()),
      ...shared,
    }),
    fields({
      /** A ball. */
      type: v.literal("sphere"),
      center,
      /** From its middle to its surface. */
      radius: numberIn(0.01, MAX_SIZE),
      ...shared,
    }),
    fields({
      /** All that a closed mesh holds. */
      type: v.literal("mesh"),
      /** Up to 100,000 triangles. */
      mesh: meshSchema,
      ...shared,
    }),
  ]),
  1,
  256,
);

/** Makes points all through a region of space, whether that is air or rock. */
export const volumeNodeSchema = nodeOf("volume", {
  /** They are blended in order. */
  shapes: shapesSchema,
  /** Points per cubic metre. */
  density: numberIn(0, 256),
});

/** Keeps the points whose roots lie in a region of space. */
export const insideSchema = nodeOf("inside", {
  ...inputEntry,
  /** They are blended in order. */
  shapes: shapesSchema,
  /** Keeps the others instead. Default false. */
  invert: v.optional(flag()),
});

type Shape = v.InferOutput<typeof shapesSchema>[number];
type VolumeNode = v.InferOutput<typeof volumeNodeSchema>;

interface Region {
  readonly bounds: Box;
  readonly holds: (x: number, y: number, z: number) => boolean;
}

function regionOfShape(shape: Shape): Region {
  if (shape.type === "mesh") {
    const mesh = new Plumbed(shape.mesh);
    return {
      bounds: mesh.bounds,
      holds: (x, y, z) => mesh.crossingsAt(x, z).filter((spot) => spot.y > y).length % 2 === 1,
    };
  }
  const solid =
    shape.type === "box"
      ? new RoundedBox(shape.center, shape.size, shape.rotation ?? NO_ROTATION)
      : new Capsule(shape.center, shape.center, shape.radius);
  return { bounds: solid.bounds, holds: (x, y, z) => solid.distance(x, y, z) <= 0 };
}

function regionOf(shapes: readonly Shape[]): Region {
  const parts = shapes.map((shape, at) => ({ ...regionOfShape(shape), blend: at ? shape.blend : "union" }));
  return {
    bounds: parts.flatMap(({ blend, bounds }) => (blend === "union" ? bounds : [])).reduce(joinBoxes),
    holds: (x, y, z) =>
      parts.reduce((isIn, { blend, holds }) => {
        if (blend === "union") return isIn || holds(x, y, z);
        return isIn && holds(x, y, z) === (blend === "intersection");
      }, false),
  };
}

function areaOf({ min, max }: Box): Area {
  return { minX: min.x, minZ: min.z, maxX: max.x, maxZ: max.z };
}

export function planVolume(node: VolumeNode, planning: Planning): Planned {
  const { min, max } = regionOf(node.shapes).bounds;
  const density = node.density * (max.y - min.y);
  planning.addSampler(SAMPLER_CELL, 0);
  Object.assign(planning.flow, {
    density,
    total: density * (max.x - min.x) * (max.z - min.z),
    isAloft: true,
  });
  return {};
}

export function compileVolume(node: VolumeNode, context: NodeContext): NodeRunner {
  const { bounds, holds } = regionOf(node.shapes);
  const [places, heights] = [context.stream("places"), context.stream("heights")];
  const depth = bounds.max.y - bounds.min.y;
  return function* (_, query) {
    if (!touches(query.area, areaOf(bounds))) return new PointWriter(context.origin).finish();
    const area = intersectAreas(query.area, areaOf(bounds));
    const points = yield* jitterPoints(node.density * depth, places, context.origin, { ...query, area });
    const { x, z, key } = points.columns;
    const y = points.map((at) => bounds.min.y + depth * chanceOf(key[at], heights));
    return yield* filterInSteps(points.with({ y }), (at) => holds(x[at], y[at], z[at]));
  };
}

export function compileInside(
  { shapes, invert = false }: v.InferOutput<typeof insideSchema>,
  { terrain }: NodeContext,
): NodeRunner {
  const { holds } = regionOf(shapes);
  return function* ([input]) {
    const { points, roots } = yield* rootsOf(terrain, input);
    const { x, z } = points.columns;
    return yield* filterInSteps(points, (at) => holds(x[at], roots[at], z[at]) !== invert);
  };
}
