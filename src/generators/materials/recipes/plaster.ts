import * as v from "valibot";
import { fields, hexColor } from "../../../base/schema.js";
import { polar, type Point } from "../layouts/piece.js";
import { sample } from "../noise.js";
import { amount, sharedKeys } from "../shared-options.js";
import { stroke } from "../strokes.js";
import type { Relief, Surface } from "../surface.js";
import { colorOf, saturate, type Shader } from "../texel.js";

/** Lime plaster, spread by hand. */
export const plasterSchema = fields({
  op: v.literal("plaster"),
  /** The colour of the top coat. */
  color: v.optional(hexColor(), "#e2d8c2"),
  /** How much the trowel's ridges show. */
  trowel: amount(0.5),
  /** From a smooth finish to roughcast. */
  grit: amount(0.3),
  /** How many cracks it has. */
  cracks: amount(0.25),
  /** Damp stains. Above one half, the top coat also flakes off. */
  wear: amount(0.3),
  ...sharedKeys(),
});

function drawCracks(surface: Surface, count: number, color: number): void {
  const random = surface.random("cracks");
  const shader: Shader = (texel) => {
    texel.fill(color, 0.48);
    texel.height = texel.below - 0.0008;
    texel.roughness = 1;
    texel.cover = 0.8 * saturate(texel.edge * surface.size);
  };
  const grow = (start: Point, heading: number, steps: number, width: number): void => {
    for (let step = 0, from = start; step < steps; step++) {
      heading += random(-0.025, 0.025);
      const to = polar(random(0.004, 0.011), heading + random(-0.11, 0.11), from);
      const here = width * Math.min(1, (step + 2) / 6) * (1 - step / steps);
      stroke(surface, from, to, here, shader);
      if (random() < 0.06) grow(to, heading + random(-0.2, 0.2), (steps - step) >> 1, 0.8 * here);
      from = to;
    }
  };
  for (let crack = 0; crack < count; crack++)
    grow([random(), random()], random(), random(30, 75), random(0.001, 0.002));
}

export function paintPlaster(surface: Surface, options: v.InferOutput<typeof plasterSchema>): Relief {
  const { trowel, wear } = options;
  const { cloud, swell, grit } = surface.noises;
  const color = colorOf(options.color);
  const sharpness = surface.sharpness(384);
  surface.paint((texel) => {
    const { u, v } = texel;
    const mottle = sample(cloud, 2 * u, 2 * v);
    const fine = sample(cloud, 5 * v + 0.3, 5 * u);
    const sand = sample(grit, 6 * u, 6 * v) * sharpness + 2 * options.grit * sample(grit, 2 * v, 2 * u);
    // Each sweep of the trowel rises slowly, and ends in a ridge.
    let ridges = 0;
    for (let side = -1; side <= 1; side += 2) {
      const sweep = 0.55 * sample(swell, u + side * v, v + 0.3 * side) + 0.07 * mottle + 0.025 * fine;
      const share = sweep - Math.floor(sweep);
      const pressure = saturate(0.3 + 0.6 * sample(swell, v + 0.2 * side, u + 0.4));
      ridges += (share * saturate((1 - share) * 14) - 0.46) * pressure;
    }
    const damp = saturate(0.3 + 0.3 * sample(cloud, u + 0.5, v) + 0.12 * sample(cloud, 6 * u, v));
    texel.fill(color, 1 + 0.011 * mottle + 0.007 * fine + 0.009 * sand + 0.04 * trowel * ridges);
    texel.mix(0x8a7d62, 0.45 * wear * damp * damp);
    texel.height = 0.0022 * trowel * ridges + 0.0002 * mottle + (0.00004 + 0.00022 * options.grit) * sand;
    texel.roughness = 0.86 + 0.02 * fine + 0.1 * options.grit;
    const flaked =
      wear > 0.5 ? saturate(14 * (sample(cloud, v + 0.7, u + 0.2) + 0.1 * fine - 4.2 + 3.3 * wear)) : 0;
    if (flaked === 0) return;
    texel.mix(0xa08d70, flaked);
    texel.shade(1 + flaked * (0.04 * sand + 0.04 * fine));
    texel.height += flaked * (0.0003 * (sand + fine) - 0.003);
  });
  drawCracks(surface, Math.ceil(14 * options.cracks), color);
  return { hollowWidth: 0.012, hollowDepth: 0.004 };
}
