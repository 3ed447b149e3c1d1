/** Generates endless lakes. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { compileLakes } from "./lakes.js";

export const worker = {
  name: "lakes",
  layers: { lakes: compileLakes },
} satisfies WorkerFeature;
