import { createRandom } from "../vector.js";
import { colorVector, type PlantBuilder, type Recipe, type Specimen } from "./builder.js";
import { needles } from "./leaves/needles.js";
import { fronds } from "./leaves/fronds.js";
import { sprays } from "./leaves/sprays.js";
import { flower, grass } from "./meadow.js";
import { rock } from "./rock.js";
import type { PlantMesh, PlantModel, PlantRecipe, PlantShape } from "./shape.js";
import { broadleaf, bush, conifer, dead, fern, palm } from "./species.js";
import { buildTree, type Habit, type Leaves } from "./tree.js";
import { growWeberPenn } from "./weber-penn.js";

const treeOf = (habit: Habit, leaves?: Leaves): Recipe =>
  function* (specimen) {
    const tree = { ...specimen, habit, limbs: yield* growWeberPenn(specimen, habit) };
    const lods: PlantBuilder[] = [];
    for (const triangles of habit.triangles)
      lods.push(yield* buildTree(tree, leaves, lods.length, (used) => triangles - used));
    return lods;
  };

const RECIPES: Record<PlantRecipe, Recipe> = {
  broadleaf: treeOf(broadleaf, sprays),
  conifer: treeOf(conifer, needles),
  palm: treeOf(palm, fronds),
  dead: treeOf(dead),
  bush: treeOf(bush, sprays),
  fern: treeOf(fern, fronds),
  flower,
  grass,
  rock,
};

export function specimenOf(shape: PlantShape): Specimen {
  return {
    shape,
    random: createRandom(shape.seed, shape.recipe),
    color: colorVector(shape.color),
    accent: colorVector(shape.accent),
  };
}

/** How far the wind bends it. */
export const pliancyOf = (recipe: PlantRecipe) => (recipe === "rock" ? 0 : recipe === "dead" ? 0.25 : 1);

export function* growPlant(shape: PlantShape): Generator<void, PlantModel> {
  const { recipe, height } = shape;
  const builders = yield* RECIPES[recipe](specimenOf(shape));
  // Only heights are fitted, so that the trunk keeps the girth of its collider.
  const stretch = height / builders[0].top;
  const lods: PlantMesh[] = [];
  for (const builder of builders) lods.push(yield* builder.finish(height, stretch, pliancyOf(recipe)));
  return { lods };
}
