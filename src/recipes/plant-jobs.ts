import { paintAtlas } from "./plants/atlas.js";
import { growPlant } from "./plants/grow.js";
import type { PlantImage } from "./plants/shape.js";

export const PLANT_JOBS = {
  plant: growPlant,
  plantAtlas: paintAtlas as (_: undefined) => Generator<void, PlantImage>,
};
