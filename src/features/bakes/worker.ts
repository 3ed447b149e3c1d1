/** Runs bakes, and lays their results on the ground. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { compileBake } from "./baked-heights.js";
import { serveBake } from "./serve-bake.js";

export const worker = {
  name: "bakes",
  layers: { bake: compileBake },
  serveBake,
} satisfies WorkerFeature;
