import * as v from "valibot";
import {
  fields,
  finiteNumber,
  hexColor,
  integerIn,
  listOf,
  name,
  numberIn,
  oneOf,
  vector,
} from "../../base/schema.js";
import { advanced } from "../generator.js";

const MAX_WORD = 10_000;

function isBalanced(word: string): boolean {
  let depth = 0;
  for (const symbol of word) if ((depth += Number(symbol === "[") - Number(symbol === "]")) < 0) return false;
  return depth === 0;
}

const text = (most: number) =>
  v.pipe(v.string("must be a text."), v.maxLength(most, `must have ${most} symbols at most.`));
const word = () => v.pipe(text(MAX_WORD), v.check(isBalanced, 'must close each "[" with a "]".'));
const direction = () =>
  v.pipe(
    vector(numberIn(-1, 1)),
    v.check(({ x, y, z }) => Math.hypot(x, y, z) > 1e-6, "must have a length."),
    v.metadata({ examples: [{ x: 0, y: 1, z: 0 }] }),
  );

const ruleSchema = fields({
  /** The symbol that it replaces. */
  from: v.pipe(
    name(1),
    v.check((symbol) => !"[]".includes(symbol), "must not be a bracket."),
    v.metadata({ examples: ["A"] }),
  ),
  /** What takes its place. It may be empty. */
  to: word(),
  /** Its chance, against the other rules for the same symbol. */
  weight: v.optional(numberIn(0.001, 1000), 1),
});

export const lSystemSchema = fields({
  /** Gives the other keys their defaults. Default: "tree", or plain values if you give `rules` or an `axiom`. */
  preset: v.optional(oneOf(["tree", "fern", "plant", "weed"])),
  /** Another seed picks other rules and angles. */
  seed: v.optional(finiteNumber(), 0),
  /** The word that it starts from. Default: the preset's, or else the first rule's symbol. */
  axiom: v.optional(word()),
  /** In each iteration, every symbol that has rules is replaced by one of them. Default: the preset's. */
  rules: v.optional(listOf(ruleSchema, 0, 256)),
  /** How often the rules are applied. Default: the preset's, or else 4. */
  iterations: v.optional(integerIn(0, 20)),
  /** Of each turn, in radians. Default: the preset's, or else 25°. */
  angle: v.optional(numberIn(0, 3.2)),
  /** How far each turn may differ at random, in radians. Default: the preset's, or else 0. */
  angleVariation: v.optional(numberIn(0, 1)),
  /** The length of a step in metres. Default: what gives the height, or else 1. */
  step: v.optional(numberIn(0.001, 1000)),
  /** Multiplies the step inside each bracket. Default: the preset's, or else 1. */
  stepFalloff: v.optional(advanced(numberIn(0.1, 1.5))),
  /** Scales the steps, so that the limbs reach this far along the heading. Default: the preset's, unless you give `step`. */
  height: v.optional(numberIn(0.01, 200)),
  /** Where the turtle faces at first. With a level heading, "+" and "-" turn on the ground. Default: up. */
  heading: v.optional(advanced(direction())),
  /** How far each step turns toward `tropismDirection`. Under 0 it turns away. Default: the preset's, or else 0. */
  tropism: v.optional(numberIn(-1, 1)),
  /** Where the steps are drawn to. Default: up. */
  tropismDirection: v.optional(advanced(direction())),
  /** Of the first limb, in metres. Default: what suits its size. */
  radius: v.optional(numberIn(0.0005, 50)),
  /** Multiplies the radius inside each bracket. Default: the preset's, or else 0.7. */
  radiusFalloff: v.optional(numberIn(0.1, 1)),
  /** Each of these symbols puts a leaf where the turtle is. Default: the preset's, or else "L". */
  leafSymbols: v.optional(text(64)),
  /** The length of a leaf in metres. Default: what suits its size. */
  leafSize: v.optional(numberIn(0, 10)),
  /** A leaf is a card with a picture of leafy "sprays", "needles" or "fronds", or one "single" solid leaf. Default: the preset's, or else "sprays". */
  leaves: v.optional(oneOf(["sprays", "needles", "fronds", "single"])),
  /** sRGB, of the leaves. Default: the preset's. */
  color: v.optional(hexColor()),
  /** sRGB, of the limbs. Default: the preset's. */
  accent: v.optional(hexColor()),
  /** Around the first limb. Thinner limbs have fewer. Default: the preset's, or else 10. */
  sides: v.optional(advanced(integerIn(3, 16))),
  /** The level of detail, where 0 is the finest. */
  lod: v.optional(advanced(integerIn(0, 2)), 0),
});

/** What `growLSystem`, `deriveLSystem`, `traceLSystem` and the generator "lSystem" take. */
export type LSystemOptions = v.InferInput<typeof lSystemSchema>;
export type LSystemSettings = Omit<v.InferOutput<typeof lSystemSchema>, "lod">;
