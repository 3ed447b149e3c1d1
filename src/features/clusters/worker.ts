/** Runs scatter's `cluster` and `place` nodes, of which prefabs are made. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { compileCluster } from "./cluster.js";
import { compilePlaceNode } from "./place.js";

export const worker = {
  name: "clusters",
  nodes: { cluster: compileCluster, place: compilePlaceNode },
} satisfies WorkerFeature;
