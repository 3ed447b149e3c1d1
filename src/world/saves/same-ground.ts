/** What makes the ground under a save the same, and how its materials are matched. */
import { describe, WorldError } from "../../base/errors.js";
import { differsAsJson } from "../../base/plain-json.js";
import type { ResolvedRoad, ResolvedSite } from "../../features/roads/schema.js";
import { isWaterLayer } from "../../terrain/stages.js";
import type { TerrainRecipe } from "../../terrain/terrain.js";
import type { ResolvedDefinition } from "../definition.js";
import { ordersIn } from "../load-maps.js";
import { corruptSave } from "./bytes.js";
import type { Palette } from "./stack-codec.js";

type Shaping = Pick<
  TerrainRecipe,
  "cellSize" | "seed" | "terrain" | "volumes" | "stopAfter" | "seaLevel" | "sites" | "roads"
>;

/** Undefined for an empty list. */
function withoutLooks<Work extends ResolvedSite | ResolvedRoad>(
  works: readonly Work[] = [],
): Work[] | undefined {
  const looks = { name: undefined, material: undefined, clearance: undefined };
  return works.length > 0 ? works.map((work) => ({ ...work, ...looks })) : undefined;
}

/** The parts of a definition that decide the shape of the ground under the edits. Rivers and lakes end at the sea, and roads keep above it. */
export function shapingOf(recipe: Shaping): Shaping {
  const { cellSize, seed, terrain, volumes, stopAfter, seaLevel } = recipe;
  const [sites, roads] = [withoutLooks(recipe.sites), withoutLooks(recipe.roads)];
  return {
    cellSize,
    seed,
    terrain,
    volumes,
    stopAfter,
    sites,
    roads,
    seaLevel: terrain.some(isWaterLayer) || sites || roads ? seaLevel : undefined,
  };
}

/**
 * Of the heightmaps that shape the ground. One that is only a mask for materials or scatter may change. An archive's bakes are
 * rounded, so they count too.
 */
export function fingerprintsOf({
  maps,
  bakes,
  terrain,
}: TerrainRecipe): [source: string, fingerprint: string][] {
  const shaping = ordersIn(terrain);
  return [
    ...[...maps].filter(([key]) => shaping.has(key)),
    ...[...bakes].map(([index, bake]) => [`terrain[${index}]`, bake] as const),
  ].flatMap(([key, { fingerprint }]) => (fingerprint ? [[key, fingerprint]] : []));
}

function differentGround(what: string, canKeep = true, advice = ""): WorldError {
  const orKeep = canKeep ? ', or load it with { onDifferentGround: "keep-edits" }' : "";
  return new WorldError(
    "different-ground",
    `The save was made on different ground: ${what}. Create the world from readSaveInfo(bytes).definition${orKeep}.${advice}`,
  );
}

export function checkGround(
  recipe: TerrainRecipe,
  saved: ResolvedDefinition,
  heightmaps: unknown,
  keepsEdits: boolean,
): void {
  if (saved.cellSize !== recipe.cellSize) {
    throw differentGround(`its cellSize is ${saved.cellSize} and this world's is ${recipe.cellSize}`, false);
  }
  if (keepsEdits) return;
  const [ours, theirs] = [shapingOf(recipe), shapingOf({ ...saved, seaLevel: saved.water.seaLevel })];
  const key = (Object.keys(ours) as (keyof Shaping)[]).find((key) => differsAsJson(ours[key], theirs[key]));
  if (key === "seed") throw differentGround(`its seed is ${saved.seed} and this world's is ${recipe.seed}`);
  // `definitionFor` puts a map's spacing and heights into the terrain, so a map that is read anew changes that too.
  const advice =
    ordersIn(saved.terrain).size > 0 && (key ?? "terrain") === "terrain"
      ? ' If release 0.1 made the save, read its heightmaps with { readAs: "0.1" }.'
      : "";
  if (key) throw differentGround(`its definition differs in "${key}"`, true, advice);
  if (differsAsJson(heightmaps, fingerprintsOf(recipe)))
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
