/** The `noise` layer: fractal noise in one of four styles, optionally warped and masked. */
import * as v from "valibot";
import { NOISE_STYLES } from "../kernels/types.js";
import { fields, name, numberIn, oneOf } from "../base/schema.js";
import { disturbanceSchema, Fractal, fractalEntries } from "./fractal.js";
import type { Layer, LayerContext } from "./layer.js";
import { layerMasksSchema } from "./mask-schema.js";
import { maskWriterOf } from "./sources.js";

export const noiseSchema = fields({
  /** Adds fractal noise. */
  op: v.literal("noise"),
  ...fractalEntries(4),
  /**
   * "ridged" has sharp crests and smooth valleys, and only adds. "billow" has round humps. "cellular" has bowls,
   * or mounds if the amplitude is negative.
   */
  style: v.optional(oneOf(NOISE_STYLES), "plain"),
  /** Each octave's amplitude over that of the one before. */
  gain: v.optional(numberIn(0, 1), 0.5),
  /** Each octave's frequency over that of the one before. */
  lacunarity: v.optional(numberIn(1.1, 8), 2),
  /** Pushes positions sideways by this noise before the layer is read. */
  warp: v.optional(disturbanceSchema),
  /** Where the layer applies. A height mask reads the layers before this one. */
  where: v.optional(layerMasksSchema),
  /** Names the random stream. Without it the style and the wavelength do, so the order of layers never matters. */
  name: v.optional(name()),
});

export function compileNoise(layer: v.InferOutput<typeof noiseSchema>, context: LayerContext): Layer {
  const { seed, below } = context;
  const stream = `noise/${layer.name ?? `${layer.style}/${layer.wavelength}`}`;
  const noise = new Fractal(layer, seed, stream);
  const warp = layer.warp && {
    x: new Fractal(layer.warp, seed, `${stream}/warp/x`),
    z: new Fractal(layer.warp, seed, `${stream}/warp/z`),
  };
  const writeMask = layer.where && maskWriterOf(layer.where, context, stream);

  return {
    span: { low: below.low - noise.reach(), high: below.high + noise.reach() },
    apply(workspace, heights) {
      writeMask?.(workspace, heights);
      if (writeMask && !workspace.select(workspace.mask)) return;
      const selection = writeMask && workspace.selection;
      warp?.x.writeTo(workspace, workspace.warp.x, null, selection);
      warp?.z.writeTo(workspace, workspace.warp.z, null, selection);
      const warpPlanes = warp ? workspace.warp : null;
      if (writeMask) {
        noise.writeTo(workspace, workspace.layer, warpPlanes, selection);
        workspace.kernels.addWeighted(workspace, heights, workspace.layer, workspace.mask);
      } else {
        noise.addTo(workspace, heights, warpPlanes);
      }
    },
    hiddenDetail: (_area, spacing, hidden) => hidden + noise.reach(spacing),
  };
}
