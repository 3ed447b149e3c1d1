/** The `lakes` layer. */
import { loadWorkerPart } from "../../jobs/embedded/lakes.generated.js";
import type { Feature } from "../feature.js";
import { lakesSchema } from "./lakes.js";
import { worker } from "./worker.js";

export const feature: Feature = {
  ...worker,
  loadWorkerPart,
  layerSchemas: [lakesSchema],
};
