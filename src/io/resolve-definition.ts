/** What reads a definition synchronously, and so holds every feature. Only a game that calls these downloads them all. */
import type * as v from "valibot";
import { ALL_FEATURES } from "../features/features.generated.js";
import {
  definitionSchemaOf,
  resolveWith,
  type ResolvedDefinition,
  type WorldDefinition,
} from "../world/definition.js";
import { draftOf } from "../world/load-recipe.js";
import { ordersIn } from "../world/map-orders.js";

/** The JSON Schema and the reference are written from it. */
export function wholeSchema(): v.GenericSchema {
  return definitionSchemaOf(ALL_FEATURES);
}

/** Returns a frozen copy with its defaults filled in. */
export function resolveDefinition(input: unknown): ResolvedDefinition {
  return resolveWith(ALL_FEATURES, input);
}

/** The names of the heightmaps that a definition needs. */
export function sourcesOf(definition: WorldDefinition): string[] {
  // The game's operators are not at hand, and must not be asked for.
  const features = ALL_FEATURES.filter(({ name }) => name !== "operators");
  const { parts } = draftOf(resolveDefinition(definition), features, {});
  return [...new Set([...ordersIn(parts).values()].flatMap(({ order }) => [order.source].flat(2)))];
}
