import type { Color } from "../textures/color.js";
import { sample } from "./noise.js";
import type { Surface } from "./surface.js";

/** Covers the surface with sandy grout or mortar, for pieces to be laid on. */
export function spreadMortar(surface: Surface, color: Color, height: number, dirt: number): void {
  const { cloud, grit } = surface.noises;
  const sharpness = surface.sharpness(448);
  surface.paint((texel) => {
    const sand = sample(grit, 7 * texel.u, 7 * texel.v) * sharpness;
    const stain = sample(cloud, 2 * texel.u + 0.5, 2 * texel.v);
    texel.fill(color, 1 + 0.04 * sand - dirt * (0.25 + 0.1 * stain));
    texel.height = height * (1 + 0.06 * stain) + 0.00015 * sand;
    texel.roughness = 0.95;
    texel.bare = 0;
  });
}
