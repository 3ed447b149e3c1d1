/** Nodes that say what stands on each point, and how. */
import * as v from "valibot";
import { linearColor, cosine, sine } from "../../math/portable.js";
import { finiteNumber, flag, hexColor, listOf, name, numberIn, recordOf } from "../../math/schema.js";
import { MAX_ASSETS } from "../assets.js";
import { between, inputEntry, nodeOf, spanOf, type NodeContext, type NodeRunner } from "../node.js";
import { chanceOf, type Points } from "../points.js";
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
  /** Around the upright. */
  rotation: v.optional(spanOf(numberIn(-2 * Math.PI, 2 * Math.PI))),
  /** The most that it leans, in any direction. */
  tilt: v.optional(numberIn(0, 1)),
  scale: v.optional(spanOf(numberIn(SCALE_LIMITS[0], SCALE_LIMITS[1]))),
  /** A colour between these two multiplies its own. */
  tint: v.optional(listOf(hexColor(), 2, 2)),
  brightness: v.optional(spanOf(numberIn(0, 4))),
};

export const attributeValueSchema = v.lazy((input) =>
  typeof input === "string" ? name() : typeof input === "boolean" ? flag() : finiteNumber(),
);

export const assetNodeSchema = nodeOf("asset", { ...inputEntry, asset: assetChoiceSchema });
export const varySchema = nodeOf("vary", { ...inputEntry, ...varyEntries });
export const alignSchema = nodeOf("align", { ...inputEntry, amount: v.optional(numberIn(0, 1), 1) });
export const attributeSchema = nodeOf("attribute", {
  ...inputEntry,
  attribute: name(),
  range: v.optional(spanOf(numberIn(-1e15, 1e15))),
  choices: v.optional(listOf(attributeValueSchema, 1, MAX_CHOICES)),
});

/** Sorted by name, so that the order of an object's keys never matters. */
export function weightsOf(asset: v.InferOutput<typeof assetChoiceSchema>): [name: string, weight: number][] {
  return typeof asset === "string"
    ? [[asset, 1]]
    : Object.entries(asset).sort(([a], [b]) => (a < b ? -1 : 1));
}

function chances(points: Points, stream: number): Float64Array {
  return points.columns.key.map((key) => chanceOf(key, stream));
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
  const choose = (chance: number): number =>
    (choices.find(({ upTo }) => chance * total < upTo) ?? choices[0]).index;
  const stream = context.stream("choice");
  return ([points]) => points.with({ asset: chances(points, stream).map(choose) });
}

/** Each adds to, or multiplies, what earlier nodes gave. */
export function compileVary(node: v.InferOutput<typeof varySchema>, context: NodeContext): NodeRunner {
  const { rotation, tilt, scale, brightness = [1, 1] } = node;
  const [from, to] = (node.tint ?? ["#ffffff", "#ffffff"]).map(linearColor);
  return function* ([points]) {
    const columns: Record<string, Float64Array> = {};
    const random = (name: string): Float64Array => chances(points, context.stream(name));
    const change = (name: string, changed: (value: number, at: number) => number): void => {
      columns[name] = points.read(name).map(changed);
    };
    if (rotation) {
      const turns = random("rotation");
      change("yaw", (yaw, at) => yaw + between(rotation, turns[at]));
    }
    if (scale) {
      const sizes = random("scale");
      change("scale", (size, at) => size * between(scale, sizes[at]));
    }
    yield;
    if (tilt) {
      const steepest = sine(tilt) / cosine(tilt);
      const [leans, headings] = [random("tilt"), random("heading")];
      change("leanX", (lean, at) => lean + steepest * leans[at] * cosine(2 * Math.PI * headings[at]));
      change("leanZ", (lean, at) => lean + steepest * leans[at] * sine(2 * Math.PI * headings[at]));
      yield;
    }
    if (node.tint || node.brightness) {
      const [hues, lights] = [random("tint"), random("brightness")];
      ["red", "green", "blue"].forEach((name, channel) => {
        const ends = [from[channel], to[channel]];
        change(name, (value, at) => value * between(ends, hues[at]) * between(brightness, lights[at]));
      });
    }
    return points.with(columns);
  };
}

export function compileAlign(
  { amount }: v.InferOutput<typeof alignSchema>,
  { terrain }: NodeContext,
): NodeRunner {
  return function* ([input]) {
    const points = yield* withHeights(terrain, input);
    const leanAlong = (axis: string): Float64Array => {
      const rises = points.read(`rise${axis}`);
      return points.read(`lean${axis}`).map((lean, at) => lean - amount * rises[at]);
    };
    return points.with({ leanX: leanAlong("X"), leanZ: leanAlong("Z") });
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
