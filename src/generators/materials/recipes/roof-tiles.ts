import * as v from "valibot";
import { fields, hexColor, integerIn, oneOf } from "../../../base/schema.js";
import { blend } from "../../textures/color.js";
import type { Random } from "../../vector.js";
import { lay } from "../lay.js";
import { cuts, stagger } from "../layouts/bonds.js";
import { arc, polygon, times, type Piece, type Point } from "../layouts/piece.js";
import { sample } from "../noise.js";
import { amount, keyOf, sharedKeys } from "../shared-options.js";
import type { Relief, Surface } from "../surface.js";
import { colorOf, saturate } from "../texel.js";
import { cutBoard, WOODS } from "../wood.js";

/** `thickness` and `sag` are shares of a course, and `unevenness` of a tile's width. */
// prettier-ignore
const STYLES = {
  clay:     { columns: 6, rows: 6, shape: "barrel", color: 0xb06544, casts: [0xcc9468, 0x7e4a39, 0xbb7248], thickness: 0.07,  sag: 0.05, unevenness: 0,    roughness: 0.78 },
  slate:    { columns: 6, rows: 8, shape: "square", color: 0x565d68, casts: [0x737a80, 0x3e434c, 0x5c5863], thickness: 0.045, sag: 0.04, unevenness: 0.06, roughness: 0.58 },
  shingles: { columns: 9, rows: 6, shape: "square", color: 0x8f7256, casts: [0x857b6e, 0x66503e, 0xa4845e], thickness: 0.06,  sag: 0.13, unevenness: 0.42, roughness: 0.85 },
} as const;

/** Tiles, slates or wooden shingles that overlap. The ridge is toward greater v. */
export const roofTilesSchema = fields({
  op: v.literal("roofTiles"),
  /** What they are made of. */
  style: v.optional(keyOf(STYLES), "clay"),
  /** Flat with a square, round or pointed end, or curved and laid over and under. Default: the style's. */
  shape: v.optional(oneOf(["square", "round", "pointed", "barrel"])),
  /** Tiles along u. Default: the style's. */
  columns: v.optional(integerIn(1, 32)),
  /** Courses along v. Default: the style's. */
  rows: v.optional(integerIn(1, 32)),
  /** How much the tiles differ in colour. */
  variation: amount(0.5),
  /** Slipped tiles, broken edges and streaks of dirt. */
  wear: amount(0.35),
  /** Spots of lichen and moss. */
  moss: amount(0.05),
  /** The mean colour. Default: the style's. */
  color: v.optional(hexColor()),
  ...sharedKeys(),
});

type Options = v.InferOutput<typeof roofTilesSchema>;

/** The roles of pieces. */
const [FLAT, COVER, PAN] = [0, 1, 2];
/** In courses. */
const LENGTH = 2.2;

/** The lower end of a flat tile that is 1 wide, from left to right, in courses. */
function endOf(shape: string): Point[] {
  if (shape === "round") return arc([0.5, 0.5], 0.5, 0.5, 1, 14);
  if (shape === "pointed") return polygon(0, 0.5, 0.5, 0, 1, 0.5);
  return polygon(0, 0.04, 0.04, 0, 0.96, 0, 1, 0.04);
}

function piecesOf(options: Options, columns: number, rows: number, random: Random): Piece[] {
  const style = STYLES[options.style];
  const { shape = style.shape } = options;
  const place = (points: Point[], left: number, width: number, row: number, role: number): Piece => {
    const drop = style.sag * (0.4 + 1.7 * options.wear) * random(-0.5, 0.5);
    const skew = 0.06 * options.wear * random(-1, 1);
    const outline = points.map(([x, y]): Point => [
      left + x * width,
      (row + y + drop + skew * (x - 0.5)) / rows,
    ]);
    return { outline, role, grain: [0, 1] };
  };
  if (shape === "barrel") {
    const curve = (depth: number) => arc([0.5, 0], 0.5, 0.5, 0, 12).map(([x, y]): Point => [x, y * depth]);
    const cover = [...curve(-0.24), ...polygon(0.86, 1.35, 0.14, 1.35)];
    const pan = [...curve(0.12), ...polygon(1, 1.35, 0, 1.35)];
    return times(columns * rows, (at) => {
      const [column, row] = [at % columns, Math.floor(at / columns)];
      return [
        place(cover, (column + 0.16 + random(-0.02, 0.02)) / columns, 0.68 / columns, row, COVER),
        place(pan, (column - 0.35) / columns, 0.7 / columns, row + 0.4, PAN),
      ];
    });
  }
  const outline = [...endOf(shape), ...polygon(1, LENGTH, 0, LENGTH)];
  return times(rows, (row) => {
    const ends = cuts(columns, shape === "square" ? style.unevenness : 0, random);
    const gap = 0.035 / columns;
    return times(columns, (at) =>
      place(
        outline,
        ends[at] + stagger(row, rows) / columns + gap / 2,
        ends[at + 1] - ends[at] - gap,
        row,
        FLAT,
      ),
    );
  });
}

