/** The `spline` sampler. Its code is a feature of its own, since most worlds with scatter have no use for splines. */
import * as v from "valibot";
import { listOf, numberIn } from "../../../base/schema.js";
import { splineEntries } from "../../../base/splines/entries.js";
import { nodeOf } from "../node.js";
import { spacingSchema } from "./samplers.js";

/** An ordinal has room for this many, so that adding a row renames no point. */
export const MAX_ROWS = 16;

const offsetSchema = numberIn(-2048, 2048);

/** Makes rows of points along a spline, each turned to follow it. */
export const splineNodeSchema = nodeOf("spline", {
  ...splineEntries,
  /**
   * Metres between points along the spline, from its start. On a closed one it is adjusted so that all gaps are
   * equal.
   */
  spacing: spacingSchema,
  /** Metres to the right of the spline. A list makes a row for each. */
  offset: v.optional(
    v.lazy((input) => (Array.isArray(input) ? listOf(offsetSchema, 1, MAX_ROWS) : offsetSchema)),
    0,
  ),
  /** The share of the spline's width over which points stray to either side. */
  spread: v.optional(numberIn(0, 1), 0),
  /** How far each point strays along the spline: at 1, halfway to its neighbours. */
  jitter: v.optional(numberIn(0, 1), 0),
});

export type SplineNode = v.InferOutput<typeof splineNodeSchema>;
