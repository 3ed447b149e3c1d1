/** The scatter nodes that work in three dimensions, or with a point's size. */
import { loadWorkerPart } from "../../jobs/embedded/placement.generated.js";
import type { Feature } from "../feature.js";
import { nodeSchemaOf, scatterSchemaOf, type NodeSchema } from "../scatter/layers.js";
import { holdItem } from "./hold.js";
import { isPlacing, PLACEMENT_SCHEMAS, planNode } from "./nodes.js";
import { worker } from "./worker.js";

export interface Placement {
  /** Of all nodes, with those of this feature. */
  readonly nodeSchema: NodeSchema;
  readonly owns: typeof isPlacing;
  readonly plan: typeof planNode;
  readonly hold: typeof holdItem;
}

const nodeSchema = nodeSchemaOf(PLACEMENT_SCHEMAS);

export const feature: Feature = {
  ...worker,
  loadWorkerPart,
  schemas: { scatter: scatterSchemaOf(nodeSchema) },
  placement: { nodeSchema, owns: isPlacing, plan: planNode, hold: holdItem },
};
