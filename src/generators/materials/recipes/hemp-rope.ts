import * as v from "valibot";
import { fields, hexColor } from "../../../base/schema.js";
import { polar, type Point } from "../layouts/piece.js";
import { sample } from "../noise.js";
import { amount, sharedKeys } from "../shared-options.js";
import { paintStrands, windingKeys } from "../strands.js";
import { stroke } from "../strokes.js";
import type { Relief, Surface } from "../surface.js";
import { colorOf, saturate, type Shader } from "../texel.js";

/** Laid rope, to wrap around a tube: u goes around it, and v along it. */
export const hempRopeSchema = fields({
  op: v.literal("hempRope"),
  ...windingKeys(3, 1, 6),
  /** The width of the grooves between strands. */
  gap: amount(0.05),
  /** Dirt, and crowns rubbed pale. */
  wear: amount(0.2),
  /** How much darker the grooves are. */
  contrast: amount(0.5),
  /** How coarse the fibres are, and how many stand out. */
  fibre: amount(0.5),
  /** The colour of new rope. */
  color: v.optional(hexColor(), "#c4a470"),
  ...sharedKeys(),
});

function drawHairs(surface: Surface, count: number, color: number): void {
  const random = surface.random("hairs");
  const shader: Shader = (texel) => {
    texel.fill(color, 1.12);
    texel.height = texel.below + 0.0008;
    texel.roughness = 0.9;
    texel.cover = 0.7 * saturate(texel.edge * surface.size);
  };
  for (let hair = 0; hair < count; hair++) {
    let from: Point = [random(), random()];
    const [heading, bend, step] = [0.25 + random(-0.17, 0.17), random(-0.04, 0.04), random(0.005, 0.016)];
    for (let part = 0; part < 6; part++) {
      const to = polar(step, heading + bend * part, from);
      stroke(surface, from, to, 0.0015 - 0.00015 * part, shader);
      from = to;
    }
  }
}

export function paintHempRope(surface: Surface, options: v.InferOutput<typeof hempRopeSchema>): Relief {
  const { wear, contrast, fibre } = options;
  const { cloud, grit } = surface.noises;
  const color = colorOf(options.color);
  const coarseness = (0.3 + 1.4 * fibre) * surface.sharpness(300);
  const width = paintStrands(surface, options, (texel, { thread, strandRise, threadRise }) => {
    const patch = sample(cloud, texel.u, texel.v);
    const fibres = coarseness * sample(cloud, thread + 0.03 * patch + 5 * texel.v, 2 * texel.v);
    const fuzz = coarseness * sample(grit, 6 * texel.u, 2 * texel.v);
    const open = strandRise * (0.62 + 0.38 * threadRise);
    texel.fill(
      color,
      (1.04 + 0.07 * fibres + 0.035 * fuzz + 0.02 * patch) * saturate(1 - 1.15 * contrast * (1 - open)),
    );
    texel.mix(0x4a4034, wear * saturate(0.9 - 0.7 * open + 0.25 * patch));
    texel.mix(0xd9ccb0, wear * 0.5 * saturate(5 * open - 4));
    texel.height += 0.0005 * fibres + 0.0002 * fuzz;
    texel.roughness = 0.9 + 0.03 * fibres;
  });
  drawHairs(surface, Math.round(500 * fibre), color);
  return { hollowWidth: 0.4 * width, hollowDepth: 0.15 * width };
}
