/** Builds the curves of scatter's `spline` nodes. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { splineOf } from "../../base/splines/spline.js";

export const worker = {
  name: "splines",
  splineOf,
} satisfies WorkerFeature;
