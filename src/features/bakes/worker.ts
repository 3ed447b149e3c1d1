/** Runs bakes, and lays their results on the ground. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { startBake } from "./bake.js";
import { compileBake } from "./baked-heights.js";

export const worker = {
  name: "bakes",
  layers: { bake: compileBake },
  bake: startBake,
} satisfies WorkerFeature;
