import * as v from "valibot";
import { fields, hexColor, integerIn, oneOf } from "../../../base/schema.js";
import { blend } from "../../textures/color.js";
import type { Random } from "../../vector.js";
import { coverBeside, lay } from "../lay.js";
import { fieldStones, randomBond, runningBond, stagger } from "../layouts/bonds.js";
import { rectangle, repeated, rounded, times, type Piece } from "../layouts/piece.js";
import { spreadMortar } from "../mortar.js";
import { sample } from "../noise.js";
import { amount, keyOf, sharedKeys } from "../shared-options.js";
import type { Relief, Surface } from "../surface.js";
import { colorOf, saturate } from "../texel.js";

/** Pieces lean toward one of the `casts`. The lengths are shares of a course's height. */
// prettier-ignore
const STYLES = {
  brick:  { columns: 4, rows: 12, color: 0x98533f, casts: [0xb67a56, 0x603c35, 0xa65c40, 0x80493f], mortar: 0xb9b0a0, joint: 0.15, corner: 0.12, shoulder: 0.07, rise: 0.035, ragged: 0.022, lumps: 0.011, tilt: 0.025 },
  ashlar: { columns: 3, rows: 6,  color: 0xbfb39a, casts: [0xd6c8a8, 0x968f82, 0xbfa57c, 0xaaa79c], mortar: 0x9a9282, joint: 0.04, corner: 0.06, shoulder: 0.06, rise: 0.022, ragged: 0.012, lumps: 0.008, tilt: 0.02 },
  rubble: { columns: 5, rows: 9,  color: 0x8d877c, casts: [0xb5a488, 0x5b5d60, 0x98785a, 0xaaa9a2], mortar: 0x9b9483, joint: 0.09, corner: 0.24, shoulder: 0.15, rise: 0.11,  ragged: 0.035, lumps: 0.03,  tilt: 0.13 },
};

/** A wall of bricks or stones in mortar. */
export const masonrySchema = fields({
  op: v.literal("masonry"),
  /** Bricks, dressed blocks in courses, or stones as they were found. */
  style: v.optional(keyOf(STYLES), "brick"),
  /** How bricks are laid. Stone ignores it. */
  bond: v.optional(oneOf(["running", "english", "flemish", "stack"]), "running"),
  /** Bricks or stones along u. Default: the style's. */
  columns: v.optional(integerIn(1, 32)),
  /** Courses along v. Default: the style's. */
  rows: v.optional(integerIn(1, 64)),
  /** The width of the joints. */
  mortar: amount(0.5),
  /** How much the pieces differ in colour. */
  variation: amount(0.5),
  /** Broken edges, pits and soot. */
  wear: amount(0.35),
  /** Moss, which starts in the joints. */
  moss: amount(0),
  /** The mean colour of the pieces. Default: the style's. */
  color: v.optional(hexColor()),
  /** The colour of the joints. Default: the style's. */
  mortarColor: v.optional(hexColor()),
  ...sharedKeys(),
});

type Options = v.InferOutput<typeof masonrySchema>;

export function piecesOf(
  { style, bond }: Pick<Options, "style" | "bond">,
  columns: number,
  rows: number,
  random: Random,
): Piece[] {
  if (style === "rubble") return fieldStones(columns, rows, random);
  if (style === "ashlar") return randomBond(columns, rows, { length: 0.35, height: 0.2 }, random);
  if (bond === "running") return runningBond(columns, rows);
  if (bond === "stack") return repeated([rectangle(0, 0, 1, 1)], columns, rows);
  // A header is a brick seen from its end, and half as long.
  const count = bond === "flemish" ? Math.max(1, Math.round(columns / 1.5)) : columns;
  const course = times(rows, (row) => {
    const brick = (u: number, length: number, role = 0) => ({
      ...rectangle(u, row / rows, length, 1 / rows, role),
      grain: [1, 0] as const,
    });
    const start = stagger(row, rows);
    if (bond === "flemish") return [brick(start, 2 / 3), brick(start + 2 / 3, 1 / 3, 1)];
    return row % 2 ? [brick(0.25, 0.5, 1), brick(0.75, 0.5, 1)] : brick(0, 1);
  });
  return repeated(course, count, 1);
}

