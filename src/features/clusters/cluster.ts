/** The `cluster` node: children in a disc around each point, in its place. They inherit its rank and attributes. */
import { cosine, sine } from "../../base/portable.js";
import type { NodeContext, NodeRunner } from "../scatter/node.js";
import { childrenOf } from "../scatter/nodes/children.js";
import { liftsChildren, type ClusterNode } from "../scatter/nodes/cluster.js";
import { chanceOf, type Points } from "../scatter/points.js";
import { withHeights } from "../scatter/survey.js";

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
    const children = childrenOf(parents, context, parentOf, births);
    yield;

    const { x, y, z, key } = children.columns;
    for (let at = 0; at < children.count; at++) {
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
      parentOf.forEach((parent, at) => (lift[at] += !y || Number.isNaN(y[at]) ? under[parent] - own[at] : 0));
    }
    return keepLucky(liftsChildren(node) ? placed.with({ lift }) : placed);
  };
}
