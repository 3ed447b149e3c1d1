/** The `cluster` node: children in a disc around each point, in its place. They inherit its rank and attributes. */
import * as v from "valibot";
import { cosine, sine } from "../../../base/portable.js";
import { flag, integerIn, numberIn, vector } from "../../../base/schema.js";
import { inputEntry, nodeOf, spanOf, type NodeContext, type NodeRunner } from "../node.js";
import { chanceOf, keyOf, type Points } from "../points.js";
import { SURVEYED, withHeights } from "../survey.js";

export const MAX_CHILDREN = 256;

export const offsetSchema = vector(numberIn(-1024, 1024));

export const placementEntries = {
  /** From the parent, turned and scaled as that is. Its y lifts the children off the ground. */
  offset: v.optional(offsetSchema),
  /** That each child is there. Default 1. */
  chance: v.optional(numberIn(0, 1)),
  /** Whether the children's height counts from the parent's root, and not from the ground under each. Default false. */
  rigid: v.optional(flag()),
};

/** Replaces each point with children that inherit its attributes, up to three generations deep. */
export const clusterSchema = nodeOf("cluster", {
  ...inputEntry,
  /** The least and the most children. */
  count: spanOf(integerIn(0, MAX_CHILDREN)),
  /** How far from their parent they may lie. */
  radius: numberIn(0, 1024),
  ...placementEntries,
});

export interface ClusterNode extends v.InferOutput<typeof clusterSchema> {
  /** With an offset, the planner says how far from its parent a child can lie. */
  readonly reach?: number;
}

export function liftsChildren({ offset, rigid }: ClusterNode): boolean {
  return Boolean(offset?.y || rigid);
}

/** Moves children that have just been made, and returns how far above their parent's ground each is. */
function shift(children: Points, { offset = { x: 0, y: 0, z: 0 } }: ClusterNode): Float64Array {
  const { x, z } = children.columns;
  const [yaw, scale, lift] = ["yaw", "scale", "lift"].map((name) => children.read(name));
  return children.map((at) => {
    const [along, across] = [scale[at] * cosine(yaw[at]), scale[at] * sine(yaw[at])];
    x[at] += offset.x * along + offset.z * across;
    z[at] += offset.z * along - offset.x * across;
    return lift[at] + offset.y * scale[at];
  });
}

export function compileCluster(node: ClusterNode, context: NodeContext): NodeRunner {
  const [least, most] = node.count;
  const [counts, reaches, headings, lucks] = ["count", "reach", "heading", "chance"].map((name) =>
    context.stream(name),
  );
  const { chance = 1 } = node;
  return function* ([input]) {
    const parents = node.rigid ? yield* withHeights(context.terrain, input) : input;
    const [parentOf, births]: number[][] = [[], []];
    parents.columns.key.forEach((key, parent) => {
      const count = least + Math.floor(chanceOf(key, counts) * (most - least + 1));
      for (let birth = 0; birth < count; birth++) {
        parentOf.push(parent);
        births.push(birth);
      }
    });
    const children = parents.pick(parentOf, SURVEYED);
    yield;

    // `pick` made these columns, so they are still ours to write.
    const { x, z, origin, cellX, cellZ, ordinal, key } = children.columns;
    for (let at = 0; at < children.count; at++) {
      origin[at] = context.childOrigin(origin[at]);
      ordinal[at] = ordinal[at] * MAX_CHILDREN + births[at];
      key[at] = keyOf(context.originKey(origin[at]), cellX[at], cellZ[at], ordinal[at]);
      const reach = node.radius * Math.sqrt(chanceOf(key[at], reaches));
      const heading = 2 * Math.PI * chanceOf(key[at], headings);
      x[at] += reach * cosine(heading);
      z[at] += reach * sine(heading);
      if (at % 1024 === 1023) yield;
    }
    const keepLucky = (all: Points): Points =>
      chance === 1 ? all : all.filter((at) => chanceOf(key[at], lucks) < chance);
    if (!node.offset && !node.rigid) return keepLucky(children);
    const lift = shift(children, node);
    const placed = node.rigid ? yield* withHeights(context.terrain, children) : children;
    if (node.rigid) {
      const [under, own] = [parents.read("height"), placed.read("height")];
      parentOf.forEach((parent, at) => (lift[at] += under[parent] - own[at]));
    }
    return keepLucky(liftsChildren(node) ? placed.with({ lift }) : placed);
  };
}
