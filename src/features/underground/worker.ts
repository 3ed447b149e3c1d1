/** Finds the materials of cut faces. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { RuledGeology } from "./rules.js";

export const worker = {
  name: "underground",
  geology: (terrain) => new RuledGeology(terrain),
} satisfies WorkerFeature;
