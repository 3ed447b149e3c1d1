/** A definition's `prefabs`, and the scatter nodes that they are made of. */
import { loadWorkerPart } from "../../jobs/embedded/clusters.generated.js";
import { checkUniqueNames } from "../../world/references.js";
import type { Feature } from "../feature.js";
import { builtLayersOf } from "./built-layers.js";
import { kinOf } from "./kin.js";
import { prefabsSchema } from "./prefabs.js";
import { wirePrefab } from "./wire-prefab.js";
import { worker } from "./worker.js";

export interface Clusters {
  readonly wirePrefab: typeof wirePrefab;
  readonly builtLayersOf: typeof builtLayersOf;
  readonly kinOf: typeof kinOf;
}

export const feature: Feature = {
  ...worker,
  loadWorkerPart,
  schemas: { prefabs: prefabsSchema },
  check: ({ prefabs = [] }) => checkUniqueNames(prefabs, "prefabs"),
  clusters: { wirePrefab, builtLayersOf, kinOf },
};
