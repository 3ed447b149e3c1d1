/** Runs scatter's `spline` nodes. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { compileSpline, measureSplineNode } from "./spline-node.js";

export const worker = {
  name: "splines",
  splineSampler: { compile: compileSpline, measure: measureSplineNode },
} satisfies WorkerFeature;
