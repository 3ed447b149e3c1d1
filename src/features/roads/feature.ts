/** A definition's `sites` and `roads`. */
import { loadWorkerPart } from "../../jobs/embedded/roads.generated.js";
import type { Feature } from "../feature.js";
import { checkUniqueNames } from "../../world/references.js";
import { describeRoads, ownRoadsIn } from "./describe-roads.js";
import { checkWorks, describeSites, layWorks } from "./lay-works.js";
import { addRoadMaterial } from "./road-material.js";
import { roadsSchema, sitesSchema } from "./schema.js";
import { worker } from "./worker.js";

export const feature: Feature = {
  ...worker,
  loadWorkerPart,
  schemas: { sites: sitesSchema, roads: roadsSchema },
  check(definition) {
    const unpainted = (definition.roads ?? []).findIndex(({ material }) => material === undefined);
    if (unpainted >= 0) addRoadMaterial(definition, `roads[${unpainted}]`);
    for (const key of ["sites", "roads"] as const) checkUniqueNames(definition[key] ?? [], key);
  },
  prepare({ definition, steps }) {
    const order = checkWorks(definition);
    steps.push({
      weight: 0,
      makes: "works",
      run: async (recipe, { signal }, workspace) => ({
        works: await layWorks(recipe, order, workspace, signal),
      }),
    });
  },
  queries: {
    roads: describeRoads,
    sites: describeSites,
    roadsIn: ({ recipe }, area) => ownRoadsIn(recipe, area),
  },
};
