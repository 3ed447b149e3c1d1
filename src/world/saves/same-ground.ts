/** What makes the ground under a save the same, and how its materials are matched. */
import { describe, WorldError } from "../../base/errors.js";
import { differsAsJson } from "../../base/plain-json.js";
import type { TerrainRecipe } from "../../terrain/terrain.js";
import type { ResolvedDefinition } from "../definition.js";
import { ordersIn } from "../map-orders.js";
import { corruptSave } from "./read-bytes.js";
import { fingerprintsOf, shapingOf, type Shaping } from "./shaping.js";
import type { Palette } from "./read-stack.js";

function differentGround(what: string, canKeep = true, advice = ""): WorldError {
  const orKeep = canKeep ? ', or load it with { onDifferentGround: "keep-edits" }' : "";
  return new WorldError(
    "different-ground",
    `The save was made on different ground: ${what}. Create the world from readSaveInfo(bytes).definition${orKeep}.${advice}`,
  );
}

/** Returns whether it is the same. */
export function checkGround(
  recipe: TerrainRecipe,
  saved: ResolvedDefinition,
  heightmaps: unknown,
  keepsEdits: boolean,
): boolean {
  if (saved.cellSize !== recipe.cellSize) {
    throw differentGround(`its cellSize is ${saved.cellSize} and this world's is ${recipe.cellSize}`, false);
  }
  const [ours, theirs] = [shapingOf(recipe), shapingOf({ ...saved, seaLevel: saved.water.seaLevel })];
  const key = (Object.keys(ours) as (keyof Shaping)[]).find((key) => differsAsJson(ours[key], theirs[key]));
  const hasSameMaps = !differsAsJson(heightmaps, fingerprintsOf(recipe));
  if (!key && hasSameMaps) return true;
  if (keepsEdits) return false;
  if (key === "seed") throw differentGround(`its seed is ${saved.seed} and this world's is ${recipe.seed}`);
  // `definitionFor` puts a map's spacing and heights into the terrain, so a map that is read anew changes that too.
  const advice =
    ordersIn(saved.terrain).size > 0 && (key ?? "terrain") === "terrain"
      ? ' If release 0.1 made the save, read its heightmaps with { readAs: "0.1" }.'
      : "";
  if (key) throw differentGround(`its definition differs in "${key}"`, true, advice);
  throw differentGround("a heightmap holds other samples, or an archive's bakes are others", true, advice);
}

/**
 * Materials are matched by name, so a game may reorder them and add others. One that a `later` definition of the save lacks
 * had given way to the rules by then, and does so again.
 */
export function paletteFor(
  recipe: TerrainRecipe,
  saved: ResolvedDefinition,
  later: readonly ResolvedDefinition[],
  keepsEdits: boolean,
): Palette {
  const byteIn = ({ materials }: { materials: readonly { name: string }[] }, name: string): number =>
    materials.findIndex((material) => material.name === name) + 1;
  const ours = saved.materials.map(({ name }) => {
    if (later.some((definition) => byteIn(definition, name) === 0)) return 0;
    return byteIn(recipe, name) || (keepsEdits ? 0 : undefined);
  });
  return (stored) => {
    if (stored === 0) return 0;
    if (stored > ours.length) throw corruptSave("it uses a material that it does not define");
    const byte = ours[stored - 1];
    if (byte !== undefined) return byte;
    throw differentGround(
      `it uses the material ${describe(saved.materials[stored - 1].name)}, which this world lacks`,
    );
  };
}
