/** The keys of the `cluster` node. The feature "clusters" runs it. */
import * as v from "valibot";
import { flag, integerIn, numberIn, vector } from "../../../base/schema.js";
import { inputEntry, MAX_CHILDREN, nodeOf, spanOf } from "../node.js";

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
