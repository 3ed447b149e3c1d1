import type { WorkerFeature } from "../../jobs/feature.js";
import { growCustomPlant } from "./grow-custom-plant.js";

export const worker = {
  name: "trees",
  jobs: { tree: growCustomPlant },
} satisfies WorkerFeature;
