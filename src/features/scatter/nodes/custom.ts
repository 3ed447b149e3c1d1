/** The keys of the `custom` node. The feature "visitors" runs it. */
import type * as v from "valibot";
import { useEntries } from "../../../terrain/custom/use.js";
import { requireHook, type TerrainFeature } from "../../../terrain/feature.js";
import { inputEntry, nodeOf, type AttributeType } from "../node.js";

/** One of the game's own point operators. */
export const customNodeSchema = nodeOf("custom", { ...inputEntry, ...useEntries });

/** With what the planner has learned of it. */
export type CustomNode = v.InferOutput<typeof customNodeSchema> & {
  readonly reach?: number;
  /** All that its points have when they leave it. */
  readonly attributes?: readonly (readonly [name: string, type: AttributeType])[];
};

export function operatorStarterOf(
  features: readonly TerrainFeature[],
): Required<TerrainFeature>["startOperator"] {
  return requireHook(features, "startOperator", ({ startOperator }) => startOperator);
}
