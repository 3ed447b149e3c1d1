/** The `custom` layer: one of the game's own height operators. */
import * as v from "valibot";
import { describe } from "../../base/errors.js";
import { clamp, HEIGHT_STEPS_PER_METRE, MAX_HEIGHT } from "../../base/geometry.js";
import { fields, name } from "../../base/schema.js";
import { startOperator } from "./start.js";
import { compileSampler } from "./sampling.js";
import { useEntries } from "../../terrain/custom/use.js";
import type { Layer, LayerContext } from "../../terrain/layer.js";
import { layerMasksSchema } from "../../terrain/mask-schema.js";
import { maskWriterOf } from "../../terrain/sources.js";

/** Rounding may carry a result this far past its reach. */
const SLACK = 1 / HEIGHT_STEPS_PER_METRE;

export const customSchema = fields({
  /** One of the game's own height operators. */
  op: v.literal("custom"),
  ...useEntries,
  /** Where the layer applies. A height mask reads the layers before this one. */
  where: v.optional(layerMasksSchema),
  /** Gives it random streams of its own. Layers with one operator and name share theirs. */
  name: v.optional(name()),
});

export function compileCustom(layer: v.InferOutput<typeof customSchema>, context: LayerContext): Layer {
  const { operator, rule } = startOperator("height", layer, context, context.path);
  const { reach, detail } = rule;
  const { low, high } = context.below;
  const writeMask =
    layer.where && maskWriterOf(layer.where, context, `custom/${layer.operator}/${layer.name ?? ""}`);
  const writeHeights = compileSampler(operator, (x, z, below) => {
    const height = rule.heightAt(x, z, below);
    if (!Number.isFinite(height))
      throw new Error(`heightAt must return a finite number, got ${describe(height)}`);
    if (Math.abs(height - below) <= reach + SLACK) return clamp(height, -MAX_HEIGHT, MAX_HEIGHT);
    throw new Error(
      `heightAt moved the ground from ${below} to ${height}, beyond its reach of ${reach} m. State a greater reach`,
    );
  });

  return {
    span: { low: low - reach, high: high + reach },
    apply(workspace, heights) {
      if (!writeMask) return writeHeights(workspace, heights, heights);
      const { mask, layer: own, count } = workspace;
      writeMask(workspace, heights);
      writeHeights(workspace, own, heights, mask);
      for (let at = 0; at < count; at++) heights[at] += mask[at] * (own[at] - heights[at]);
    },
    hiddenDetail: (_area, spacing, below) => below + (detail && detail.width < spacing ? detail.height : 0),
  };
}
