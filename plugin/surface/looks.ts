/** How each material looks, as the numbers that the shader takes for a chunk's palette. */
import { PALETTE_SIZE } from "../../src/features/surface/chunk-layout.js";
import type { GroundTexture } from "../../src/generators/textures/names.js";
import type { ResolvedMaterial } from "../../src/terrain/materials.js";
import { VARIATION_PERIOD } from "./variation.js";

type Triple = readonly [number, number, number];

/** `names` are what suggests a recipe. The first that matches wins, so "sandstone" is rock. */
const RECIPES: Record<GroundTexture, { tileSize: number; names: RegExp }> = {
  gravel: { tileSize: 3, names: /gravel|scree|pebble|shingle|rubble|talus|moraine/i },
  rock: { tileSize: 3.7, names: /rock|stone|cliff|granite|basalt|slate|shale|schist|marble|\bore\b/i },
  snow: { tileSize: 5, names: /snow|\bice\b|glacier|salt/i },
  sand: { tileSize: 3.5, names: /sand|dune|beach|dust/i },
  litter: { tileSize: 2.4, names: /forest|wood|litter|lea(f|ves)/i },
  grass: { tileSize: 2.2, names: /grass|meadow|heath|pasture|lawn|turf|moor|moss|scrub|tundra/i },
  soil: { tileSize: 2.6, names: /soil|dirt|earth|mud|clay|path|road|scorch|\bash\b/i },
};

const ROCK_STRATA = 0.4;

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

export function recipeOf({ texture, name, color, hardness, unbreakable }: ResolvedMaterial): GroundTexture {
  const named = (Object.keys(RECIPES) as GroundTexture[]).find((recipe) => RECIPES[recipe].names.test(name));
  const [red, green, blue] = toLinear(color);
  const guessed = unbreakable || hardness >= 2 ? "rock" : green > Math.max(red, blue) ? "grass" : "soil";
  return texture ?? named ?? guessed;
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
    const isRock = recipe === "rock";
    const color = mean?.map((part) => part * part) ?? toLinear(material.color);
    const farColor = material.farColor ? toLinear(material.farColor) : color;
    // Whole numbers of tiles fit the period, so wrapped positions leave no seam.
    const repeats = Math.round(
      VARIATION_PERIOD / (tileSize ?? material.tileSize ?? RECIPES[recipe].tileSize),
    );
    const tiling = [layer, repeats, Number(antiTiling), rank];
    const isAlive = recipe === "grass" || recipe === "litter";

    put(SLOT_TABLES.color, ...color, hasOwnRoughness ? 1 : material.roughness);
    put(SLOT_TABLES.far, ...farColor, material.strata ?? (isRock ? ROCK_STRATA : 0));
    const isCanopy = recipe === "litter" && material.farColor !== undefined;
    const mottling = recipe === "snow" ? 0.1 : recipe === "sand" ? 0.4 : 1;
    put(SLOT_TABLES.traits, Number(isRock), Number(isAlive), Number(isCanopy), mottling);
    put(SLOT_TABLES.tiling, ...tiling);
    put(SLOT_TABLES.gain, ...(mean ?? [0.5, 0.5, 0.5]).map((part) => 1 / part));
    // Materials with the same texture are a family: the shader reads it once, and blends their colours.
    tilings.push(tiling.join());
    packed[4 * SLOT_TABLES.families + slot] = tilings.indexOf(tilings[slot]);
  });
  return packed;
}
