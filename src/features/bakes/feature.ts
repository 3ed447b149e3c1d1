/** Work on whole rasters, done once in `World.create`: the `bake` and `rivers` layers, and `climate.relief`. */
import { staged } from "../../terrain/staged.js";
import { loadWorkerPart } from "../../jobs/embedded/bakes.generated.js";
import type { Feature } from "../feature.js";
import { operatorsFor } from "../operators/uses.js";
import { bakeSchema, compileBake } from "./baked-heights.js";
import { checkBakes, runBakes } from "./run-bakes.js";

/** Against 1 for preparing the heightmaps. */
const BAKES_WEIGHT = 19;

export const feature: Feature = {
  name: "bakes",
  loadWorkerPart,
  layers: { bake: compileBake },
  layerSchemas: [staged(bakeSchema)],
  prepare({ definition, options: { archive, operators: given }, steps }) {
    const sizes = checkBakes(definition);
    if (archive) return;
    const operators = operatorsFor(
      { terrain: definition.terrain },
      { seed: definition.seed, operators: given },
    );
    if (sizes.length === 0) return;
    steps.push({
      weight: BAKES_WEIGHT,
      makes: "bakes",
      run: ({ seed, features, regions, seaLevel, maps }, options) =>
        runBakes(definition, { seed, features, regions, seaLevel, maps, operators, sizes }, options),
    });
  },
};
