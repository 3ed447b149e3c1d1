import * as v from "valibot";
import { fields, hexColor, numberIn } from "../../base/schema.js";

export const smokeSchema = fields({
  /** sRGB, in white light. */
  color: v.optional(hexColor(), "#b4b2ae"),
  /** The metres of the thickest smoke that hide two thirds of what is behind them. */
  clarity: v.optional(numberIn(0.1, 100), 1),
});

/** A definition's `smoke`. */
export type SmokeDefinition = v.InferInput<typeof smokeSchema>;
/** A definition's `smoke` with its defaults filled in. */
export type ResolvedSmoke = v.InferOutput<typeof smokeSchema>;
