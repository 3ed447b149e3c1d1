/** Generates regions, gullies and stamps. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { compileGullies } from "./gullies.js";
import { compileRegions, measureRegions } from "./regions.js";
import { compileStamps } from "./stamps/stamps.js";

export const worker = {
  name: "landforms",
  layers: { regions: compileRegions, gullies: compileGullies, stamps: compileStamps },
  masks: { region: measureRegions },
} satisfies WorkerFeature;
