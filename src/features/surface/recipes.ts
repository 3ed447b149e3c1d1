/** Which texture a material of the ground has, and how it shows. */
import { linearColor } from "../../base/portable.js";
import type { GroundTexture } from "../../generators/textures/names.js";
import type { ResolvedMaterial } from "../../terrain/materials.js";

/** `names` are what suggests a recipe. The first that matches wins, so "sandstone" is rock. */
export const RECIPES: Record<GroundTexture, { tileSize: number; names: RegExp }> = {
  gravel: { tileSize: 3, names: /gravel|scree|pebble|shingle|rubble|talus|moraine/i },
  rock: { tileSize: 3.7, names: /rock|stone|cliff|granite|basalt|slate|shale|schist|marble|\bore\b/i },
  snow: { tileSize: 5, names: /snow|\bice\b|glacier|salt/i },
  sand: { tileSize: 3.5, names: /sand|dune|beach|dust/i },
  litter: { tileSize: 2.4, names: /forest|wood|litter|lea(f|ves)/i },
  grass: { tileSize: 2.2, names: /grass|meadow|heath|pasture|lawn|turf|moor|moss|scrub|tundra/i },
  soil: { tileSize: 2.6, names: /soil|dirt|earth|mud|clay|path|road|scorch|\bash\b/i },
};

export const ROCK_STRATA = 0.4;

export function recipeOf({ texture, name, color, hardness, unbreakable }: ResolvedMaterial): GroundTexture {
  const named = (Object.keys(RECIPES) as GroundTexture[]).find((recipe) => RECIPES[recipe].names.test(name));
  const [red, green, blue] = linearColor(color);
  const guessed = unbreakable || hardness >= 2 ? "rock" : green > Math.max(red, blue) ? "grass" : "soil";
  return texture ?? named ?? guessed;
}

/** Whether it is rock, whether it is alive, whether it is a canopy from afar, and how mottled it is. */
export function traitsOf(recipe: GroundTexture, { farColor }: ResolvedMaterial): number[] {
  return [
    Number(recipe === "rock"),
    Number(recipe === "grass" || recipe === "litter"),
    Number(recipe === "litter" && farColor !== undefined),
    recipe === "snow" ? 0.1 : recipe === "sand" ? 0.4 : 1,
  ];
}
