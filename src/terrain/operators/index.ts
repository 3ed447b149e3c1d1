/** The table of terrain operators. */
import * as v from "valibot";
import type { Plane } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import { fields, kinds, oneOf } from "../../base/schema.js";
import type { Layer, LayerContext } from "../layer.js";
import type { Sources } from "../placed-maps.js";
import { regionsSchema } from "../regions.js";
import { LAYER_STAGES } from "../stages.js";
import { stampsSchema } from "../stamps/schema.js";
import { bakeSchema, compileBake } from "./bake.js";
import { compileCustom, customSchema } from "./custom.js";
import { compileGullies, gulliesSchema } from "./gullies.js";
import { compileHeightmap, heightmapSchema } from "./heightmap.js";
import { compileLakes, lakesSchema } from "./lakes.js";
import { compileNoise, noiseSchema } from "./noise.js";
import { compileRegions } from "./regions.js";
import { compileRivers, riversSchema } from "./rivers.js";
import { compileShape, shapeSchemas } from "./shapes.js";
import { compileStamps } from "./stamps.js";

const staged = <const Entries extends v.ObjectEntries>({ entries }: { entries: Entries }) =>
  fields({
    ...entries,
    /** The stage that it belongs to. Default: that of the layer before it, or "stamps" for a `stamps` layer. */
    stage: v.optional(oneOf(LAYER_STAGES)),
  });
const [terrace, ridges, contrast, power, curve, arithmetic] = shapeSchemas;

export const layerSchema = kinds("op", [
  staged(noiseSchema),
  staged(heightmapSchema),
  regionsSchema,
  staged(gulliesSchema),
  staged(stampsSchema),
  staged(terrace),
  staged(ridges),
  staged(contrast),
  staged(power),
  staged(curve),
  staged(arithmetic),
  staged(bakeSchema),
  riversSchema,
  lakesSchema,
  staged(customSchema),
]);

/** One entry of a definition's `terrain`. */
export type TerrainLayer = v.InferInput<typeof layerSchema>;
/** A terrain layer with its defaults filled in. */
export type ResolvedLayer = v.InferOutput<typeof layerSchema>;

function compileLayer(layer: ResolvedLayer, context: LayerContext): Layer {
  switch (layer.op) {
    case "noise":
      return compileNoise(layer, context);
    case "heightmap":
      return compileHeightmap(layer, context);
    case "regions":
      return compileRegions(layer, context);
    case "gullies":
      return compileGullies(layer, context);
    case "stamps":
      return compileStamps(layer, context);
    case "bake":
      return compileBake(layer, context);
    case "rivers":
      return compileRivers(layer, context);
    case "lakes":
      return compileLakes(layer, context);
    case "custom":
      return compileCustom(layer, context);
    default:
      return compileShape(layer, context);
  }
}

export function generateLayers(layers: readonly Layer[], workspace: Workspace, into: Plane): void {
  workspace.fill(into, 0);
  for (const layer of layers) layer.apply(workspace, into);
}

function isFine(layer: ResolvedLayer): boolean {
  return layer.op === "gullies" || layer.op === "stamps" || ("stage" in layer && layer.stage === "residual");
}

/** Each sees only the bakes up to its own. `path` is for errors, where the layers are not those of a definition. */
export function compileLayers(layers: readonly ResolvedLayer[], sources: Sources, path?: string): Layer[] {
  const compiled: Layer[] = [];
  const firstFine = layers.findIndex(isFine);
  for (const [index, layer] of layers.entries()) {
    const earlier = [...compiled];
    const broad = firstFine < 0 ? earlier : earlier.slice(0, firstFine);
    const context: LayerContext = {
      ...sources,
      bakes: new Map([...sources.bakes].filter(([baked]) => baked <= index)),
      below: earlier.at(-1)?.span ?? { low: 0, high: 0 },
      generateBelow: (workspace, into) => generateLayers(earlier, workspace, into),
      generateBroad: (workspace, into) => generateLayers(broad, workspace, into),
      index,
      ordinal: layers.slice(0, index).filter(({ op }) => op === layer.op).length,
      path: path ?? `terrain[${index}]`,
    };
    compiled.push(compileLayer(layer, context));
  }
  return compiled;
}
