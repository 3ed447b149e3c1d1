/** How each material looks, as the numbers that the shader takes for a chunk's palette. */
import { PALETTE_SIZE } from "../../src/features/surface/chunk-layout.js";
import { recipeOf, RECIPES, ROCK_STRATA, traitsOf } from "../../src/features/surface/recipes.js";
import type { ResolvedMaterial } from "../../src/terrain/materials.js";
import { VARIATION_PERIOD } from "./variation.js";

type Triple = readonly [number, number, number];

/** Each is a vec4 for every slot of the palette. Two more follow, with the family of each slot. */
export const SLOT_TABLES = { color: 0, far: 8, traits: 16, tiling: 24, gain: 32, families: 40 } as const;
export const SLOT_VECTORS = SLOT_TABLES.families + 2;

/** Where a material's texture lies in the arrays. */
export interface LayerUse {
  readonly layer: number;
  /** Its place among the layers that the definition uses, which shifts the noise of its borders. */
  readonly rank: number;
  readonly tileSize: number | undefined;
  readonly antiTiling: boolean;
  /** Of a game's own albedo, as the layer stores it. It replaces the material's colour. */
  readonly mean?: Triple | undefined;
  readonly hasOwnRoughness?: boolean;
}

function toLinear(hex: string): Triple {
  const part = (at: number): number => (parseInt(hex.slice(at, at + 2), 16) / 255) ** 2.2;
  return [part(1), part(3), part(5)];
}

export function packPalette(
  materials: readonly ResolvedMaterial[],
  uses: readonly LayerUse[],
  palette: readonly number[],
): Float32Array {
  const packed = new Float32Array(4 * SLOT_VECTORS);
  const tilings: string[] = [];
  palette.slice(0, PALETTE_SIZE).forEach((index, slot) => {
    const put = (table: number, ...values: number[]): void => packed.set(values, 4 * (table + slot));
    const material = materials[index];
    const { layer, rank, tileSize, antiTiling, mean, hasOwnRoughness } = uses[index];
    const recipe = recipeOf(material);
    const color = mean?.map((part) => part * part) ?? toLinear(material.color);
    const farColor = material.farColor ? toLinear(material.farColor) : color;
    // Whole numbers of tiles fit the period, so wrapped positions leave no seam.
    const repeats = Math.round(
      VARIATION_PERIOD / (tileSize ?? material.tileSize ?? RECIPES[recipe].tileSize),
    );
    const tiling = [layer, repeats, Number(antiTiling), rank];

    put(SLOT_TABLES.color, ...color, hasOwnRoughness ? 1 : material.roughness);
    put(SLOT_TABLES.far, ...farColor, material.strata ?? (recipe === "rock" ? ROCK_STRATA : 0));
    put(SLOT_TABLES.traits, ...traitsOf(recipe, material));
    put(SLOT_TABLES.tiling, ...tiling);
    put(SLOT_TABLES.gain, ...(mean ?? [0.5, 0.5, 0.5]).map((part) => 1 / part));
    // Materials with the same texture are a family: the shader reads it once, and blends their colours.
    tilings.push(tiling.join());
    packed[4 * SLOT_TABLES.families + slot] = tilings.indexOf(tilings[slot]);
  });
  return packed;
}
