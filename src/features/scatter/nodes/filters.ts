/** Nodes that judge each point by the ground under it. */
import * as v from "valibot";
import { clamp } from "../../../base/geometry.js";
import { finiteNumber, listOf, name } from "../../../base/schema.js";
import { materialMasksSchema, type ResolvedMask } from "../../../terrain/mask-schema.js";
import { maskWriterOf } from "../../../terrain/sources.js";
import { inputEntry, nodeOf, type NodeContext, type NodeRunner } from "../node.js";
import { chanceOf, type Points } from "../points.js";
import { isOfGround, readMasks, weighMaterials, withMeasure } from "../survey.js";

const MAX_NAMED_MATERIALS = 32;

export const conditionEntries = {
  /** The chance of a point. */
  where: v.optional(materialMasksSchema),
  /** One of these must be the heaviest there, and the chance falls as its lead shrinks. */
  materials: v.optional(listOf(name(), 1, MAX_NAMED_MATERIALS)),
};

/** Keeps each point by a chance. */
export const filterSchema = nodeOf("filter", { ...inputEntry, ...conditionEntries });
/** Multiplies each point's attribute `density`, which starts at 1, by the chance that `filter` would keep it. */
export const densityNodeSchema = nodeOf("density", { ...inputEntry, ...conditionEntries });
/** Keeps each point with a chance of its `density`. */
export const thinSchema = nodeOf("thin", inputEntry);

const ends = listOf(finiteNumber(), 2, 2);
/** Maps a number of each point linearly, with clamping. */
export const remapSchema = nodeOf("remap", {
  ...inputEntry,
  /** What it reads: "density", "scale", "height", "slope", "curvature" or one of the game's numbers. */
  attribute: v.optional(name(), "density"),
  /** What it writes: "density", "scale" or one of the game's numbers. */
  into: v.optional(name(), "density"),
  /** The two ends of what it reads. */
  from: v.optional(ends, [0, 1]),
  /** What they become. */
  to: ends,
});

type Conditions = Pick<v.InferOutput<typeof filterSchema>, "where" | "materials">;
type Condition = (points: Points) => Generator<undefined, { points: Points; values: Float64Array }>;

/** A lead of half of all weight counts in full. */
function leadsOf(weights: Uint8Array, isWanted: readonly boolean[]): Float64Array {
  const leads = new Float64Array(weights.length / isWanted.length);
  for (let point = 0, at = 0; point < leads.length; point++) {
    let sum = 0;
    let heaviest = 0;
    let rival = 0;
    for (let material = 0; material < isWanted.length; material++, at++) {
      if (!isWanted[material]) {
        rival = Math.max(rival, weights[at]);
        continue;
      }
      sum += weights[at];
      heaviest = Math.max(heaviest, weights[at]);
    }
    if (heaviest > rival) leads[point] = Math.min((sum - rival) / 128, 1);
  }
  return leads;
}

function materialCondition(names: readonly string[], { terrain }: NodeContext): Condition {
  const isWanted = terrain.recipe.materials.map(({ name }) => names.includes(name));
  return function* (input) {
    const { points, weights } = yield* weighMaterials(terrain, input);
    return { points, values: leadsOf(weights, isWanted) };
  };
}

/** Those that need no ground come first, so that the dear ones see fewer points. */
function conditionsOf({ where = [], materials }: Conditions, context: NodeContext): Condition[] {
  const { terrain, path } = context;
  // Masks that only multiply can each drop points before the next is weighed.
  const lists: ResolvedMask[][] = where.some(({ blend }) => blend) ? [where] : where.map((mask) => [mask]);
  const masksOn = (needsGround: boolean): Condition[] =>
    lists
      .filter((masks) => masks.some(({ by }) => isOfGround(by)) === needsGround)
      .map((masks) => {
        const write = maskWriterOf(masks, terrain.recipe, `scatter/${path}`);
        const measures = masks.map(({ by }) => by);
        return (points) => readMasks(terrain, points, { measures, write });
      });
  return [...masksOn(false), ...(materials ? [materialCondition(materials, context)] : []), ...masksOn(true)];
}

function keepByChance(points: Points, chances: Float64Array, stream: number): Points {
  const { key } = points.columns;
  const indices = new Int32Array(points.count);
  let kept = 0;
  // Every index is written, and the next overwrites one that is dropped. That takes no branch.
  for (let at = 0; at < points.count; at++) {
    indices[kept] = at;
    kept += Number(chanceOf(key[at] | 0, stream) < chances[at]);
  }
  return kept === points.count ? points : points.pick(indices.subarray(0, kept));
}

/** Multiplies `values` in place. */
function multiplied(values: Float64Array, factors: Float64Array | undefined): Float64Array {
  for (let at = 0; factors && at < values.length; at++) values[at] *= factors[at];
  return values;
}

/** A point stays with a chance of the conditions' product. */
export function compileFilter(node: Conditions, context: NodeContext): NodeRunner {
  const conditions = conditionsOf(node, context);
  const stream = context.stream("chance");
  return function* ([input]) {
    let kept = input;
    for (const condition of conditions) {
      const { points, values } = yield* condition(kept);
      const odds = multiplied(values, points.columns.odds);
      kept = keepByChance(points.with({ odds }), odds, stream);
    }
    return kept.with({ odds: undefined });
  };
}

export function compileDensity(node: Conditions, context: NodeContext): NodeRunner {
  const conditions = conditionsOf(node, context);
  return function* ([input]) {
    let weighed = input;
    for (const condition of conditions) {
      const { points, values } = yield* condition(weighed);
      weighed = points.with({ density: multiplied(values, points.columns.density) });
    }
    return weighed;
  };
}

export function compileThin(_: unknown, context: NodeContext): NodeRunner {
  const stream = context.stream("chance");
  return ([points]) => keepByChance(points, points.read("density"), stream);
}

/** Numbers that every point has. `remap` may write the first two. */
export const BUILT_IN_ATTRIBUTES = ["density", "scale", "height", "slope", "curvature"];

/** The game's attributes are kept apart from our own columns. */
export function columnOf(attribute: string): string {
  return BUILT_IN_ATTRIBUTES.includes(attribute) ? attribute : `@${attribute}`;
}

function remap(points: Points, { attribute, into, from, to }: v.InferOutput<typeof remapSchema>): Points {
  const sources = points.read(columnOf(attribute));
  const values = points.read(columnOf(into)).slice();
  for (let at = 0; at < values.length; at++) {
    const value = sources[at];
    // After a union, some points may lack the attribute.
    if (Number.isNaN(value)) continue;
    const share = from[0] === from[1] ? Number(value > from[0]) : (value - from[0]) / (from[1] - from[0]);
    values[at] = to[0] + (to[1] - to[0]) * clamp(share, 0, 1);
  }
  return points.with({ [columnOf(into)]: values });
}

export function compileRemap(node: v.InferOutput<typeof remapSchema>, { terrain }: NodeContext): NodeRunner {
  return function* ([input]) {
    return remap(yield* withMeasure(terrain, input, node.attribute), node);
  };
}
