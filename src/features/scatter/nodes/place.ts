/** The keys of the `place` sampler. The feature "clusters" runs it. */
import { name } from "../../../base/schema.js";
import { nodeOf } from "../node.js";

/** Makes one point in the middle of each place of a rule, turned as the place is. Follow it with a `cluster` or a `prefab` to furnish the plot. */
export const placeNodeSchema = nodeOf("place", {
  /** The name of one of the definition's `places`. */
  rule: name(),
});
