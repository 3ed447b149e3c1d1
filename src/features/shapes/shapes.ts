/** Layers that give each height a new one. */
import * as v from "valibot";
import { terracedHeight } from "../../kernels/doubles.js";
import { compileCurve } from "../../base/compile-curve.js";
import { curveSchema } from "../../base/curve.js";
import { clamp, MAX_HEIGHT } from "../../base/geometry.js";
import { power } from "../../base/portable.js";
import { elevation, fields, name, numberIn, oneOf } from "../../base/schema.js";
import type { Layer, LayerContext, Span } from "../../terrain/layer.js";
import { layerMasksSchema } from "../../terrain/mask-schema.js";
import { areaSchema } from "../../terrain/area-schema.js";
import { findMap, maskWriterOf, placeMap } from "../../terrain/sources.js";

const OPERATIONS = {
  add: (height: number, operand: number) => height + operand,
  subtract: (height: number, operand: number) => height - operand,
  multiply: (height: number, operand: number) => height * operand,
  min: (height: number, operand: number) => Math.min(height, operand),
  max: (height: number, operand: number) => Math.max(height, operand),
  set: (_: number, operand: number) => operand,
};

const shapeOf = <const Op extends string, const Entries extends v.ObjectEntries>(op: Op, entries: Entries) =>
  fields({
    op: v.literal(op),
    ...entries,
    /** Where the layer applies. A height mask reads the layers before this one. */
    where: v.optional(layerMasksSchema),
  });

export const shapeSchemas = [
  /** Turns slopes into steps. */
  shapeOf("terrace", {
    /** The height of a step. */
    step: numberIn(0.01, MAX_HEIGHT),
    /** The share of a step's width that is level. */
    tread: v.optional(numberIn(0, 0.99), 0.6),
    /** The height of one of the treads. */
    offset: v.optional(elevation(), 0),
  }),
  /** Folds high ground down, which leaves a sharp crest along one contour. */
  shapeOf("ridges", {
    /** The height of the crest. */
    level: elevation(),
    /** How far it is folded: at 0.5 it is cut flat, and at 1 mirrored. */
    amount: v.optional(numberIn(0, 1), 1),
  }),
  /** Stretches or squeezes heights about a level. */
  shapeOf("contrast", {
    /** Heights move this many times as far from `level`. */
    amount: numberIn(0, 100),
    /** The height that stays. */
    level: v.optional(elevation(), 0),
  }),
  /** Between two heights, raises a height's share of the way to a power. */
  shapeOf("power", {
    /** The height at which the share is 0. */
    from: elevation(),
    /** The height at which the share is 1. */
    to: elevation(),
    /** Above 1 it widens the lowlands. */
    exponent: numberIn(0.1, 10),
  }),
  /** Maps heights through a smooth curve, which never overshoots and is level beyond its ends. */
  shapeOf("curve", {
    /** Pairs of an old and a new height, in the order of the old ones. */
    points: curveSchema(elevation()),
  }),
  /** Combines each height with a number or with a map. */
  shapeOf("arithmetic", {
    /** What is done with the height and `value`. */
    operation: oneOf(Object.keys(OPERATIONS) as (keyof typeof OPERATIONS)[]),
    /** The second operand. */
    value: v.optional(elevation(), 1),
    /** A heightmap that `value` is multiplied by. Outside its area nothing changes. */
    image: v.optional(
      fields({
        /** A key of `heightmaps`. */
        source: name(),
        /** Where the map's corner samples lie. */
        area: areaSchema,
      }),
    ),
  }),
] as const;

type ShapeLayer = v.InferOutput<(typeof shapeSchemas)[number]>;

interface Shape {
  heightAt(height: number, x: number, z: number, coarseness: number): number;
  /** Heights among which are the lowest and the highest that it makes of a span. */
  extremes(below: Span): number[];
}

/** `turns` are the heights at which it changes between rising and falling. */
function plain(heightAt: (height: number) => number, turns: readonly number[] = []): Shape {
  return {
    heightAt,
    extremes: ({ low, high }) => [low, high, ...turns].map((at) => heightAt(clamp(at, low, high))),
  };
}

function arithmetic(
  { operation, value, image }: ShapeLayer & { op: "arithmetic" },
  context: LayerContext,
): Shape {
  const operate = OPERATIONS[operation];
  if (!image) return plain((height) => operate(height, value));
  const map = findMap(context, image.source);
  const placed = placeMap(map, image.area, context);
  return {
    heightAt(height, x, z, coarseness) {
      const sample = placed.read(x, z, coarseness);
      return Number.isNaN(sample) ? height : operate(height, value * sample);
    },
    extremes: ({ low, high }) =>
      [low, high].flatMap((height) => [
        height,
        operate(height, value * map.min),
        operate(height, value * map.max),
      ]),
  };
}

function createShape(layer: ShapeLayer, context: LayerContext): Shape {
  switch (layer.op) {
    case "terrace":
      return plain((height) => terracedHeight(height, layer));
    case "ridges":
      return plain((height) => height - 2 * layer.amount * Math.max(height - layer.level, 0), [layer.level]);
    case "contrast":
      return plain((height) => layer.level + layer.amount * (height - layer.level));
    case "power":
      return plain((height) => {
        const share = (height - layer.from) / (layer.to - layer.from);
        return share > 0 && share < 1
          ? layer.from + (layer.to - layer.from) * power(share, layer.exponent)
          : height;
      });
    case "curve":
      return plain(
        compileCurve(layer.points),
        layer.points.map(([input]) => input),
      );
    case "arithmetic":
      return arithmetic(layer, context);
  }
}

export function compileShape(layer: ShapeLayer, context: LayerContext): Layer {
  const shape = createShape(layer, context);
  const writeMask = layer.where && maskWriterOf(layer.where, context, layer.op);
  const spanOver = (below: Span): Span => {
    const heights = [...shape.extremes(below), ...(writeMask ? [below.low, below.high] : [])];
    const [low, high] = [Math.min(...heights), Math.max(...heights)].map((end) =>
      clamp(end, -MAX_HEIGHT, MAX_HEIGHT),
    );
    return { low, high };
  };
  const span = spanOver(context.below);
  // Spans are loose, so one that shrinks says little.
  const gain = Math.max((span.high - span.low) / (context.below.high - context.below.low || Infinity), 1);

  return {
    span,
    apply(workspace, heights) {
      const { xs, zs, stride, rows, isScattered, mask, coarseness } = workspace;
      if (writeMask) writeMask(workspace, heights);
      else workspace.fill(mask, 1);
      if (layer.op === "terrace") return workspace.kernels.cutTerraces(workspace, heights, mask, layer);
      for (let row = 0, at = 0; row < rows; row++) {
        for (let column = 0; column < stride; column++, at++) {
          const share = mask[at];
          if (share === 0) continue;
          const shaped = shape.heightAt(heights[at], xs[column], zs[isScattered ? column : row], coarseness);
          heights[at] += share * (clamp(shaped, -MAX_HEIGHT, MAX_HEIGHT) - heights[at]);
        }
      }
    },
    hiddenDetail: (_area, _spacing, below) => below * gain,
  };
}
