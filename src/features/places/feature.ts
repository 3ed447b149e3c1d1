/** A definition's `places`. */
import { describe, WorldError } from "../../base/errors.js";
import { quoted } from "../../base/spelling.js";
import { loadWorkerPart } from "../../jobs/embedded/places.generated.js";
import { materialIndex } from "../../terrain/materials.js";
import type { ResolvedDefinition } from "../../world/definition.js";
import { checkUniqueNames, findAll } from "../../world/references.js";
import type { Feature } from "../feature.js";
import { addRoadMaterial } from "../roads/road-material.js";
import { ROAD_MATERIAL } from "../roads/schema.js";
import { linkRoadsIn, placesIn, roadsIn } from "./queries.js";
import { prefetch, PrefetchLayer } from "./prefetch.js";
import type { PlannedRule } from "./rules.js";
import { placesSchema, roadsOf, type ResolvedPlaceRule } from "./schema.js";
import { PlaceWorks } from "./place-works.js";

/** Places with roads lie near enough for a road of the longest kind. */
const MAX_ROAD_SPACING = 5000;

function checkRule(rule: ResolvedPlaceRule, path: string): void {
  const { spacing, radius, where = [], level, roads } = rule;
  const refuse = (fault: string): never => {
    throw new WorldError("invalid-definition", `${path}.${fault}`);
  };
  if (2 * radius > spacing)
    refuse(`radius must be at most half of its spacing, ${spacing / 2}, got ${radius}.`);
  if (roads && !level) refuse("level must be true in a rule with roads, which meet on level plots.");
  if (where.some(({ by }) => by === "place"))
    refuse('where must not go by "place": places are judged on the ground without them.');
}

function checkSpacing(rules: readonly ResolvedPlaceRule[]): void {
  const least = Math.min(...rules.map(({ roads, spacing }) => (roads ? spacing : Infinity)));
  if (least <= MAX_ROAD_SPACING || least === Infinity) return;
  throw new WorldError(
    "limit-exceeded",
    `Roads join places whose spacing is ${MAX_ROAD_SPACING} m at most, got ${least}. Add a rule with roads and a smaller spacing, for stops on the way.`,
  );
}

/** A place that is built has an entrance: the prefab's own, or else one at the edge of the plot. */
function markersOf(
  { build, radius }: ResolvedPlaceRule,
  { prefabs }: ResolvedDefinition,
): PlannedRule["markers"] {
  if (!build) return [];
  const own = prefabs?.find(({ name }) => name === build.prefab)?.markers ?? [];
  return own.some(({ role }) => role === "entrance")
    ? own
    : [{ role: "entrance", offset: { x: 0, y: 0, z: -radius } }, ...own];
}

function planRule(rule: ResolvedPlaceRule, path: string, definition: ResolvedDefinition): PlannedRule {
  const indexOf = (name: string, at: string): number =>
    materialIndex(definition.materials, name, `${at}.material`, "invalid-definition");
  const roads = roadsOf(rule);
  return {
    ...rule,
    markers: markersOf(rule, definition),
    material: rule.material === undefined ? undefined : indexOf(rule.material, path),
    roads: roads && { ...roads, material: indexOf(roads.material ?? ROAD_MATERIAL.name, `${path}.roads`) },
  };
}

export const feature: Feature = {
  name: "places",
  placeWorks: (rules, land) => new PlaceWorks(rules, land),
  loadWorkerPart,
  schemas: { places: placesSchema },
  check(definition) {
    const { places = [] } = definition;
    checkUniqueNames(places, "places");
    checkSpacing(places);
    places.forEach((rule, index) => {
      checkRule(rule, `places[${index}]`);
      const roads = roadsOf(rule);
      if (roads) rule.roads = roads;
      else delete rule.roads;
      if (roads && !roads.material) addRoadMaterial(definition, `places[${index}].roads`);
    });
  },
  plan({ definition: { places = [] }, parts }) {
    parts.places = places;
  },
  prepare({ definition, parts, steps }) {
    const { places = [] } = definition;
    const known = places.map(({ name }) => name);
    for (const { path, owner } of findAll(parts, "by", "place")) {
      const unknown = (owner as { names?: string[] }).names?.find((name) => !known.includes(name));
      if (unknown === undefined && known.length > 0) continue;
      throw new WorldError(
        "invalid-definition",
        `${path} must name rules of the world's places (${quoted(known) || "it has none"})${unknown === undefined ? "" : `, got ${describe(unknown)}`}.`,
      );
    }
    const placeRules = places.map((rule, index) => planRule(rule, `places[${index}]`, definition));
    if (placeRules.length > 0) steps.push({ weight: 0, run: () => Promise.resolve({ placeRules }) });
  },
  queries: { placesIn, roadsIn },
  structuresIn: (terrain, area) =>
    linkRoadsIn(terrain, area).flatMap(({ name, bridges }) =>
      bridges.map((path, index) => ({ id: `${name}:bridge:${index}`, definition: { type: "bridge", path } })),
    ),
  prefetch,
  addStreamLayers(context) {
    if (context.terrain.recipe.placeRules) context.layers.add(new PrefetchLayer());
    return {};
  },
};
