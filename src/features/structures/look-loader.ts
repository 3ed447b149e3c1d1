import type { WorldError } from "../../base/errors.js";
import { loadModule } from "../../base/load-module.js";
import type { Look, StructureRecipe } from "../../generators/structures/recipe.js";
import type { Steps } from "../../streaming/stream-layer.js";

/** Waits for a look that has to be downloaded, and throws if that fails. `loaded` keeps those that have come. */
export function* loadLook(recipe: StructureRecipe, loaded: Map<string, Look>): Steps<Look> {
  if (typeof recipe.look !== "string") return recipe.look;
  const known = loaded.get(recipe.look);
  if (known) return known;
  const name = recipe.look;
  let failure: WorldError | undefined;
  loadModule("drawing structures", () => import("../../generators/structures/load-looks.js")).then(
    ({ lookOf }) => loaded.set(name, lookOf(recipe)),
    (error: WorldError) => (failure = error),
  );
  yield () => loaded.has(name) || failure !== undefined;
  if (failure) throw failure;
  return loaded.get(name) as Look;
}
