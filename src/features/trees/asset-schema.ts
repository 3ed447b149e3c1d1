import * as v from "valibot";
import { fields, oneOf } from "../../base/schema.js";
import { lSystemSchema } from "../../generators/l-systems/schema.js";
import { TREE_SPECIES, treeSchema } from "../../generators/trees/schema.js";
import { solidAssetSchema } from "../asset-colliders/feature.js";

/** An asset has every level of detail. */
const withoutLod = <Entries extends { lod: unknown }>(entries: Entries) =>
  Object.fromEntries(Object.entries(entries).filter(([key]) => key !== "lod")) as Omit<Entries, "lod">;

export const grownAssetSchema = fields({
  ...solidAssetSchema.entries,
  /** Grows it with these options of `growTree`. The asset's own `height`, `color` and `accent` come first. */
  tree: v.optional(
    fields({
      ...withoutLod(treeSchema.entries),
      /** Gives the other keys their defaults. Default: the asset's recipe, or else "broadleaf". */
      species: v.optional(oneOf(TREE_SPECIES)),
    }),
  ),
  /** Grows it with these options of `growLSystem`. The asset's own `height`, `color` and `accent` come first. */
  lSystem: v.optional(fields(withoutLod(lSystemSchema.entries))),
});
