import { listOf, oneOf, parse } from "../../base/schema.js";
import { findAll } from "../../world/references.js";

/** Refuses a mask by a biome that is not among those names. `path` is that of the part. */
export function checkBiomeNames(part: object, names: readonly string[], path = ""): void {
  for (const mask of findAll(part, "by", "biome", path)) {
    const prefix = `${mask.path}.biomes`;
    const { biomes } = mask.owner as { biomes: unknown };
    parse(listOf(oneOf(names), 1, Infinity), biomes, { code: "invalid-definition", name: prefix, prefix });
  }
}
