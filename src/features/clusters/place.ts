/** The `place` sampler. Its points are named as their places are: by a square of the rule's spacing, and a number there. */
import type * as v from "valibot";
import type { NodeContext, NodeRunner } from "../scatter/node.js";
import type { placeNodeSchema } from "../scatter/nodes/place.js";
import { PointWriter } from "../scatter/points.js";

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
