import { createRandom } from "../vector.js";
import { broadleaf, bush } from "./broadleaf.js";
import { colorVector, type Recipe } from "./builder.js";
import { conifer } from "./conifer.js";
import { dead } from "./dead.js";
import { fern, palm } from "./fronds.js";
import { flower, grass } from "./meadow.js";
import { rock } from "./rock.js";
import {
  RECIPE_DEFAULTS,
  type PlantMesh,
  type PlantModel,
  type PlantRecipe,
  type PlantShape,
} from "./shape.js";

const RECIPES: Record<PlantRecipe, Recipe> = {
  broadleaf,
  conifer,
  palm,
  dead,
  bush,
  fern,
  flower,
  grass,
  rock,
};

/** In metres. A little more than the two that a collider counts on, because the fit to the height may lower it. */
const UPRIGHT = 2.3;

export function* growPlant(shape: PlantShape): Generator<void, PlantModel> {
  const { recipe, height } = shape;
  const builders = yield* RECIPES[recipe]({
    shape,
    random: createRandom(shape.seed, recipe),
    color: colorVector(shape.color),
    accent: colorVector(shape.accent),
    girth: RECIPE_DEFAULTS[recipe].girth ?? 0,
    upright: Math.min(UPRIGHT / height, 0.5),
  });
  // Only heights are fitted, so that the trunk keeps the girth of its collider.
  const stretch = height / builders[0].top;
  const pliancy = recipe === "rock" ? 0 : recipe === "dead" ? 0.25 : 1;
  const lods: PlantMesh[] = [];
  for (const builder of builders) lods.push(yield* builder.finish(height, stretch, pliancy));
  return { lods };
}
