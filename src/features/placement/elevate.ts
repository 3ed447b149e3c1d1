/** The `elevate` node. */
import * as v from "valibot";
import { between } from "../../base/choice.js";
import { elevation, oneOf } from "../../base/schema.js";
import { inputEntry, nodeError, nodeOf, spanOf, type NodeContext, type NodeRunner } from "../scatter/node.js";
import type { Planned, Planning } from "../scatter/planning.js";
import { chanceOf } from "../scatter/points.js";
import { surveyWater, withHeights } from "../scatter/survey.js";

/** Sets each point's height. */
export const elevateSchema = nodeOf("elevate", {
  ...inputEntry,
  /** What the height counts from. "water" is the surface of the sea, lake or river there, and drops the points on dry land. "zero" is y = 0. */
  from: v.optional(oneOf(["ground", "sea", "water", "zero"]), "ground"),
  /** The least and the most metres above that. */
  offset: v.optional(spanOf(elevation()), () => [0, 0]),
});

type ElevateNode = v.InferOutput<typeof elevateSchema>;

export function planElevate({ from }: ElevateNode, { flow, path, definition }: Planning): Planned {
  if (from === "sea" && definition.water.seaLevel === undefined)
    throw nodeError(path, `counts from the sea, but the world has no "water.seaLevel".`);
  flow.isAloft = true;
  return {};
}

export function compileElevate({ from, offset }: ElevateNode, context: NodeContext): NodeRunner {
  const { terrain } = context;
  const stream = context.stream("offset");
  const level = from === "ground" ? NaN : from === "sea" ? (terrain.recipe.seaLevel as number) : 0;
  return function* ([input]) {
    const lift = input.columns.key.map((key) => between(offset, chanceOf(key, stream)));
    if (from !== "water") return input.with({ lift, y: input.map(() => level) });
    const points = yield* withHeights(terrain, input);
    const [y, ground] = [Float64Array.from(yield* surveyWater(terrain, points)), points.read("height")];
    return points.with({ lift, y }).filter((at) => y[at] > ground[at]);
  };
}
