/** Weighs the masks of layers and materials. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { compileMasks } from "./masks.js";

export const worker = {
  name: "masks",
  compileMasks,
} satisfies WorkerFeature;
