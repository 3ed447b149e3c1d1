/** Assets that have a `tree` or an `lSystem`. */
import type * as v from "valibot";
import { describe, WorldError } from "../../base/errors.js";
import { finish } from "../../base/steps.js";
import { checkDrawn } from "../../generators/l-systems/build-levels.js";
import { planLSystem } from "../../generators/l-systems/plan.js";
import type { LSystemSettings } from "../../generators/l-systems/schema.js";
import { planTree } from "../../generators/trees/plan.js";
import { TREE_SPECIES, type TreeSettings } from "../../generators/trees/schema.js";
import { RECIPE_DEFAULTS } from "../../generators/plants/shape.js";
import { resolveSolidAsset } from "../asset-colliders/feature.js";
import type { AssetDefinition, ScatterAsset } from "../scatter/assets.js";
import type { grownAssetSchema } from "./asset-schema.js";

type Asset = v.InferOutput<typeof grownAssetSchema>;

/** A shape's `custom`. */
export type CustomPlant = { readonly tree: TreeSettings } | { readonly lSystem: LSystemSettings };

/** In metres. A lower L-system is a prop, and has no collider. */
const LEAST_TREE = 3;

const refusal = ({ name }: Asset, fault: string) =>
  new WorldError("invalid-definition", `The asset ${describe(name)} ${fault}`);

/** As a recipe's trunk: none for cover, and none if the asset has a collider of its own. */
function trunkOf({ collider, kind }: Asset, radius: number | undefined, height: number) {
  return collider ?? (radius === undefined || kind === "cover" ? undefined : { radius, height: height / 2 });
}

function resolveTree(asset: Asset, options: NonNullable<Asset["tree"]>, worldSeed: number): ScatterAsset {
  const named = TREE_SPECIES.find((species) => species === (asset.recipe ?? asset.name));
  if (asset.recipe && asset.recipe !== (options.species ?? named))
    throw refusal(asset, `has the recipe ${describe(asset.recipe)}, which is not the species of its tree.`);
  const { species = named ?? "broadleaf" } = options;
  const usual = RECIPE_DEFAULTS[species];
  const { height = options.height ?? usual.height, color = options.color } = asset;
  const { accent = options.accent } = asset;
  const collider = trunkOf(asset, usual.girth && options.trunkRadius, height);
  const resolved = resolveSolidAsset(
    { ...asset, recipe: species, height, color, accent, collider },
    worldSeed,
  );
  const shapes = resolved.shapes.map((shape) => {
    const tree = {
      ...options,
      species,
      height,
      color: shape.color,
      accent: shape.accent,
      seed: shape.seed + options.seed,
    };
    finish(planTree(tree));
    return { ...shape, custom: { tree } satisfies CustomPlant };
  });
  return { ...resolved, shapes };
}

function resolveLSystem(
  asset: Asset,
  options: NonNullable<Asset["lSystem"]>,
  worldSeed: number,
): ScatterAsset {
  if (asset.recipe) throw refusal(asset, "has both a recipe and an lSystem.");
  // One specimen gives the sizes of all variants, since they share a collider.
  const sample = checkDrawn(finish(planLSystem({ ...options, height: asset.height ?? options.height })));
  const { system, radius, leafSize } = sample;
  const height = system.height ?? (sample.reach || sample.size);
  const {
    kind = height < LEAST_TREE ? "prop" : "tree",
    color = system.color,
    accent = system.accent,
  } = asset;
  const collider = trunkOf({ ...asset, kind }, kind === "tree" ? radius : undefined, height) ?? false;
  const resolved = resolveSolidAsset(
    { ...asset, recipe: "bush", kind, height, color, accent, collider },
    worldSeed,
  );
  const shapes = resolved.shapes.map((shape) => {
    const lSystem = { ...options, height, radius, leafSize, color, accent, seed: shape.seed + options.seed };
    checkDrawn(finish(planLSystem(lSystem)));
    return { ...shape, custom: { lSystem } satisfies CustomPlant };
  });
  return { ...resolved, shapes };
}

/** It grows each variant's skeleton, so that one which is too large is refused with the definition and not in a stream. */
export function resolveGrownAsset(definition: AssetDefinition, seed: number): ScatterAsset {
  // The definition has been checked, and has its defaults.
  const asset = definition as Asset;
  const { tree, lSystem } = asset;
  try {
    if (tree && lSystem) throw refusal(asset, "has both a tree and an lSystem.");
    if (tree) return resolveTree(asset, tree, seed);
    if (lSystem) return resolveLSystem(asset, lSystem, seed);
  } catch (cause) {
    if (!(cause instanceof WorldError) || cause.code === "invalid-definition") throw cause;
    throw refusal(asset, `cannot be grown. ${cause.message}`);
  }
  return resolveSolidAsset(asset, seed);
}
