/** A definition's `underground`. */
import { loadWorkerPart } from "../../jobs/embedded/underground.generated.js";
import type { Feature } from "../feature.js";
import { undergroundSchema } from "./rules.js";
import { worker } from "./worker.js";

export const feature: Feature = {
  ...worker,
  loadWorkerPart,
  schemas: { underground: undergroundSchema },
  plan({ definition, parts }) {
    parts.underground = definition.underground;
  },
};
