/** What has to be built again after a change of definition. Any key that is not named here changes the ground, and so everything. */
import { differsAsJson } from "../../base/plain-json.js";
import type { TerrainRecipe } from "../../terrain/terrain.js";
import type { ResolvedDefinition } from "../definition.js";
import type { WorldOptions } from "../world-options.js";

/** All that a world is made from. */
export interface Makings {
  readonly definition: ResolvedDefinition;
  readonly options: WorldOptions;
  readonly maps: TerrainRecipe["maps"];
}

export interface Difference {
  /** What `bake` and `rivers` layers and the climate's relief read. */
  readonly bakes: boolean;
  /** Heights, volumes, water, or which material lies where. */
  readonly ground: boolean;
  /** What stands on the ground. It is set with `ground`. */
  readonly items: boolean;
  readonly friction: boolean;
  /** The materials' own colours, which plants take on. */
  readonly colors: boolean;
}

const ITEM_KEYS = ["scatter", "assets", "subgraphs", "prefabs", "structures"];
/** Only later edits read these. */
const EDIT_KEYS = ["editable", "protected", "collapse"];
/** No chunk holds these. */
const MATERIAL_KEYS = [
  ...["color", "farColor", "roughness", "texture", "tileSize", "strata"],
  ...["hardness", "unbreakable", "friction"],
];
const WATER_KEYS = ["color", "shallowColor", "clarity"];

function without(value: object, keys: readonly string[]): object {
  return Object.fromEntries(Object.entries(value).filter(([key]) => !keys.includes(key)));
}

function groundPartOf(definition: ResolvedDefinition): object {
  return {
    ...without(definition, [...ITEM_KEYS, ...EDIT_KEYS, "smoke"]),
    places: definition.places?.map((rule) => without(rule, ["build"])),
    materials: definition.materials.map((material) => without(material, MATERIAL_KEYS)),
    water: without(definition.water, WATER_KEYS),
  };
}

/** A map or an operator that only one of them names shows in the definitions. */
function haveOtherSources(before: Makings, after: Makings): boolean {
  const { operators: earlier = [] } = before.options;
  return (
    before.options.archive !== after.options.archive ||
    [...after.maps].some(([key, map]) => (before.maps.get(key) ?? map).fingerprint !== map.fingerprint) ||
    (after.options.operators ?? []).some(
      (operator) => !earlier.includes(operator) && earlier.some(({ name }) => name === operator.name),
    )
  );
}

export function differenceOf(before: Makings, after: Makings): Difference {
  const differsIn = (partOf: (definition: ResolvedDefinition) => unknown): boolean =>
    differsAsJson(partOf(before.definition), partOf(after.definition));
  const bakes =
    haveOtherSources(before, after) ||
    differsIn(({ seed, terrain, stopAfter, water, climate }) => [
      seed,
      terrain,
      stopAfter,
      water.seaLevel,
      climate.relief,
    ]);
  const ground = bakes || differsIn(groundPartOf);
  return {
    bakes,
    ground,
    items:
      ground || differsIn((definition) => without(definition, [...EDIT_KEYS, "materials", "water", "smoke"])),
    friction: differsIn(({ materials }) => materials.map(({ friction }) => friction)),
    colors: differsIn(({ materials }) => materials.map(({ color }) => color)),
  };
}
