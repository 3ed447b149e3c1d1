/** Finds and checks the parts of a definition that refer to something, wherever they are nested. */
import { describe, WorldError } from "../base/errors.js";
import { quoted } from "../base/spelling.js";
import type { Operator } from "../features/scatter/nodes/index.js";
import type { ScatterPlan } from "../features/scatter/plan.js";
import type { RegionsLayer } from "../terrain/regions.js";
import type { ResolvedDefinition } from "./definition.js";

export interface Reference {
  /** Such as `materials[2].where[0]`. */
  readonly path: string;
  /** The object that has the key. */
  readonly owner: object;
}

/** What these hold is the game's own, whatever its keys are. */
const OPAQUE_KEYS = ["params", "with"];

/** Every object that has that key, with that value if one is given. */
export function* findAll(part: unknown, key: string, wanted?: string, path = ""): Generator<Reference> {
  if (typeof part !== "object" || part === null) return;
  for (const [name, value] of Object.entries(part)) {
    if (OPAQUE_KEYS.includes(name)) continue;
    if (name === key && (wanted === undefined || value === wanted)) yield { path, owner: part };
    yield* findAll(
      value,
      key,
      wanted,
      Array.isArray(part) ? `${path}[${name}]` : `${path}${path && "."}${name}`,
    );
  }
}

function referringPartOf(operator: Operator): object {
  if (operator.op === "custom") return operator;
  return "where" in operator ? { where: operator.where } : {};
}

/** The parts of a definition that have masks, or name heightmaps or operators. Those of its scatter are in the plan, with parameters filled in. */
export function partsWithMasks({ terrain, materials }: ResolvedDefinition, { nodes }: ScatterPlan) {
  return {
    terrain,
    materials,
    scatter: Object.fromEntries(nodes.map(({ path, operator }) => [path, referringPartOf(operator)])),
  };
}

/** The same without what only a bake reads. */
export function withoutEffects<Parts extends Pick<ResolvedDefinition, "terrain">>(parts: Parts): Parts {
  return {
    ...parts,
    terrain: parts.terrain.map((layer) => (layer.op === "bake" ? { ...layer, effects: [] } : layer)),
  };
}

export function checkFlowMasks(parts: Pick<ResolvedDefinition, "terrain">): void {
  const first = parts.terrain.findIndex(({ op }) => op === "bake" || op === "rivers");
  for (const { path } of findAll(
    first < 0 ? parts : { terrain: parts.terrain.slice(0, first) },
    "by",
    "flow",
  ))
    throw new WorldError(
      "invalid-definition",
      `${path} is a flow mask, which needs a "bake" or "rivers" layer before it.`,
    );
}

export function checkRegionNames(parts: object, regions: RegionsLayer | undefined): void {
  const known = regions?.kinds.map(({ name }) => name) ?? [];
  const check = (name: string, path: string): void => {
    if (known.includes(name)) return;
    const kinds = regions
      ? `one of the kinds of region (${quoted(known)})`
      : 'a kind of a "regions" layer, and there is none';
    throw new WorldError("invalid-definition", `${path} must be ${kinds}, got ${describe(name)}.`);
  };
  if (regions?.origin !== undefined) check(regions.origin, "terrain[0].origin");
  for (const { path, owner } of findAll(parts, "by", "region"))
    (owner as { kinds: string[] }).kinds.forEach((name, index) => check(name, `${path}.kinds[${index}]`));
}
