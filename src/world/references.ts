/** Finds and checks the parts of a definition that refer to something, wherever they are nested. */
import { describe, WorldError } from "../base/errors.js";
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

/** The parts of a definition that have masks, or name heightmaps or operators. A feature adds its own. */
export type ReferringParts = Pick<ResolvedDefinition, "terrain" | "materials"> & Record<string, object>;

/** Parts of a definition without what only a bake reads. */
export function withoutEffects<Parts extends Pick<ResolvedDefinition, "terrain">>(parts: Parts): Parts {
  return {
    ...parts,
    terrain: parts.terrain.map((layer) => (layer.op === "bake" ? { ...layer, effects: [] } : layer)),
  };
}

export function checkUniqueNames(list: readonly { readonly name?: string }[], key: string): void {
  list.forEach(({ name }, index) => {
    const first = list.findIndex((other) => other.name === name);
    if (first === index || name === undefined) return;
    throw new WorldError(
      "invalid-definition",
      `${key}[${index}].name must be unique, but ${key}[${first}] is also named ${describe(name)}.`,
    );
  });
}
