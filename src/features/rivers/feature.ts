/** The `rivers` layer. */
import { WorldError } from "../../base/errors.js";
import type { Area } from "../../base/geometry.js";
import type { ResolvedLayer } from "../../terrain/layers.js";
import { loadWorkerPart } from "../../jobs/embedded/rivers.generated.js";
import type { Feature } from "../feature.js";
import { riversSchema } from "./rivers.js";
import { worker } from "./worker.js";

function checkRiversApart(layers: readonly ResolvedLayer[]): void {
  const overlap = (a: Area, b: Area): boolean =>
    a.minX < b.maxX && b.minX < a.maxX && a.minZ < b.maxZ && b.minZ < a.maxZ;
  layers.forEach((layer, index) => {
    if (layer.op !== "rivers") return;
    const first = layers.findIndex((other) => other.op === "rivers" && overlap(other.area, layer.area));
    if (first === index) return;
    throw new WorldError(
      "invalid-definition",
      `terrain[${index}].area overlaps that of terrain[${first}], so their rivers would dam each other. Make them one "rivers" layer.`,
    );
  });
}

export const feature: Feature = {
  ...worker,
  loadWorkerPart,
  layerSchemas: [riversSchema],
  check: ({ terrain }) => checkRiversApart(terrain),
};
