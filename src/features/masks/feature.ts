/** The `where` lists of layers and materials. Their schema is the core's, since the schemas of other features hold it. */
import { loadWorkerPart } from "../../jobs/embedded/masks.generated.js";
import { biomeNamesOf } from "../../terrain/climate.js";
import type { Feature } from "../feature.js";
import { checkBiomeNames } from "./biome-names.js";
import { worker } from "./worker.js";

export const feature: Feature = {
  ...worker,
  loadWorkerPart,
  check: (definition) => checkBiomeNames({ ...definition, subgraphs: [] }, biomeNamesOf(definition)),
  // The masks of subgraphs are only known once scatter has filled in their parameters.
  prepare: ({ parts, definition }) => checkBiomeNames(parts, biomeNamesOf(definition)),
};
