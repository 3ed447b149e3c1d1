import * as v from "valibot";
import { fields } from "../../../base/schema.js";
import { sample } from "../noise.js";
import { amount, sharedKeys } from "../shared-options.js";
import { paintStrands, windingKeys } from "../strands.js";
import type { Relief, Surface } from "../surface.js";
import { saturate } from "../texel.js";

/** Wire rope, to wrap around a tube: u goes around it, and v along it. */
export const steelCableSchema = fields({
  op: v.literal("steelCable"),
  ...windingKeys(6, 0.5, 6),
  /** The width of the grooves between strands. */
  gap: amount(0.1),
  /** Crowns rubbed flat, and grease and rust in the grooves. */
  wear: amount(0.2),
  /** How much darker the grooves are. */
  contrast: amount(0.5),
  /** From dull zinc to bright steel. */
  polish: amount(0.6),
  ...sharedKeys(1),
});

export function paintSteelCable(surface: Surface, options: v.InferOutput<typeof steelCableSchema>): Relief {
  const { wear, contrast, polish } = options;
  const { cloud, grit } = surface.noises;
  const width = paintStrands(surface, options, (texel, { thread, strandRise, threadRise }) => {
    const drawn = sample(cloud, thread, texel.v);
    const patch = sample(cloud, 2 * texel.u, 2 * texel.v) + 0.25 * sample(grit, 4 * texel.u, 4 * texel.v);
    const open = strandRise * (0.45 + 0.55 * threadRise);
    const rubbed = wear * saturate(6 * (open - 0.86));
    const dirt = saturate(wear * (2.4 * (1 - open) + 0.6 * patch) - 0.15);
    texel.fill(
      0xb4b9bf,
      (0.85 + 0.2 * polish + 0.025 * drawn + 0.15 * rubbed) * saturate(1 - 1.35 * contrast * (1 - open)),
    );
    texel.mix(0x4e3422, 0.85 * dirt);
    texel.height -= 0.004 * rubbed * saturate(4 * open - 3);
    texel.roughness = 0.62 - 0.42 * polish + 0.03 * drawn + 0.5 * dirt - 0.1 * rubbed;
    texel.bare = (1 - dirt) * saturate(8 * strandRise);
  });
  return { hollowWidth: 0.4 * width, hollowDepth: 0.15 * width };
}
