/** What a plant recipe is asked for, and what it makes. */

export const PLANT_RECIPES = [
  "broadleaf",
  "conifer",
  "palm",
  "dead",
  "bush",
  "fern",
  "flower",
  "grass",
  "rock",
] as const;
/** The name of a plant or a rock that the package can grow. */
export type PlantRecipe = (typeof PLANT_RECIPES)[number];

/**
 * How an asset is drawn. A tree is a mesh nearby and an impostor from there to the horizon. A prop is a mesh that fades
 * out at a distance that suits its size. Cover is dense and low, and thins out with distance.
 */
export const ASSET_KINDS = ["tree", "prop", "cover"] as const;
/** How an asset is drawn: to the horizon, as far as suits its height, or densely nearby. */
export type AssetKind = (typeof ASSET_KINDS)[number];

/** One specimen that a recipe grows. */
export interface PlantShape {
  /** What grows it. */
  readonly recipe: PlantRecipe;
  /** At a scale of 1. */
  readonly height: number;
  /** sRGB, of leaves, blades or stone. */
  readonly color: string;
  /** sRGB, of bark, petals or moss. */
  readonly accent: string;
  /** Another seed is another specimen. */
  readonly seed: number;
  /** The asset's `tree` or `lSystem`, if it has one. That then grows it in place of the recipe. */
  readonly custom?: object;
}

export interface RecipeDefaults extends Omit<PlantShape, "recipe" | "seed" | "custom"> {
  readonly kind: AssetKind;
  readonly variants: number;
  /** The radius of the trunk at chest height, over the height. Up to two metres, a trunk stands upright on the origin. */
  readonly girth?: number;
}

export const RECIPE_DEFAULTS: Record<PlantRecipe, RecipeDefaults> = {
  broadleaf: { kind: "tree", height: 15, color: "#526f2e", accent: "#666052", variants: 3, girth: 0.02 },
  conifer: { kind: "tree", height: 20, color: "#3d552c", accent: "#625445", variants: 2, girth: 0.013 },
  palm: { kind: "tree", height: 11, color: "#587a2e", accent: "#86735a", variants: 2, girth: 0.017 },
  dead: { kind: "tree", height: 9, color: "#7d7264", accent: "#7d7264", variants: 1, girth: 0.026 },
  bush: { kind: "prop", height: 1.5, color: "#536a2c", accent: "#5d5043", variants: 2 },
  fern: { kind: "prop", height: 0.7, color: "#5a762e", accent: "#5d6a30", variants: 1 },
  flower: { kind: "prop", height: 0.5, color: "#667c36", accent: "#f0e9d2", variants: 1 },
  grass: { kind: "cover", height: 0.45, color: "#5b7437", accent: "#a39c58", variants: 1 },
  rock: { kind: "prop", height: 1.2, color: "#86837c", accent: "#5c6a3a", variants: 2 },
};

/** In metres, with the root at the origin. Triangles are wound as Babylon winds its own, and are drawn from both sides. */
export interface PlantMesh {
  readonly positions: Float32Array;
  /** Those of leaves follow the crown, not the card, and are used as they are on both sides. */
  readonly normals: Float32Array;
  /** Into the plant atlas, whose first row lies at v = 0. v may repeat. */
  readonly uvs: Float32Array;
  /** Linear RGBA that multiplies the atlas, with occlusion in it. Alpha is 1. */
  readonly colors: Float32Array;
  /** Two per vertex, from 0 to 1: how far wind bends it, and how much of a leaf it is. Leaves flutter and let light through. */
  readonly sway: Float32Array;
  readonly indices: Uint16Array | Uint32Array;
}

export interface PlantModel {
  /** The finest first. */
  readonly lods: readonly PlantMesh[];
}

/** Square sRGB bytes with straight alpha, which is tested at one half. */
export interface PlantImage {
  readonly side: number;
  readonly texels: Uint8Array;
}
