/** What decides the ground under the edits. */
import type { ResolvedPlaceRule } from "../../features/places/schema.js";
import type { ResolvedRoad, ResolvedSite } from "../../features/roads/schema.js";
import { isWaterLayer } from "../../terrain/stages.js";
import type { TerrainRecipe } from "../../terrain/terrain.js";
import { ordersIn } from "../map-orders.js";

export type Shaping = Pick<
  TerrainRecipe,
  | "cellSize"
  | "seed"
  | "terrain"
  | "volumes"
  | "stopAfter"
  | "seaLevel"
  | "sites"
  | "roads"
  | "places"
  | "biomes"
> & { readonly climate?: TerrainRecipe["climate"] };

const BY_CLIMATE = /"by":"(temperature|moisture|biome)"/;

function withoutDressing(rule: ResolvedPlaceRule): ResolvedPlaceRule {
  const roads = typeof rule.roads === "object" ? { ...rule.roads, material: undefined } : rule.roads;
  return { ...rule, roads, material: undefined, build: undefined, clear: true };
}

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
  const places = recipe.places?.length ? recipe.places.map(withoutDressing) : undefined;
  const isByClimate = BY_CLIMATE.test(JSON.stringify(places ?? []));
  return {
    cellSize,
    seed,
    terrain,
    volumes,
    stopAfter,
    sites,
    roads,
    seaLevel: terrain.some(isWaterLayer) || sites || roads || places ? seaLevel : undefined,
    places,
    climate: isByClimate ? recipe.climate : undefined,
    biomes: isByClimate && recipe.biomes?.length ? recipe.biomes : undefined,
  };
}

/**
 * Of the heightmaps that shape the ground. One that is only a mask for materials or scatter may change. An archive's bakes are
 * rounded, so they count too.
 */
export function fingerprintsOf(recipe: TerrainRecipe): [source: string, fingerprint: string][] {
  const { maps, bakes, terrain, places = [] } = recipe;
  const shaping = ordersIn([terrain, places, shapingOf(recipe).biomes]);
  return [
    ...[...maps].filter(([key]) => shaping.has(key)),
    ...[...bakes].map(([index, bake]) => [`terrain[${index}]`, bake] as const),
  ].flatMap(([key, { fingerprint }]) => (fingerprint ? [[key, fingerprint]] : []));
}
