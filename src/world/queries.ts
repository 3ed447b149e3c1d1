/** The answers that features give, and those of a world without them. */
import { checkCoordinate, checkObject, invalidArgument } from "../base/arguments.js";
import type { WorldError } from "../base/errors.js";
import type { Area } from "../base/geometry.js";
import { quoted } from "../base/spelling.js";
import type { Feature, Queries } from "../features/feature.js";

export function checkArea(area: Area): Area {
  checkObject("area", area, "an object with minX, minZ, maxX and maxZ");
  const [minX, minZ, maxX, maxZ] = (["minX", "minZ", "maxX", "maxZ"] as const).map((key) =>
    checkCoordinate(`area.${key}`, area[key]),
  );
  if (maxX < minX) throw invalidArgument("area.maxX", `at least area.minX (${minX})`, maxX);
  if (maxZ < minZ) throw invalidArgument("area.maxZ", `at least area.minZ (${minZ})`, maxZ);
  return { minX, minZ, maxX, maxZ };
}

export function unknownLayer(name: string, names: readonly string[] = []): WorldError {
  return invalidArgument(
    "layer",
    `one of the world's scatter layers (${quoted(names) || "it has none"})`,
    name,
  );
}

export function unknownRule(name: string, names: readonly string[] = []): WorldError {
  return invalidArgument(
    "name",
    `one of the world's rules of places (${quoted(names) || "it has none"})`,
    name,
  );
}

const WITHOUT_FEATURES: Queries = {
  roads: () => Object.freeze([]),
  sites: () => Object.freeze([]),
  structuresIn: () => [],
  structure: () => null,
  roadsIn: () => [],
  placesIn(_ground, _area, name) {
    if (name !== undefined) throw unknownRule(name);
    return [];
  },
  scatterIn(_ground, area, layer) {
    checkArea(area);
    if (layer !== undefined) throw unknownLayer(layer);
    return [];
  },
  pointsIn(_ground, area, layer) {
    checkArea(area);
    throw unknownLayer(layer);
  },
  scatterItem: () => null,
  removedScatter: () => [],
  changedScatter: () => [],
};

export function queriesOf(features: readonly Feature[]): Queries {
  return features.reduce((all, { queries }) => ({ ...all, ...queries }), WITHOUT_FEATURES);
}
