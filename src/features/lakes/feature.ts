/** The `lakes` layer. */
import type { Feature } from "../feature.js";
import { lakesSchema } from "./lakes.js";
import { worker } from "./worker.js";

export const feature: Feature = {
  ...worker,
  layerSchemas: [lakesSchema],
};
