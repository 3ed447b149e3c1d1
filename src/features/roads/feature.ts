/** A definition's `sites` and `roads`. */
import { WorldError } from "../../base/errors.js";
import { parse } from "../../base/schema.js";
import { materialsSchema, MAX_MATERIALS } from "../../terrain/materials.js";
import type { ResolvedDefinition } from "../../world/definition.js";
import { loadWorkerPart } from "../../jobs/embedded/roads.generated.js";
import type { Feature } from "../feature.js";
import { checkUniqueNames } from "../../world/references.js";
import { checkWorks, describeRoads, describeSites, layWorks } from "./lay-works.js";
import { ROAD_MATERIAL, roadsSchema, sitesSchema } from "./schema.js";
import { worker } from "./worker.js";

function addRoadMaterial({ roads = [], materials }: ResolvedDefinition): void {
  const unpainted = roads.findIndex(({ material }) => material === undefined);
  if (unpainted < 0 || materials.some(({ name }) => name === ROAD_MATERIAL.name)) return;
  if (materials.length === MAX_MATERIALS)
    throw new WorldError(
      "limit-exceeded",
      `roads[${unpainted}].material must name one of the world's ${MAX_MATERIALS} materials, which leave no room for "road".`,
    );
  materials.push(
    ...parse(materialsSchema, [ROAD_MATERIAL], { code: "invalid-definition", name: "materials" }),
  );
}

export const feature: Feature = {
  ...worker,
  loadWorkerPart,
  schemas: { sites: sitesSchema, roads: roadsSchema },
  check(definition) {
    addRoadMaterial(definition);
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
  queries: { roads: describeRoads, sites: describeSites },
};
