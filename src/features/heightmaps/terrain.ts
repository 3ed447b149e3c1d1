/** What the main thread and the workers both have. */
import type { TerrainFeature } from "../../terrain/feature.js";
import { compileHeightmap } from "./heightmap.js";
import { measureFlow, measureImage } from "./masks.js";
import { PlacedMap } from "./placed-map.js";

export const terrain: TerrainFeature = {
  name: "heightmaps",
  layers: { heightmap: compileHeightmap },
  masks: { image: measureImage, flow: measureFlow },
  placeMap: (map, area, sources) => new PlacedMap(map, area, sources),
};