export function paintRoofTiles(surface: Surface, options: Options): Relief {
  const style = STYLES[options.style];
  const { columns = style.columns, rows = style.rows, wear, variation, moss } = options;
  const { cloud, grit } = surface.noises;
  const color = options.color ? colorOf(options.color) : style.color;
  const unit = 1 / Math.max(rows, columns);
  const thickness = style.thickness * unit;
  const barrel = 0.24 / columns;
  const isSlate = options.style === "slate";
  const rim = unit * (isSlate ? 0.06 : 0.025);
  const ragged = unit * (isSlate ? 0.012 : 0.005) * (0.4 + 1.6 * wear);
  const wood = { ...WOODS.oak, light: 0xc8c8c8, dark: 0x505050, cast: 0xb0b0b0, rings: 11, late: 0.5 };
  const cut = { wood, unit: 1.2 * unit, arches: 0.12, grain: 1, warp: 0.6, knots: 0, variation: 0 };
  const sharpness = surface.sharpness(384);
  // From the ridge down, so that what is hidden is never shaded.
  const pieces = piecesOf(options, columns, rows, surface.random("layout")).reverse();
  const floor = pieces[0].role === FLAT ? -0.3 * thickness : -0.7 * barrel;

  surface.paint((texel) => {
    texel.fill(color, 0.25);
    texel.height = floor;
    texel.roughness = 1;
    texel.bare = 0;
  });
  lay(surface, pieces, {
    name: "tile",
    reach: rim + 3 * ragged,
    shaderOf({ role }, frame, random) {
      const share = (options.color ? 0.35 : 1) * saturate(variation * random(0, 1.7));
      const own = blend(color, style.casts[Math.floor(random(0, 3))], Math.floor(256 * share));
      const [tone, startU, startV] = [1 + variation * random(-0.14, 0.14), random(), random()];
      const [lift, tilt] = [random(0, 0.2) * thickness, (random(-0.2, 0.2) * thickness) / frame.width];
      const board = options.style === "shingles" && cutBoard(surface, cut, frame, random);
      const curve = role === COVER ? barrel : role === PAN ? -0.5 * barrel : 0;
      return (texel) => {
        const up = (texel.along + frame.length / 2) * rows;
        const side = (2 * texel.across) / frame.width / (role === COVER ? 1 - 0.19 * up : 1);
        const bulge = role === FLAT ? 0 : Math.sqrt(Math.max(0, 1.1 - side * side)) - 0.3;
        const level =
          thickness * (2 - up) +
          lift +
          tilt * texel.across +
          curve * bulge +
          (role === COVER ? 0.25 * barrel : 0);
        texel.cover = 0;
        if (level < texel.below) return;
        const x = (0.16 * texel.along) / unit + startU;
        const y = (0.2 * texel.across) / unit + startV;
        const mottle = sample(cloud, x, y);
        const rough = sample(cloud, 3 * y, 3 * x + 0.5);
        const edge = texel.edge - Math.min(3, Math.max(0, 1 + 0.8 * rough)) * ragged;
        if (edge < -surface.pixel / 2) return;
        const sand = sample(grit, 6 * texel.u, 6 * texel.v) * sharpness;
        const slope = saturate(1 - edge / rim);
        let shade = tone + 0.05 * mottle + 0.03 * rough + 0.022 * sand;
        let bumps = 0.002 * unit * mottle + 0.00006 * sand;
        if (board) {
          board(texel);
          const split = sample(cloud, 0.25 * x, 7 * y);
          shade *= texel.red / 172 + 0.06 * split;
          bumps = 2 * texel.height + 0.004 * unit * split;
        } else if (isSlate) {
          const layers = 1.3 * mottle;
          bumps =
            0.003 * unit * (Math.floor(layers) + saturate(5 * (layers - Math.floor(layers))) + 0.25 * rough);
        }
        const sheltered = saturate((up - 0.55) * 2);
        texel.fill(own, shade * (1 + 0.12 * slope - 0.2 * sheltered * sheltered - (role === PAN ? 0.14 : 0)));
        texel.mix(0x3a342e, wear * 0.5 * saturate(0.2 + 0.35 * sample(cloud, 5 * texel.u, texel.v)));
        if (moss > 0) {
          const growth =
            0.6 * sample(cloud, texel.v + 0.4, texel.u) + 0.6 * rough + 0.25 * sand - 2.4 + 2.2 * moss;
          texel.mix(0xb4b48c, 0.6 * saturate(3 * growth));
          texel.mix(0x58652f, 0.85 * saturate(2 * growth - 0.8));
        }
        texel.height = level + bumps - 0.35 * thickness * slope * slope;
        texel.roughness = style.roughness + 0.04 * mottle;
        texel.light = 1 - 0.3 * sheltered * sheltered - 0.4 * saturate(2 * up - 2.2);
        texel.cover = saturate(edge * surface.size + 0.5);
      };
    },
  });
  return {
    hollowWidth: 0.2 * unit,
    hollowDepth: pieces[0].role === FLAT ? 0.6 * thickness : 1.1 * thickness,
  };
}