export function paintMasonry(surface: Surface, options: Options): Relief {
  const style = STYLES[options.style];
  const { columns = style.columns, rows = style.rows, wear, variation, moss } = options;
  const { cloud, swell, grit } = surface.noises;
  const random = surface.random("layout");
  const unit = 1 / Math.max(rows, columns);
  const pieces = piecesOf(options, columns, rows, random).map((piece) =>
    rounded(piece, () => unit * style.corner * random(0.4, 1.2 + 2 * wear)),
  );
  const color = options.color ? colorOf(options.color) : style.color;
  const half = unit * style.joint * options.mortar;
  const [shoulder, rise, ragged] = [
    unit * style.shoulder,
    unit * style.rise,
    unit * style.ragged * (0.3 + 1.4 * wear),
  ];
  const sharpness = surface.sharpness(384);

  spreadMortar(
    surface,
    options.mortarColor ? colorOf(options.mortarColor) : style.mortar,
    -rise - 0.02 * unit,
    0.6 * wear,
  );
  lay(surface, pieces, {
    name: "stone",
    reach: half + shoulder + 3 * ragged,
    shaderOf({ role }, _, pick) {
      const castOf = () => style.casts[Math.floor(pick(0, style.casts.length))];
      const strength = options.color ? 0.35 : 1;
      const own = blend(color, castOf(), Math.floor(256 * strength * saturate(variation * pick(0, 1.7))));
      const blush = castOf();
      const tone = 1 + variation * (pick(-0.14, 0.14) - (role ? 0.16 : 0));
      const [startU, startV, lift] = [pick(), pick(), pick(0, 0.6) * rise];
      const [tiltU, tiltV] = [pick(-0.5, 0.5) * style.tilt, pick(-1, 1) * style.tilt];
      return (texel) => {
        const x = (0.13 * texel.along) / unit + startU;
        const y = (0.2 * texel.across) / unit + startV;
        const lump = sample(cloud, x, y);
        const rough = sample(cloud, 3 * y + 0.5, 4 * x);
        const joint = half + Math.min(3, Math.max(0, 0.5 + 0.5 * rough + 0.4 * lump)) * ragged;
        texel.cover = coverBeside(texel.edge, joint, surface.pixel);
        if (texel.cover <= 0) return;
        const sand = sample(grit, 6 * texel.u, 6 * texel.v) * sharpness;
        const pit = saturate(sample(grit, 2.5 * x, 2.5 * y) + 0.4 * rough - 1.75 + wear);
        const slope = saturate(1 - (texel.edge - joint) / shoulder);
        const face = 1 - slope * slope;
        // Stone breaks along ledges.
        const ledge = lump + 0.5 * Math.abs(lump - 0.4) + 0.35 * rough;
        texel.fill(own, 1);
        texel.mix(blush, strength * saturate(0.12 + 0.16 * sample(swell, x + 0.3, y)));
        texel.shade(tone + 0.035 * lump + 0.045 * rough + 0.045 * sand - 0.3 * pit);
        texel.shade(1 - wear * 0.3 * saturate(0.3 + 0.5 * sample(cloud, 2 * texel.u, texel.v)));
        const top = lift + tiltU * texel.along + tiltV * texel.across + unit * style.lumps * ledge;
        texel.height = (top + rise) * face - rise + 0.00012 * sand - 0.012 * unit * pit;
        texel.roughness = 0.84 + 0.03 * rough + 0.1 * pit;
      };
    },
  });
  if (moss > 0)
    surface.paint((texel) => {
      const tuft = sample(grit, 4 * texel.u, 4 * texel.v);
      const damp = sample(cloud, texel.u + 0.2, texel.v + 0.6) + 0.25 * tuft - (0.9 * texel.below) / rise;
      texel.cover = 0.9 * saturate(1.2 * (damp - 3.2 + 3.4 * moss)) * Math.min(1, 10 * moss);
      texel.fill(0x5c6238, 1 + 0.13 * tuft);
      texel.height = texel.below + 0.0005 * (2 + tuft);
      texel.roughness = 1;
      texel.bare = 0;
    });
  return { hollowWidth: 2 * half + 1.5 * shoulder, hollowDepth: 1.3 * rise + 0.02 * unit };
}
