/** A definition's `collapse`: ground that is cut loose falls, and fills can slump. */
import type { Feature } from "../feature.js";
import { dropLoose } from "./drop-loose.js";
import { pour } from "./heap.js";
import { checkCollapse, collapseSchema } from "./schema.js";

export const feature: Feature = {
  name: "collapse",
  schemas: { collapse: collapseSchema },
  check: checkCollapse,
  dropLoose,
  pour,
};
