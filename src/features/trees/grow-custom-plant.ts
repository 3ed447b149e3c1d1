/** Grows the models of assets that have a `tree` or an `lSystem`. */
import { buildLSystemLevels } from "../../generators/l-systems/build-levels.js";
import { planLSystem } from "../../generators/l-systems/plan.js";
import type { PlantModel, PlantShape } from "../../generators/plants/shape.js";
import { buildTreeLevels } from "../../generators/trees/build-levels.js";
import type { CustomPlant } from "./resolve-asset.js";

const LODS = [0, 1, 2];

export function* growCustomPlant(shape: PlantShape): Generator<void, PlantModel> {
  const custom = shape.custom as CustomPlant;
  const levels = yield* "tree" in custom
    ? buildTreeLevels(custom.tree, LODS)
    : buildLSystemLevels(yield* planLSystem(custom.lSystem), LODS);
  return { lods: levels.map(({ mesh }) => mesh) };
}
