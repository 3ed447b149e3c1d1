/** The table of terrain operators. */
import type * as v from "valibot";
import { kinds } from "../../math/schema.js";
import type { Layer, LayerContext } from "../layer.js";
import { compileHeightmap, heightmapSchema } from "./heightmap.js";
import { compileNoise, noiseSchema } from "./noise.js";

export const layerSchema = kinds("op", [noiseSchema, heightmapSchema]);

/** One entry of a definition's `terrain`. */
export type TerrainLayer = v.InferInput<typeof layerSchema>;
export type ResolvedLayer = v.InferOutput<typeof layerSchema>;

export function compileLayer(layer: ResolvedLayer, context: LayerContext): Layer {
  switch (layer.op) {
    case "noise":
      return compileNoise(layer, context);
    case "heightmap":
      return compileHeightmap(layer, context);
  }
}
