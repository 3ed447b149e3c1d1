/** The `endlessRivers` layer. */
import { WorldError } from "../../base/errors.js";
import { loadWorkerPart } from "../../jobs/embedded/watersheds.generated.js";
import type { ResolvedLayer } from "../../terrain/layers.js";
import { isWaterLayer } from "../../terrain/stages.js";
import type { Feature } from "../feature.js";
import { endlessRiversSchema } from "./schema.js";
import { worker } from "./worker.js";

function checkLayer(layers: readonly ResolvedLayer[]): void {
  const index = layers.findIndex(({ op }) => op === "endlessRivers");
  const layer = layers[index] as ResolvedLayer | undefined;
  if (layer?.op !== "endlessRivers") return;
  const refuse = (fault: string): never => {
    throw new WorldError("invalid-definition", `terrain[${index}]${fault}`);
  };
  const other = layers.findIndex((one) => one !== layer && isWaterLayer(one));
  if (other >= 0)
    refuse(
      ` makes rivers and lakes everywhere, so they would cross those of terrain[${other}]. Remove one of the two.`,
    );
  if (layer.maxWidth < layer.width)
    refuse(`.maxWidth must be at least its width, ${layer.width}, got ${layer.maxWidth}.`);
}

export const feature: Feature = {
  ...worker,
  loadWorkerPart,
  layerSchemas: [endlessRiversSchema],
  check: ({ terrain }) => checkLayer(terrain),
};
