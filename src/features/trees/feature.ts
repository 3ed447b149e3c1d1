/** The keys `tree` and `lSystem` of a definition's assets. */
import { listOf } from "../../base/schema.js";
import { loadWorkerPart } from "../../jobs/embedded/trees.generated.js";
import type { Feature } from "../feature.js";
import { MAX_ASSETS } from "../scatter/assets.js";
import { grownAssetSchema } from "./asset-schema.js";
import { resolveGrownAsset } from "./resolve-asset.js";

export const feature: Feature = {
  name: "trees",
  loadWorkerPart,
  schemas: { assets: listOf(grownAssetSchema, 0, MAX_ASSETS) },
  resolveAsset: resolveGrownAsset,
};
