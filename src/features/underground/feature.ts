/** A definition's `underground`. */
import type { Feature } from "../feature.js";
import { undergroundSchema } from "./rules.js";
import { worker } from "./worker.js";

export const feature: Feature = { ...worker, schemas: { underground: undergroundSchema } };
