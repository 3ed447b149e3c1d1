/** Value noise whose values are unit vectors, so that one lookup gives all three parts of an offset. */
import * as v from "valibot";
import { streamKey } from "../../../base/hash.js";
import { octavesOf } from "../../../base/noise3.js";
import { fields, finiteNumber, integerIn } from "../../../base/schema.js";
import { unit } from "../../vector.js";
import { partsOf, type Step } from "../block.js";
import { direction, masked, metres, size } from "../keys.js";

export const noiseSchema = fields({
  /** Moves each vertex by smooth noise. */
  op: v.literal("noise"),
  /** No vertex moves further than this. Default 0.1. */
  amplitude: v.optional(metres(), 0.1),
  /** About the width of a bump. Default 0.5. */
  wavelength: v.optional(size(), 0.5),
  /** From 1 to 8. Each adds bumps that are half as wide and half as high. Default 1. */
  octaves: v.optional(integerIn(1, 8), 1),
  /** Vertices move only along this. Default: in every direction. */
  direction: v.optional(direction()),
  /** Default 0. */
  seed: v.optional(finiteNumber(), 0),
  ...masked,
});

export function noise(options: v.InferOutput<typeof noiseSchema>): Step {
  const amplitude = options.amplitude / (2 - 2 ** (1 - options.octaves));
  const octaves = octavesOf({ ...options, amplitude }, streamKey(options.seed, "modifier noise"));
  const way = options.direction && partsOf(unit(options.direction));
  return {
    move({ kernels, count }) {
      for (const one of octaves)
        kernels.addOctave(count, one.key, one.frequency, one.amplitude, one.shift, one === octaves[0]);
      for (let part = 0; part < 3; part++)
        kernels.addOffsets(count, part, way ? 1 : part, way ? way[part] : 1);
    },
  };
}
