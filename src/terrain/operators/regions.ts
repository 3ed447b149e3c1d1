/** The `regions` layer: the first four stages of a landscape. */
import type { Layer, LayerContext } from "../layer.js";
import { Regions, type RegionsLayer } from "../regions.js";

export function compileRegions(layer: RegionsLayer, { seed, stopAfter }: LayerContext): Layer {
  const regions = Regions.of(layer, seed);
  return {
    span: regions.span,
    apply: regions.heights(stopAfter),
    // It is smooth, so a chunk's own samples show its error, unless they are a distant picture.
    hiddenDetail: (_area, spacing) => regions.errorAt(spacing),
  };
}
