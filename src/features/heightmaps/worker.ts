/** Reads the game's maps, and those of bakes and archives. */
import type { WorkerFeature } from "../../jobs/feature.js";
import { compileHeightmap } from "./heightmap.js";
import { measureFlow, measureImage } from "./masks.js";
import { PlacedMap } from "./placed-map.js";

export const worker = {
  name: "heightmaps",
  layers: { heightmap: compileHeightmap },
  masks: { image: measureImage, flow: measureFlow },
  placeMap: (map, area, sources) => new PlacedMap(map, area, sources),
} satisfies WorkerFeature;
