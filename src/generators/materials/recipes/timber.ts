import * as v from "valibot";
import { fields, integerIn, oneOf } from "../../../base/schema.js";
import { coverBeside } from "../lay.js";
import { times } from "../layouts/piece.js";
import { sample } from "../noise.js";
import { amount, keyOf, sharedKeys } from "../shared-options.js";
import type { Relief, Surface } from "../surface.js";
import { saturate } from "../texel.js";
import { darkenKnot, Grain, WOODS } from "../wood.js";

/** Bare wood without end joints, for beams, posts, doors and cladding. */
export const timberSchema = fields({
  op: v.literal("timber"),
  /** The kind of tree. */
  wood: v.optional(keyOf(WOODS), "oak"),
  /** Boards side by side. 1 is a solid face with no joint. */
  boards: v.optional(integerIn(1, 16), 1),
  /** The way that the grain runs. */
  along: v.optional(oneOf(["u", "v"]), "v"),
  /** How strongly rings, pores and streaks show. */
  grain: amount(0.6),
  /** How many knots it has. */
  knots: amount(0.4),
  /** Splits along the grain. */
  cracks: amount(0.4),
  /** The hollows that an adze leaves. */
  hewn: amount(0.3),
  /** Turns it grey, and raises the grain. */
  weathering: amount(0.25),
  /** Darkens the wood, as tar does. */
  stain: amount(0.25),
  ...sharedKeys(),
});

/** The difference between two places on a loop of length 1, the short way round. */
const around = (difference: number) => difference - Math.round(difference);

export function paintTimber(surface: Surface, options: v.InferOutput<typeof timberSchema>): Relief {
  const { boards, weathering, stain, cracks } = options;
  const { cloud, swell } = surface.noises;
  const wood = WOODS[options.wood];
  const random = surface.random("timber");
  const grain = new Grain(surface, wood, 1 / 4, 2 * options.grain);
  const count = boards > 1 ? boards : 3;
  const logs = times(count, (at) => ({
    pith: (at + random(0.25, 0.75)) / count,
    dip: random(0.3, 0.55),
    start: random(),
    side: random(),
    tone: random(0.86, 1.08),
  }));
  const knots = times(Math.round(options.knots * (3 + 40 * wood.knots)), () => ({
    along: random(),
    across: random(),
    size: random(0.007, 0.016),
  }));
  const isUpright = options.along === "v";
  const half = 0.018 / Math.max(4, boards);

  surface.paint((texel) => {
    const side = isUpright ? texel.u : texel.v;
    const length = isUpright ? texel.v : texel.u;
    const board = (side * boards) | 0;
    const log = logs[board];
    const along = length + log.start;
    let across = side + log.side;
    let knot = 99;
    let bulge = 0;
    for (let at = 0; at < knots.length; at++) {
      const one = knots[at];
      const c = around(side - one.across) / one.size;
      if (Math.abs(c) > 6 || ((one.across * boards) | 0) !== board) continue;
      const a = around(length - one.along) / one.size;
      const fade = saturate(1 - (a * a) / 225 - (c * c) / 36);
      across -= 0.85 * c * one.size * fade * fade * fade;
      bulge += 0.05 * fade * fade * fade;
      knot = Math.min(knot, Math.sqrt(0.5 * a * a + c * c));
    }
    const lean = 0.0022 * sample(swell, along + 0.4, 0.2);
    const wave = sample(swell, along, 2 * across);
    // The face dips toward each pith and away again, so that the arches close on themselves.
    let radius = 99;
    for (let at = boards > 1 ? board : 0; at < (boards > 1 ? board + 1 : logs.length); at++) {
      const x = 4 * around(across - log.side + lean - logs[at].pith);
      const turn = around(length + logs[at].start);
      const y = 0.2 + logs[at].dip * (Math.sqrt(turn * turn + 0.004) - 2 * turn * turn * turn * turn);
      const distance = Math.sqrt(x * x + y * y);
      if (distance > radius) continue;
      radius = distance;
      grain.steepness = (1.5 * Math.abs(x)) / distance + 0.1;
    }
    grain.along = 8 * along;
    grain.across = 4 * (across + lean);
    grain.radius = 1.5 * radius + 0.005 * wave + bulge + log.side;
    grain.shade(texel);
    if (knot < 3) darkenKnot(texel, wood, knot + 0.12 * sample(swell, 4 * along, 5 * across));

    const fibre = sample(cloud, along, 16 * (across + lean));
    const seam = Math.abs(around(11 * (across + lean) + 0.012 * wave + 0.006 * fibre));
    const opening =
      sample(swell, along, Math.round(11 * (across + lean) + 0.012 * wave) * (4 / 11)) - 1.5 + 2.4 * cracks;
    const crack =
      cracks > 0
        ? saturate((0.035 * Math.min(opening, 1.4) - seam) / Math.max(0.014, 11 * surface.pixel))
        : 0;
    const grey = 10 + 0.27 * (texel.red + texel.green + texel.blue);
    const bleach = saturate(weathering * (1 + 0.13 * sample(cloud, along, 3 * across)));
    texel.red += (grey - texel.red) * bleach;
    texel.green += (0.97 * grey - texel.green) * bleach;
    texel.blue += (0.91 * grey - texel.blue) * bleach;
    texel.deepen((boards > 1 ? log.tone : 1) * (1 - 0.6 * stain));
    texel.shade((1 - 0.68 * crack) * (1 + (0.03 + 0.07 * weathering) * fibre));
    const cut = around(7 * along + 0.35 * sample(swell, along, across + 0.5));
    texel.height = texel.height * (0.5 + 2 * weathering) + 0.0002 * weathering * fibre - 0.004 * crack;
    texel.height += 0.014 * options.hewn * cut * cut * saturate(0.6 + 0.4 * wave);
    texel.roughness += 0.68 + 0.2 * weathering + 0.2 * crack;
    if (boards === 1) return;
    const edge = Math.abs(around(side * boards)) / boards;
    const joint = 1 - coverBeside(edge, half, surface.pixel);
    texel.shade(1 - 0.8 * joint);
    texel.height -= 0.005 * joint + 0.002 * saturate(2 - edge / half);
  });
  return { hollowWidth: 0.012, hollowDepth: 0.005 };
}
