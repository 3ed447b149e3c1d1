/** The `place` sampler. Its points are named as their places are: by a square of the rule's spacing, and a number there. */
import type * as v from "valibot";
import { name } from "../../../base/schema.js";
import { nodeOf, type NodeContext, type NodeRunner } from "../node.js";
import { PointWriter } from "../points.js";

/** Makes one point in the middle of each place of a rule, turned as the place is. Follow it with a `cluster` or a `prefab` to furnish the plot. */
export const placeNodeSchema = nodeOf("place", {
  /** The name of one of the definition's `places`. */
  rule: name(),
});

export function compilePlaceNode(
  { rule }: v.InferOutput<typeof placeNodeSchema>,
  context: NodeContext,
): NodeRunner {
  return (_, { area }) => {
    const writer = new PointWriter(context.origin);
    const plots = context.terrain.earthworks?.plotsIn?.(area, rule) ?? [];
    // The lowest rank is seen from furthest.
    for (const { x, z, address } of plots) writer.add(x, z, { x: address[1], z: address[2] }, address[3], 0);
    return writer.finish().with({ yaw: Float64Array.from(plots, ({ yaw }) => yaw) });
  };
}
