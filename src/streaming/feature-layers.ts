/** The layers that a definition's features have added to a stream. */
import type { Feature, StreamedFeature } from "../features/feature.js";
import type { FoliageModel } from "../features/scatter/foliage/foliage-cell.js";
import type { LayerRunner } from "./layer-runner.js";
import type { StreamContext } from "./stream-context.js";

export interface FeatureLayers {
  readonly streamed: readonly StreamedFeature[];
  readonly runners: readonly LayerRunner[];
  readonly models: readonly FoliageModel[];
}

/** If a feature refuses, none of the layers stay. */
export function addFeatureLayers(features: readonly Feature[], context: StreamContext): FeatureLayers {
  const { layers, colliders } = context;
  const count = layers.runners.size;
  const added = (): LayerRunner[] => [...layers.runners].slice(count).filter(({ layer }) => !layer.isLasting);
  try {
    const streamed = features.flatMap((feature) => feature.addStreamLayers?.(context) ?? []);
    return { streamed, runners: added(), models: streamed.flatMap(({ models = [] }) => models) };
  } catch (error) {
    for (const runner of added()) colliders.remove(runner);
    throw error;
  }
}
