/** The `regions` layer: the first four stages of a landscape. */
import type { Layer, LayerContext } from "../layer.js";
import { Regions, type RegionsLayer } from "../regions.js";

export function compileRegions(layer: RegionsLayer, { seed, stopAfter }: LayerContext): Layer {
  const regions = Regions.of(layer, seed);
  const field = regions.heights(stopAfter);
  return {
    span: regions.span,
    apply: (workspace, heights) => field.writeTo(workspace, heights),
    // It is smooth, so a chunk's own samples show its error.
    hiddenDetail: () => 0,
  };
}
