/** The `gullies` layer: the look of erosion on endless ground. Ribs and beds run down the slope of the layers before it. */
import * as v from "valibot";
import type { GullyOctave } from "../../kernels/types.js";
import { MAX_HEIGHT } from "../../base/geometry.js";
import { tangentOf } from "../../base/portable.js";
import { fields, integerIn, name, numberIn } from "../../base/schema.js";
import { Fractal } from "../../terrain/fractal.js";
import type { Layer, LayerContext } from "../../terrain/layer.js";
import { layerMasksSchema } from "../../terrain/mask-schema.js";
import { maskWriterOf } from "../../terrain/sources.js";
import { RiseMeter } from "./rises.js";

/** In a noise cell. More make the gullies longer, and more alike. */
const STRIPES = 1.25;

export const gulliesSchema = fields({
  /** Ribs and beds that run down the slopes of the layers before it, for the look of erosion. */
  op: v.literal("gullies"),
  /** From one of the largest beds to the next. */
  wavelength: numberIn(1, 1e5),
  /** How far the largest beds cut, and their ribs rise. */
  amplitude: numberIn(0, MAX_HEIGHT),
  /** Sizes of gullies, each half as wide as the one before. */
  octaves: v.optional(integerIn(1, 8), 4),
  /** Each octave's amplitude over that of the one before. */
  gain: v.optional(numberIn(0, 1), 0.45),
  /** The angle at which they have half their depth. */
  slope: v.optional(numberIn(0.01, 1.5, "an angle in radians, from 0.01 to 1.5"), 0.2),
  /** How far small gullies turn toward the large ones that they feed. */
  branching: v.optional(numberIn(0, 4), 1),
  /** Where the layer applies. A height mask reads the layers before this one. */
  where: v.optional(layerMasksSchema),
  /** Names the random stream. */
  name: v.optional(name()),
});

export function compileGullies(layer: v.InferOutput<typeof gulliesSchema>, context: LayerContext): Layer {
  const { below, ordinal } = context;
  const stream = `gullies/${layer.name ?? layer.wavelength}`;
  const fractal = new Fractal({ ...layer, wavelength: STRIPES * layer.wavelength }, context.seed, stream);
  const soft = tangentOf(layer.slope);
  const octaves = fractal.octaves.map((octave): GullyOctave => ({
    ...octave,
    stripes: STRIPES,
    softSquare: soft * soft,
    // A flank climbs twice the amplitude in half a stripe.
    push: 4 * octave.amplitude * octave.frequency * layer.branching,
  }));
  const writeMask = layer.where && maskWriterOf(layer.where, context, stream);
  let run = 1 / 8;
  while (run < layer.wavelength / 8) run *= 2;
  const meter = new RiseMeter(run, (workspace, into) => context.generateBelow(workspace, into));

  return {
    span: { low: below.low - fractal.reach(), high: below.high + fractal.reach() },
    apply(workspace, heights) {
      const { kernels, layer: target, selection, count } = workspace;
      const { rises, weights } = workspace.gullies[ordinal];
      if (writeMask) writeMask(workspace, heights);
      else workspace.fill(workspace.mask, 1);
      if (!workspace.select(workspace.mask)) return;
      // The layers below overwrite the mask and the selection.
      weights.set(workspace.mask.subarray(0, count));
      meter.measure(workspace, heights, rises);
      workspace.select(weights);

      const planes = { target, riseX: rises.x, riseZ: rises.z, selection };
      workspace.fill(target, 0);
      for (const octave of octaves) kernels.addGullies(workspace, octave, planes);
      kernels.addWeighted(workspace, heights, target, weights);
    },
    hiddenDetail: (_area, spacing, hidden) => hidden + fractal.reach(STRIPES * spacing),
  };
}
