/** The key `collider` of a definition's assets. It has no part in the workers. */
import * as v from "valibot";
import { describe, WorldError } from "../../base/errors.js";
import { fields, listOf } from "../../base/schema.js";
import type { Feature } from "../feature.js";
import {
  assetSchema,
  MAX_ASSETS,
  resolveAsset,
  type AssetDefinition,
  type ScatterAsset,
} from "../scatter/assets.js";
import { colliderSchema, resolveCollider } from "./collider.js";

export const solidAssetSchema = fields({
  ...assetSchema.entries,
  /** An upright capsule; a box, a hull or a mesh; or false for none. Cover has none. Default: the recipe's trunk, or a rock's hull. */
  collider: v.optional(colliderSchema),
});

export function resolveSolidAsset(asset: AssetDefinition, seed: number): ScatterAsset {
  const refuse = (fault: string): never => {
    throw new WorldError("invalid-definition", `The asset ${describe(asset.name)} ${fault}`);
  };
  if (asset.collider && resolveAsset(asset, seed).kind === "cover")
    refuse('is cover, which is too dense for colliders. Give it the kind "prop".');
  return resolveAsset(asset, seed, asset.collider && resolveCollider(asset.collider, refuse));
}

export const feature: Feature = {
  name: "asset-colliders",
  schemas: { assets: listOf(solidAssetSchema, 0, MAX_ASSETS) },
  resolveAsset: resolveSolidAsset,
};
