/** What scatter layers place: a recipe's plants, the game's own models, or things that are not drawn at all. */
import * as v from "valibot";
import { mixHash, streamKey } from "../../base/hash.js";
import { fields, hexColor, integerIn, listOf, name, numberIn, oneOf } from "../../base/schema.js";
import {
  ASSET_KINDS,
  PLANT_RECIPES,
  RECIPE_DEFAULTS,
  type AssetKind,
  type PlantRecipe,
  type PlantShape,
} from "../../generators/plants/shape.js";
import type { grownAssetSchema } from "../trees/asset-schema.js";
import { MAX_FOOTPRINT } from "./roots.js";

export const MAX_ASSETS = 64;
const MAX_VARIANTS = 4;
/** A model of the game's own is taken to be this tall, unless its asset says. */
const OWN_HEIGHT = 2;
const length = numberIn(0.01, 200);

export const assetSchema = fields({
  /** Unique. Layers and the stream's `assets` option name it by this. */
  name: name(),
  /**
   * What grows it. Without any, it is the game's own model, or else it is not drawn. Default: the recipe of its
   * name.
   */
  recipe: v.optional(oneOf(PLANT_RECIPES)),
  /**
   * A "tree" is seen to the horizon, a "prop" as far as suits its height, and "cover" is dense and low. Default:
   * the recipe's, or "tree".
   */
  kind: v.optional(oneOf(ASSET_KINDS)),
  /** Give about that of the model, if it has one. Default: the recipe's, or else 2. */
  height: v.optional(length),
  /** sRGB, of leaves, blades or stone. Default: the recipe's. */
  color: v.optional(hexColor()),
  /** sRGB, of bark, petals or moss. Default: the recipe's. */
  accent: v.optional(hexColor()),
  /** How many specimens are grown. Default: the recipe's. */
  variants: v.optional(integerIn(1, MAX_VARIANTS)),
  /** How far its colour follows that of the ground under it. Default: 1 for `grass`, else 0. */
  groundTint: v.optional(numberIn(0, 1)),
  /** How far the wind bends it: 0 is not at all, and 2 is twice as far as usual. Default 1. */
  bend: v.optional(numberIn(0, 2)),
  /** The feature "asset-colliders" has its schema. */
  collider: v.optional(v.never()),
  /**
   * What a dig or a fill does to an item. "remove": it goes when its ground does. "settle": it drops into a hole, and rises on a
   * fill. "stay": no edit of the ground moves it. Default: "remove" for an asset with a recipe, or whose `kind` is given as "tree"
   * or "cover", and else "settle". An asset without an entry here has "remove".
   */
  onEdit: v.optional(oneOf(["remove", "settle", "stay"])),
  /**
   * The radius of the ground that carries an item, at a scale of 1. Only an edit under most of it moves or removes the item.
   * Default: for "settle", the collider's radius, or else half of a `height` that is given. Otherwise 0.
   */
  footprint: v.optional(numberIn(0, MAX_FOOTPRINT)),
  /** The feature "trees" has its schema. */
  tree: v.optional(v.never()),
  /** The feature "trees" has its schema. */
  lSystem: v.optional(v.never()),
});

/** One entry of a definition's `assets`. */
export type AssetDefinition = v.InferInput<typeof grownAssetSchema>;

export const assetsSchema = listOf(assetSchema, 0, MAX_ASSETS);

/** A solid shape at a scale of 1, from an item's root. Without `points` it is an upright capsule. */
export interface AssetCollider {
  /** Nothing of it lies further from the upright through the root. */
  readonly radius: number;
  /** Of its top. */
  readonly height: number;
  /** x, y and z of each point of a hull, or of each vertex of a mesh. */
  readonly points?: readonly number[];
  /** Of a mesh's triangles. */
  readonly indices?: readonly number[];
}

/** An entry of `assets` with its recipe's defaults worked out. */
export interface ScatterAsset {
  /** As layers name it. */
  readonly name: string;
  /** How it is drawn. */
  readonly kind: AssetKind;
  /** At a scale of 1. */
  readonly height: number;
  /** sRGB. */
  readonly color: string;
  /** How far its colour follows that of the ground under it. */
  readonly groundTint: number;
  /** How far the wind bends it, where 1 is usual. */
  readonly bend: number;
  /** At a scale of 1. */
  readonly collider: AssetCollider | "hull" | undefined;
  /** What a dig or a fill does to its items. */
  readonly onEdit: "remove" | "settle" | "stay";
  /** The radius of the ground that carries an item, at a scale of 1. */
  readonly footprint: number;
  /** It has a recipe, or its `kind` is given as "tree" or "cover". Sites and structures clear such items by default. */
  readonly isPlant: boolean;
  /** One for each variant; none without a recipe. */
  readonly shapes: readonly PlantShape[];
}

export function isRecipe(text: string): text is PlantRecipe {
  return (PLANT_RECIPES as readonly string[]).includes(text);
}

/** `given` stands for the asset's `collider`, where false is none. */
export function resolveAsset(
  asset: AssetDefinition,
  seed: number,
  given?: AssetCollider | false,
): ScatterAsset {
  const { name, recipe = isRecipe(name) ? name : undefined } = asset;
  const defaults = recipe && RECIPE_DEFAULTS[recipe];
  const { kind = defaults?.kind ?? "tree", height = defaults?.height ?? OWN_HEIGHT } = asset;
  const { color = defaults?.color ?? "#ffffff", accent = defaults?.accent ?? color } = asset;
  const trunk =
    defaults?.girth === undefined ? undefined : { radius: defaults.girth * height, height: height / 2 };
  const collider = given ?? (kind !== "cover" && (recipe === "rock" ? "hull" : trunk));
  const shapes = recipe
    ? Array.from({ length: asset.variants ?? RECIPE_DEFAULTS[recipe].variants }, (_, variant) => ({
        recipe,
        height,
        color,
        accent,
        seed: mixHash(streamKey(seed, `asset/${name}`), variant),
      }))
    : [];
  const groundTint = asset.groundTint ?? (recipe === "grass" ? 1 : 0);
  const isPlant = recipe !== undefined || asset.kind === "tree" || asset.kind === "cover";
  const { onEdit = isPlant ? "remove" : "settle" } = asset;
  const width = given ? given.radius : (asset.height ?? 0) / 2;
  const { footprint = onEdit === "settle" ? width : 0 } = asset;
  return {
    name,
    kind,
    height,
    color,
    groundTint,
    bend: asset.bend ?? 1,
    collider: collider || undefined,
    onEdit,
    footprint,
    isPlant,
    shapes,
  };
}
