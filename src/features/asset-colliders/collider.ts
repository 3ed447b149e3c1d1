/** The solid shape that a definition gives an asset. */
import * as v from "valibot";
import { fields, integerIn, kinds, listOf, numberIn, vector } from "../../base/schema.js";
import type { AssetCollider } from "../scatter/assets.js";

const MAX_HULL_POINTS = 256;
const MAX_TRIANGLES = 20_000;
const length = numberIn(0.01, 200);

export function triplesOf(
  item: v.GenericSchema<number>,
  least: number,
  most: number,
): v.GenericSchema<number[]> {
  return v.pipe(
    listOf(item, 3 * least, 3 * most),
    v.check((list) => list.length % 3 === 0, "must have a multiple of three numbers."),
  );
}

const capsuleSchema = fields({
  /** At a scale of 1. */
  radius: length,
  /** From the root to its top. */
  height: length,
});

const shapeSchema = kinds("type", [
  fields({
    type: v.literal("box"),
    /** Along the asset's own axes. */
    size: vector(length),
    /** From the root. Default: the box stands on the root. */
    center: v.optional(vector(numberIn(-200, 200))),
  }),
  fields({
    type: v.literal("hull"),
    /** x, y and z of each point, from the root. The shape is their convex hull. */
    points: triplesOf(numberIn(-200, 200), 4, MAX_HULL_POINTS),
  }),
  fields({
    type: v.literal("mesh"),
    /** x, y and z of each vertex, from the root. */
    positions: triplesOf(numberIn(-200, 200), 3, 3 * MAX_TRIANGLES),
    /** Three vertices for each triangle. It is solid from both sides. */
    indices: triplesOf(integerIn(0, 3 * MAX_TRIANGLES), 1, MAX_TRIANGLES),
  }),
]);

export const colliderSchema = v.lazy((input) => {
  if (input === false) return v.literal(false);
  return typeof input === "object" && input !== null && "type" in input ? shapeSchema : capsuleSchema;
});

function around(points: readonly number[]): AssetCollider {
  let [squared, height] = [0, 0];
  for (let at = 0; at < points.length; at += 3) {
    squared = Math.max(squared, points[at] * points[at] + points[at + 2] * points[at + 2]);
    height = Math.max(height, points[at + 1]);
  }
  return { radius: Math.sqrt(squared), height, points };
}

/** `refuse` throws. */
export function resolveCollider(
  collider: Exclude<v.InferOutput<typeof colliderSchema>, false>,
  refuse: (fault: string) => never,
): AssetCollider {
  if (!("type" in collider)) return collider;
  if (collider.type === "hull") return around(collider.points);
  if (collider.type === "mesh") {
    const { positions, indices } = collider;
    const stray = indices.find((index) => 3 * index >= positions.length);
    if (stray !== undefined)
      refuse(`has a collider of ${positions.length / 3} vertices, and an index of ${stray}.`);
    return { ...around(positions), indices };
  }
  const { size, center = { x: 0, y: size.y / 2, z: 0 } } = collider;
  const corners = Array.from({ length: 8 }, (_, corner) =>
    (["x", "y", "z"] as const).map((axis, bit) => center[axis] + (((corner >> bit) & 1) - 0.5) * size[axis]),
  );
  return around(corners.flat());
}
