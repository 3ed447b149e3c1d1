/** Makes the ground of a new definition, from as much of the old one as still holds. */
import type { Draft, LoadStep } from "../../features/feature.js";
import { Ground } from "../../ground/ground.js";
import { Terrain, type TerrainRecipe } from "../../terrain/terrain.js";
import { resolveWith } from "../definition.js";
import type { Editor } from "../editor.js";
import { loadFeatures, type Scan } from "../load-features.js";
import { loadRecipe } from "../load-recipe.js";
import { ordersIn } from "../map-orders.js";
import type { WorldOptions } from "../world-options.js";
import { differenceOf, type Difference } from "./difference.js";
import type { Redefinition } from "./follower.js";

/** A step that gives the world's own copy of each map that the new definition reads, unless that map is given anew. */
function keepMaps({ parts, options: { heightmaps } }: Draft, earlier: TerrainRecipe): LoadStep {
  const kept = [...ordersIn(parts)].flatMap(([key, { order }]) => {
    const map = earlier.maps.get(key);
    const isGiven = [order.source].flat(2).some((source) => Object.hasOwn(heightmaps ?? {}, source));
    // The samples of any other lie in an archive.
    return map && ArrayBuffer.isView(map.data) && !isGiven ? [[key, map] as const] : [];
  });
  return { weight: 0, run: ({ maps }) => Promise.resolve({ maps: new Map([...kept, ...maps]) }) };
}

export async function loadGround(
  editor: Editor,
  { copy, uses }: Scan<unknown>,
  options: WorldOptions,
): Promise<{ ground: Ground; redefinition: Redefinition }> {
  const { recipe: earlier, workspace } = editor.committed.terrain;
  const features = await loadFeatures(uses);
  const definition = resolveWith(features, copy);
  const differenceWith = ({ maps }: TerrainRecipe): Difference =>
    differenceOf(
      { definition: editor.definition, options: editor.options, maps: earlier.maps },
      { definition, options, maps },
    );
  const unlessKept = (step: LoadStep): LoadStep => ({
    weight: step.weight,
    async run(recipe, ...rest) {
      const { bakes, ground } = differenceWith(recipe);
      if (step.makes === "bakes" && !bakes) return { bakes: earlier.bakes, climateBake: earlier.climateBake };
      return step.makes === "works" && !ground ? { works: earlier.works } : step.run(recipe, ...rest);
    },
  });
  const recipe = await loadRecipe(definition, features, options, workspace, (draft) => [
    keepMaps(draft, earlier),
    ...draft.steps.map(unlessKept),
  ]);
  const terrain = new Terrain(recipe, workspace);
  const difference = differenceWith(recipe);
  if (!difference.ground) terrain.groundToken = editor.committed.terrain.groundToken;
  const hasOtherCellSize = recipe.cellSize !== earlier.cellSize;
  return {
    ground: Ground.of(terrain),
    redefinition: { definition, features, terrain, difference, hasOtherCellSize },
  };
}
