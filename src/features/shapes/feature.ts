/** The layers that give each height a new one, such as `terrace` and `curve`. */
import { staged } from "../../terrain/staged.js";
import { loadWorkerPart } from "../../jobs/embedded/shapes.generated.js";
import type { Feature } from "../feature.js";
import { shapeSchemas } from "./shapes.js";
import { worker } from "./worker.js";

export const feature: Feature = {
  ...worker,
  loadWorkerPart,
  layerSchemas: shapeSchemas.map(staged),
};
