import type { BakedMaterial } from "../../generators/materials/maps.js";
import type { MaterialRecipe } from "../../generators/materials/material.generator.js";
import { MATERIAL_THREADS } from "../embedded/generators.generated.js";
import type { GenerateOptions } from "./generator-thread.js";

/** Bakes six aligned maps that tile, in a worker. The baker's code is downloaded at the first call. */
export async function bakeMaterial(
  recipe: MaterialRecipe,
  settings?: GenerateOptions,
): Promise<BakedMaterial> {
  return (await MATERIAL_THREADS.material.run(recipe, settings)) as BakedMaterial;
}
