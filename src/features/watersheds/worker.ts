/** Generates endless rivers. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { compileEndlessRivers } from "./layer.js";

export const worker = {
  name: "watersheds",
  layers: { endlessRivers: compileEndlessRivers },
} satisfies WorkerFeature;
