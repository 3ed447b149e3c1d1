/** Nodes that say what stands on each point, and how. */
import * as v from "valibot";
import { between } from "../../../base/choice.js";
import { linearColor, cosine, sine } from "../../../base/portable.js";
import { finiteNumber, flag, hexColor, listOf, name, numberIn, recordOf } from "../../../base/schema.js";
import { MAX_ASSETS } from "../assets.js";
import { inputEntry, nodeOf, spanOf, type NodeContext, type NodeRunner } from "../node.js";
import { chanceOf, type Points } from "../points.js";
import { sinesOf } from "../sines.js";
import { withHeights } from "../survey.js";
import { columnOf } from "./filters.js";

export const SCALE_LIMITS = [0.01, 100];
const MAX_CHOICES = 256;

/** A name, or names with their weights. */
export const assetChoiceSchema = v.lazy((input) =>
  typeof input === "string"
    ? name()
    : v.pipe(
        recordOf(numberIn(0, 1e6), MAX_ASSETS, "an asset's name, or an object of names and weights"),
        v.check((weights) => Object.values(weights).some(Boolean), "must have a weight above 0."),
      ),
);

export const varyEntries = {
  /** The least and the most turn around the upright. In a rule, the default is a whole turn. */
  rotation: v.optional(spanOf(numberIn(-2 * Math.PI, 2 * Math.PI))),
  /** The most that it leans, in any direction. */
  tilt: v.optional(numberIn(0, 1)),
  /** The least and the most scale. */
  scale: v.optional(spanOf(numberIn(SCALE_LIMITS[0], SCALE_LIMITS[1]))),
  /** A colour between these two multiplies its own. */
  tint: v.optional(listOf(hexColor(), 2, 2)),
  /** The least and the most by which its colour is multiplied. */
  brightness: v.optional(spanOf(numberIn(0, 4))),
};

const attributeValueSchema = v.lazy((input) =>
  typeof input === "string" ? name() : typeof input === "boolean" ? flag() : finiteNumber(),
);

/** Chooses what stands at each point. */
export const assetNodeSchema = nodeOf("asset", {
  ...inputEntry,
  /** An asset's name, or an object of names and weights. */
  asset: assetChoiceSchema,
});
/** Turns, leans, scales and tints each point by chance. */
export const varySchema = nodeOf("vary", { ...inputEntry, ...varyEntries });
/** Leans each point square to the generated ground. */
export const alignSchema = nodeOf("align", {
  ...inputEntry,
  /** How far. */
  amount: v.optional(numberIn(0, 1), 1),
});
/** Gives each point a value of the game's own, by chance. */
export const attributeSchema = nodeOf("attribute", {
  ...inputEntry,
  /** The value's name. */
  attribute: name(),
  /** The least and the most of a number. */
  range: v.optional(spanOf(numberIn(-1e15, 1e15))),
  /** In place of a range: numbers, texts or flags to pick from. */
  choices: v.optional(listOf(attributeValueSchema, 1, MAX_CHOICES)),
});

/** Sorted by name, so that the order of an object's keys never matters. */
export function weightsOf(asset: v.InferOutput<typeof assetChoiceSchema>): [name: string, weight: number][] {
  return typeof asset === "string"
    ? [[asset, 1]]
    : Object.entries(asset).sort(([a], [b]) => (a < b ? -1 : 1));
}

function chances(points: Points, stream: number): Float64Array {
  const { key } = points.columns;
  const values = new Float64Array(points.count);
  for (let at = 0; at < values.length; at++) values[at] = chanceOf(key[at], stream);
  return values;
}

/** Replaces each chance with the asset that it picks. */
function chooseAssets(
  values: Float64Array,
  choices: readonly { index: number; upTo: number }[],
  total: number,
): Float64Array {
  for (let at = 0; at < values.length; at++) {
    let choice = 0;
    while (choice < choices.length && values[at] * total >= choices[choice].upTo) choice++;
    values[at] = choices[choice < choices.length ? choice : 0].index;
  }
  return values;
}

