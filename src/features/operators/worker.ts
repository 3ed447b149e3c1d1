/** Samples the game's own height and mask operators. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { compileCustom } from "./custom.js";
import { measureCustom } from "./sampling.js";
import { startOperator } from "./start.js";

export const worker = {
  name: "operators",
  layers: { custom: compileCustom },
  masks: { custom: measureCustom },
  startOperator,
} satisfies WorkerFeature;
