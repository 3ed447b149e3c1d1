import * as v from "valibot";
import { fields, hexColor, integerIn } from "../../../base/schema.js";
import { blend } from "../../textures/color.js";
import { sample } from "../noise.js";
import { amount, sharedKeys } from "../shared-options.js";
import type { Relief, Surface } from "../surface.js";
import { colorOf, saturate } from "../texel.js";

/** Straw in courses. The ridge is toward greater v. */
export const thatchSchema = fields({
  op: v.literal("thatch"),
  /** Courses along v. */
  rows: v.optional(integerIn(1, 12), 4),
  /** The colour of new straw. */
  color: v.optional(hexColor(), "#c9a662"),
  /** From combed to shaggy. */
  ragged: amount(0.4),
  /** Turns it grey and brown. */
  weathering: amount(0.3),
  /** Patches of moss. */
  moss: amount(0),
  ...sharedKeys(),
});

/** A straw's width, as a share of a course. */
const STRAW = 0.017;
/** How many straws lie over each point. */
const LAYERS = 3.2;

export function paintThatch(surface: Surface, options: v.InferOutput<typeof thatchSchema>): Relief {
  const { rows, ragged, weathering, moss } = options;
  const { size, texel, heights } = surface;
  const { cloud, swell, grit } = surface.noises;
  const random = surface.random("straw");
  const color = colorOf(options.color);
  const course = 1 / rows;
  const thickness = 0.09 * course;
  surface.paint((ground) => {
    ground.fill(color, 0.3 + 0.04 * sample(grit, 4 * ground.u, ground.v));
    ground.height = -0.3 * thickness;
    ground.roughness = 1;
  });

  const count = Math.round((LAYERS * rows) / (STRAW * 0.62 * course));
  for (let straw = 0; straw < count; straw++) {
    const [row, u] = [straw % rows, random()];
    const bundle = sample(swell, 2 * u, row * 0.37);
    // Most ends lie near the foot of their course, and the rest all the way up it.
    const lag = random() * random() * 1.05;
    const foot = (row + lag + ragged * (0.07 * bundle + random(-0.12, 0.12))) * course;
    const lean =
      ragged *
      (0.1 * sample(swell, 2 * u + 0.5, row * 0.37) + random(-0.16, 0.16) * (random() < 0.04 ? 4 : 1));
    const length = course * random(0.45, 0.8);
    const radius = (STRAW * course * size * random(0.7, 1.3)) / 2;
    const lift = thickness * (1 - 0.75 * lag + 0.07 * bundle + random(-0.08, 0.08));
    const patch = sample(cloud, u, foot);
    const aged = blend(
      color,
      random() < 0.5 ? 0x807666 : 0x6b5438,
      Math.floor(256 * saturate(weathering * (random(0.3, 1.5) + 0.25 * patch))),
    );
    const own = blend(
      aged,
      0x566330,
      Math.floor(220 * saturate(moss * 3 - 2 + 0.7 * patch + random(0, 0.5)) * Math.min(1, 10 * moss)),
    );
    const tone = random(0.78, 1.18);
    for (let y = Math.ceil(foot * size); y < (foot + length) * size; y++) {
      const up = y / size - foot;
      const middle = (u + lean * up) * size;
      const level = lift - (1.15 * thickness * up) / course;
      const light = saturate(0.42 + (0.75 * level) / thickness);
      const start = surface.wrap(0, y);
      for (let x = Math.ceil(middle - radius - 0.5); x < middle + radius + 0.5; x++) {
        const at = start + ((x + 4 * size) % size);
        if (level < heights[at] - 0.02 * thickness) continue;
        const off = Math.min(1, Math.abs(x - middle) / (radius + 0.5));
        texel.fill(
          own,
          tone * (0.62 + 0.42 * light) * (1.05 - 0.25 * off * off) * (up < 0.012 * course ? 1.18 : 1),
        );
        texel.height = level + 0.004 * course * (1 - off * off);
        texel.roughness = 0.7 + 0.25 * weathering;
        texel.bare = 1;
        texel.light = 0.5 + 0.5 * light;
        texel.cover = Math.min(1, 2 * radius, radius + 0.5 - Math.abs(x - middle));
        surface.store(at);
      }
    }
  }
  return { hollowWidth: 0.14 * course, hollowDepth: 0.6 * thickness };
}
