/** A definition's `biomes`. */
import { describe, WorldError } from "../../base/errors.js";
import { loadWorkerPart } from "../../jobs/embedded/biomes.generated.js";
import { BIOMES } from "../../terrain/climate.js";
import type { Feature } from "../feature.js";
import { checkBiomeNames } from "../masks/biome-names.js";
import { biomesSchema } from "./schema.js";
import { worker } from "./worker.js";

export const feature: Feature = {
  ...worker,
  loadWorkerPart,
  schemas: { biomes: biomesSchema },
  check({ biomes = [] }) {
    const earlier: string[] = [...BIOMES];
    biomes.forEach((biome, index) => {
      checkBiomeNames(biome, earlier, `biomes[${index}]`);
      if (earlier.includes(biome.name))
        throw new WorldError(
          "invalid-definition",
          `biomes[${index}].name must be unique, but there is already a biome named ${describe(biome.name)}.`,
        );
      earlier.push(biome.name);
    });
  },
  plan({ definition: { biomes = [] }, parts }) {
    parts.biomes = biomes;
  },
};
