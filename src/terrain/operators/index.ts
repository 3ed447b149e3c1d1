/** The table of terrain operators. */
import type * as v from "valibot";
import { kinds } from "../../math/schema.js";
import type { Layer, LayerContext } from "../layer.js";
import type { Sources } from "../placed-maps.js";
import { bakeSchema, compileBake } from "./bake.js";
import { compileHeightmap, heightmapSchema } from "./heightmap.js";
import { compileNoise, noiseSchema } from "./noise.js";
import { compileShape, shapeSchemas } from "./shapes.js";

export const layerSchema = kinds("op", [noiseSchema, heightmapSchema, ...shapeSchemas, bakeSchema]);

/** One entry of a definition's `terrain`. */
export type TerrainLayer = v.InferInput<typeof layerSchema>;
export type ResolvedLayer = v.InferOutput<typeof layerSchema>;

export function compileLayer(layer: ResolvedLayer, context: LayerContext): Layer {
  switch (layer.op) {
    case "noise":
      return compileNoise(layer, context);
    case "heightmap":
      return compileHeightmap(layer, context);
    case "bake":
      return compileBake(layer, context);
    default:
      return compileShape(layer, context);
  }
}

/** Each sees only the bakes up to its own. */
export function compileLayers(layers: readonly ResolvedLayer[], { seed, maps, bakes }: Sources): Layer[] {
  const compiled: Layer[] = [];
  for (const [index, layer] of layers.entries()) {
    const earlier = new Map([...bakes].filter(([baked]) => baked <= index));
    const below = compiled.at(-1)?.span ?? { low: 0, high: 0 };
    compiled.push(
      compileLayer(layer, { seed, maps, bakes: earlier, below, index, path: `terrain[${index}]` }),
    );
  }
  return compiled;
}
