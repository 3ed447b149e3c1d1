/** Finds the parts of a checked definition that refer to something, wherever they are nested. */
import type { ScatterPlan } from "../scatter/plan.js";
import type { ResolvedDefinition } from "./definition.js";

export interface Reference {
  /** Such as `materials[2].where[0]`. */
  readonly path: string;
  readonly value: unknown;
}

/** Every object that has that key, with that value if one is given. */
export function* findAll(part: unknown, key: string, wanted?: string, path = ""): Generator<Reference> {
  if (typeof part !== "object" || part === null) return;
  for (const [name, value] of Object.entries(part)) {
    if (name === key && (wanted === undefined || value === wanted)) yield { path, value };
    yield* findAll(
      value,
      key,
      wanted,
      Array.isArray(part) ? `${path}[${name}]` : `${path}${path && "."}${name}`,
    );
  }
}

/** The parts of a definition that have masks or name heightmaps. Those of its scatter are in the plan, with parameters filled in. */
export function partsWithMasks({ terrain, materials }: ResolvedDefinition, { nodes }: ScatterPlan) {
  const masksOf = (operator: object): object => ("where" in operator ? { where: operator.where } : {});
  return {
    terrain,
    materials,
    scatter: Object.fromEntries(nodes.map(({ path, operator }) => [path, masksOf(operator)])),
  };
}
