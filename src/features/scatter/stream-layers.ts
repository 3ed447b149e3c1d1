import type { StreamContext } from "../../streaming/stream-context.js";
import type { StreamedFeature } from "../feature.js";
import { FoliageLayer } from "./foliage/foliage-layer.js";
import { modelsOf } from "./foliage/grids.js";
import { ItemLayer } from "./item-layer.js";
import { PlantColliderLayer } from "./plant-collider-layer.js";
import { solidLayers } from "./plant-colliders.js";
import { Scatter } from "./scatter.js";

/** Adds the layers that the world's scatter needs: what is announced, what is solid and what is drawn. */
export function addScatterLayers(context: StreamContext): StreamedFeature {
  const scatter = Scatter.of(context.terrain);
  const models = modelsOf(scatter, context.options.ownAssets ?? []);
  const items = new ItemLayer(context, models);
  if (solidLayers(scatter.plan).length > 0) new PlantColliderLayer(context);
  const foliage = models.length > 0 ? new FoliageLayer(context, models) : undefined;
  return { models, countInstances: () => foliage?.instances ?? 0, itemsInRange: () => items.inRange() };
}
