/** The `cluster` node: children in a disc around each point, in its place. They inherit its rank and attributes. */
import type * as v from "valibot";
import { cosine, sine } from "../../../base/portable.js";
import { integerIn, numberIn } from "../../../base/schema.js";
import { inputEntry, nodeOf, spanOf, type NodeContext, type NodeRunner } from "../node.js";
import { chanceOf, keyOf } from "../points.js";
import { SURVEYED } from "../survey.js";

export const MAX_CHILDREN = 256;

/** Replaces each point with children that inherit its attributes, up to three generations deep. */
export const clusterSchema = nodeOf("cluster", {
  ...inputEntry,
  /** The least and the most children. */
  count: spanOf(integerIn(0, MAX_CHILDREN)),
  /** How far from their parent they may lie. */
  radius: numberIn(0, 1024),
});

export function compileCluster(node: v.InferOutput<typeof clusterSchema>, context: NodeContext): NodeRunner {
  const [least, most] = node.count;
  const [counts, reaches, headings] = ["count", "reach", "heading"].map((name) => context.stream(name));
  return function* ([parents]) {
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
    return children;
  };
}