export function compileAsset(
  { asset }: v.InferOutput<typeof assetNodeSchema>,
  context: NodeContext,
): NodeRunner {
  let total = 0;
  const choices = weightsOf(asset).map(([name, weight]) => ({
    index: context.assetIndex(name),
    upTo: (total += weight),
  }));
  const stream = context.stream("choice");
  return ([points]) => points.with({ asset: chooseAssets(chances(points, stream), choices, total) });
}

function multiply(values: Float64Array, [least, most]: readonly number[], shares: Float64Array): void {
  for (let at = 0; at < values.length; at++) values[at] *= least + (most - least) * shares[at];
}

function lean(
  xs: Float64Array,
  zs: Float64Array,
  steepest: number,
  shares: Float64Array,
  headings: Float64Array,
): void {
  for (let at = 0; at < xs.length; at++) headings[at] *= 2 * Math.PI;
  const [sines, cosines] = [sinesOf(headings, 0), sinesOf(headings, Math.PI / 2)];
  for (let at = 0; at < xs.length; at++) {
    xs[at] += steepest * shares[at] * cosines[at];
    zs[at] += steepest * shares[at] * sines[at];
  }
}

/** Each adds to, or multiplies, what earlier nodes gave. */
export function compileVary(node: v.InferOutput<typeof varySchema>, context: NodeContext): NodeRunner {
  const { rotation, tilt, scale, brightness } = node;
  const tint = node.tint?.map(linearColor);
  return function* ([points]) {
    const columns: Record<string, Float64Array> = {};
    const random = (name: string): Float64Array => chances(points, context.stream(name));
    const copyOf = (name: string): Float64Array => (columns[name] ??= points.read(name).slice());
    if (rotation) {
      const [yaws, turns] = [copyOf("yaw"), random("rotation")];
      for (let at = 0; at < points.count; at++) yaws[at] += between(rotation, turns[at]);
    }
    if (scale) multiply(copyOf("scale"), scale, random("scale"));
    yield;
    if (tilt) {
      lean(copyOf("leanX"), copyOf("leanZ"), sine(tilt) / cosine(tilt), random("tilt"), random("heading"));
      yield;
    }
    const [hues, lights] = [tint && random("tint"), brightness && random("brightness")];
    ["red", "green", "blue"].forEach((name, channel) => {
      if (tint && hues) multiply(copyOf(name), [tint[0][channel], tint[1][channel]], hues);
      if (brightness && lights) multiply(copyOf(name), brightness, lights);
    });
    return points.with(columns);
  };
}

function leanAlong(points: Points, axis: "X" | "Z", amount: number): Float64Array {
  const rises = points.read(`rise${axis}`);
  const leans = points.read(`lean${axis}`).slice();
  const { y } = points.columns;
  // The ground may be far from a point with a height of its own.
  for (let at = 0; at < leans.length; at++) if (!y || Number.isNaN(y[at])) leans[at] -= amount * rises[at];
  return leans;
}

export function compileAlign(
  { amount }: v.InferOutput<typeof alignSchema>,
  { terrain }: NodeContext,
): NodeRunner {
  return function* ([input]) {
    const points = yield* withHeights(terrain, input);
    return points.with({ leanX: leanAlong(points, "X", amount), leanZ: leanAlong(points, "Z", amount) });
  };
}

export function compileAttribute(
  node: v.InferOutput<typeof attributeSchema>,
  context: NodeContext,
): NodeRunner {
  const choices = node.choices?.map((choice) => context.encode(choice)) ?? [];
  const valueOf = (chance: number): number =>
    node.range ? between(node.range, chance) : choices[Math.floor(chance * choices.length)];
  const stream = context.stream("value");
  return ([points]) => points.with({ [columnOf(node.attribute)]: chances(points, stream).map(valueOf) });
}
