/** Grows cells of plants, and the models that they show. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { bakeImpostors } from "../../generators/impostor.js";
import { paintAtlas } from "../../generators/plants/atlas.js";
import { growPlant } from "../../generators/plants/grow.js";
import { growFoliage, type FoliageOrder } from "./foliage/grow.js";

export const worker = {
  name: "scatter",
  jobs: {
    foliage: (order: FoliageOrder, { terrain, spare }) => growFoliage(terrain, order, spare),
    plant: growPlant,
    plantAtlas: paintAtlas,
    impostors: bakeImpostors,
  },
} satisfies WorkerFeature;
