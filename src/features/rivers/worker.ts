/** Cuts the beds of the rivers that a bake has traced. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { compileRivers } from "./rivers.js";

export const worker = {
  name: "rivers",
  layers: { rivers: compileRivers },
} satisfies WorkerFeature;
