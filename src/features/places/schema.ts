/** A definition's `places`. */
import * as v from "valibot";
import { fields, flag, kinds, listOf, name, numberIn } from "../../base/schema.js";
import { materialMasksSchema } from "../../terrain/mask-schema.js";
import { DEFAULT_GRADE } from "../roads/schema.js";

const MAX_RULES = 32;

const linkSchema = fields({
  /** The most that a road's centre line rises in a metre. */
  maxGrade: v.optional(numberIn(0.02, 0.5), DEFAULT_GRADE),
  /** Of its painted surface. */
  width: v.optional(numberIn(1, 16), 5),
  /** What it is painted with. Default "road": a world that lacks it gets one of gravel. */
  material: v.optional(name()),
});

const ruleSchema = fields({
  /** Unique. It names its places and their random streams. */
  name: name(),
  /** No two of its places are closer, from middle to middle. Neighbours are mostly 1 to 1.6 times as far apart. */
  spacing: numberIn(32, 1e5),
  /** Of the plot, which is a disc. It may be half of the spacing at most. */
  radius: numberIn(1, 1000),
  /** The chance that a spot will do, judged at its middle. */
  where: v.optional(materialMasksSchema),
  /** The steepest ground that it levels, as a rise in a metre across the plot. Flatter spots are taken first. */
  maxSlope: v.optional(numberIn(0.01, 2), 0.25),
  /** Whether the plot is levelled, with a soft edge. */
  level: v.optional(flag(), true),
  /** Whether plants keep off the plot. */
  clear: v.optional(flag(), true),
  /** What the plot is painted with. Default: the materials' own rules. */
  material: v.optional(name()),
  /** What stands on the plot. Its items form a scatter layer with the rule's name. */
  build: v.optional(
    kinds("op", [
      fields({
        op: v.literal("prefab"),
        /** The name of one of the definition's `prefabs`. */
        prefab: name(),
      }),
    ]),
  ),
  /** Joins each place to its neighbours, of every rule that has roads. */
  roads: v.optional(v.lazy((input) => (typeof input === "boolean" ? flag() : linkSchema))),
});

export const placesSchema = listOf(ruleSchema, 0, MAX_RULES);

/** One entry of a definition's `places`. */
export type PlaceRule = v.InferInput<typeof ruleSchema>;
/** An entry of `places` with its defaults filled in. */
export type ResolvedPlaceRule = v.InferOutput<typeof ruleSchema>;

/** Undefined for a rule without roads. */
export function roadsOf({ roads }: ResolvedPlaceRule): v.InferOutput<typeof linkSchema> | undefined {
  return roads ? v.parse(linkSchema, roads === true ? {} : roads) : undefined;
}
