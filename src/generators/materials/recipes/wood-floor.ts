import * as v from "valibot";
import { fields, integerIn } from "../../../base/schema.js";
import { coverBeside, lay } from "../lay.js";
import { FLOOR_LAYOUTS } from "../layouts/floors.js";
import { frameOf } from "../layouts/piece.js";
import { sample } from "../noise.js";
import { amount, keyOf, sharedKeys } from "../shared-options.js";
import type { Relief, Surface } from "../surface.js";
import { saturate } from "../texel.js";
import { cutBoard, WOODS } from "../wood.js";

/** A floor of boards, each cut from its own log. */
export const woodFloorSchema = fields({
  op: v.optional(v.literal("woodFloor"), "woodFloor"),
  /** How the boards are laid. */
  layout: v.optional(keyOf(FLOOR_LAYOUTS), "planks"),
  /** The kind of tree. */
  wood: v.optional(keyOf(WOODS), "oak"),
  /** Boards side by side: along v, or in one block of a layout that has blocks. Default: the layout's. */
  rows: v.optional(integerIn(1, 32)),
  /** Boards end to end, or repeats of the pattern, along u. Default: the layout's. */
  columns: v.optional(integerIn(1, 12)),
  /** The width of the grooves between boards. */
  gap: amount(0.12),
  /** The width of each board's sloping edge. */
  bevel: amount(0.25),
  /** How strongly rings, pores and streaks show. */
  grain: amount(0.5),
  /** How much the grain wanders. */
  warp: amount(0.5),
  /** How many boards have a knot. */
  knots: amount(0.35),
  /** How much boards differ in tone. */
  variation: amount(0.5),
  /** Scratches, and patches where the varnish has gone dull. */
  wear: amount(0.1),
  /** Darkens the wood, as a stain does. */
  stain: amount(0),
  ...sharedKeys(),
});

export function paintWoodFloor(surface: Surface, options: v.InferOutput<typeof woodFloorSchema>): Relief {
  const { wear, stain } = options;
  const { pixel, noises } = surface;
  const layout = FLOOR_LAYOUTS[options.layout];
  const boards = layout.lay(
    options.columns ?? layout.columns,
    options.rows ?? layout.rows,
    surface.random("layout"),
  );
  const width = boards.map((board) => frameOf(board).width).sort((a, b) => a - b)[boards.length >> 1];
  // Narrow strips show fewer rings than wide boards do.
  const unit = Math.sqrt(width * 0.125);
  const wood = WOODS[options.wood];
  const cut = {
    wood,
    unit,
    arches: 0.7,
    grain: 2 * options.grain,
    warp: 2 * options.warp,
    knots: 3 * options.knots,
    variation: 2 * options.variation,
  };
  const scale = Math.min(unit, 2 * width);
  const [half, bevel, groove] = [
    0.04 * scale * options.gap,
    0.08 * scale * options.bevel + 1e-9,
    0.014 * scale,
  ];

  surface.paint((texel) => {
    texel.fill(wood.dark, 0.5);
    texel.height = -groove - 0.4 * bevel;
    texel.roughness = 0.95;
    texel.bare = 0;
  });
  lay(surface, boards, {
    name: "board",
    reach: half + bevel,
    shaderOf({ role }, frame, random) {
      const board = cutBoard(surface, cut, frame, random);
      const [gloss, tilt, start] = [random(0.36, 0.44), random(-0.006, 0.006), random()];
      return (texel) => {
        board(texel);
        // The squares between woven bands are a shade darker, so that the weave shows.
        if (role) texel.deepen(0.87);
        const slope = saturate(1 - (texel.edge - half) / bevel);
        texel.height += tilt * texel.across - 0.4 * bevel * slope * slope;
        texel.roughness += gloss + 0.2 * slope;
        texel.shade(1 - 0.12 * slope * slope);
        if (stain > 0) {
          // Twice through the same filter: dark grain takes more of it.
          texel.red *= 1 - stain * (0.85 - texel.red / 560);
          texel.green *= 1 - stain * (0.88 - texel.green / 560);
          texel.blue *= 1 - stain * (0.85 - texel.blue / 560);
        }
        if (wear > 0) {
          const patch = saturate(0.35 + 0.45 * sample(noises.cloud, texel.u, texel.v)) * wear;
          const line = sample(
            noises.grit,
            texel.along / unit / 60 + start,
            (texel.across + 40 * tilt * texel.along) / unit,
          );
          const scratch = saturate(line - 2.7 + 1.6 * patch) * Math.min(1, 3 * wear);
          texel.mix(0xb3a48e, 0.42 * patch + 0.4 * scratch);
          texel.shade(1 - 0.5 * wear * slope);
          texel.roughness += 0.4 * patch + 0.2 * scratch;
          texel.height -= 0.002 * unit * scratch;
        }
        texel.cover = coverBeside(texel.edge, half, pixel);
      };
    },
  });
  return { hollowWidth: 0.08 * scale, hollowDepth: 2 * groove };
}
