import type * as v from "valibot";
import { fields, listOf, name } from "../../base/schema.js";
import { climateMasksSchema } from "../../terrain/mask-schema.js";

const MAX_BIOMES = 32;

const biomeSchema = fields({
  /** Unique, and none of `BIOMES`. */
  name: name(),
  /** Its share of each place, which it takes from the built-in biomes and the earlier ones. A mask by `biome` sees those. */
  where: climateMasksSchema,
});

/** One entry of a definition's `biomes`. */
export type BiomeDefinition = v.InferInput<typeof biomeSchema>;
/** A biome with its defaults filled in. */
export type ResolvedBiome = v.InferOutput<typeof biomeSchema>;

export const biomesSchema = listOf(biomeSchema, 0, MAX_BIOMES);
