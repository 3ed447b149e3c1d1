/** Runs scatter's `spline` nodes. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { compileSpline } from "./spline-node.js";

export const worker = {
  name: "splines",
  nodes: { spline: compileSpline },
} satisfies WorkerFeature;
