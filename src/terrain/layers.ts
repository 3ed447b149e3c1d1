/** From the entries of a definition's `terrain` to layers that run. */
import type * as v from "valibot";
import type { bakeSchema } from "../features/bakes/baked-heights.js";
import type { heightmapSchema } from "../features/heightmaps/heightmap.js";
import type { lakesSchema } from "../features/lakes/lakes.js";
import type { gulliesSchema } from "../features/landforms/gullies.js";
import type { regionsSchema } from "../features/landforms/regions.js";
import type { stampsSchema } from "../features/landforms/stamps/schema.js";
import type { customSchema } from "../features/operators/custom.js";
import type { riversSchema } from "../features/rivers/rivers.js";
import type { shapeSchemas } from "../features/shapes/shapes.js";
import type { endlessRiversSchema } from "../features/watersheds/schema.js";
import type { Plane } from "../kernels/types.js";
import type { Workspace } from "../kernels/workspace.js";
import { requireHook } from "./feature.js";
import type { Layer, LayerContext } from "./layer.js";
import { compileNoise, type noiseSchema } from "./noise.js";
import type { Sources } from "./sources.js";
import type { Staged } from "./staged.js";

export type LayerSchema =
  | Staged<
      | typeof noiseSchema
      | typeof heightmapSchema
      | typeof gulliesSchema
      | typeof stampsSchema
      | (typeof shapeSchemas)[number]
      | typeof bakeSchema
      | typeof customSchema
    >
  | typeof regionsSchema
  | typeof riversSchema
  | typeof lakesSchema
  | typeof endlessRiversSchema;

/** One entry of a definition's `terrain`. */
export type TerrainLayer = v.InferInput<LayerSchema>;
/** A terrain layer with its defaults filled in. */
export type ResolvedLayer = v.InferOutput<LayerSchema>;

function compileLayer(layer: ResolvedLayer, context: LayerContext): Layer {
  if (layer.op === "noise") return compileNoise(layer, context);
  const compile = requireHook(context.features, layer.op, ({ layers }) => layers?.[layer.op]);
  return (compile as typeof compileLayer)(layer, context);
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
