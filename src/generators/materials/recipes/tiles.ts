import * as v from "valibot";
import { fields, hexColor, integerIn, numberIn } from "../../../base/schema.js";
import { coverBeside, lay } from "../lay.js";
import { frameOf } from "../layouts/piece.js";
import { TILE_PATTERNS, type TilePattern } from "../layouts/tile-patterns.js";
import { spreadMortar } from "../mortar.js";
import { sample } from "../noise.js";
import { amount, keyOf, sharedKeys } from "../shared-options.js";
import { Surface, type Relief } from "../surface.js";
import { colorOf, saturate, type Shader } from "../texel.js";
import { layChips, motifOf, veinsOf } from "../tile-faces.js";
import { TILE_PALETTES, type TilePalette } from "../tile-palettes.js";

/** Floor or wall tiles in grout. */
export const tilesSchema = fields({
  op: v.literal("tiles"),
  /** The shape of the tiles, and how they are laid. */
  pattern: v.optional(keyOf(TILE_PATTERNS), "square"),
  /** The tiles' colours, and what they are made of. */
  palette: v.optional(keyOf(TILE_PALETTES), "ceramic"),
  /** Repeats of the pattern along u. Default: the pattern's. */
  columns: v.optional(integerIn(1, 48)),
  /** Repeats of the pattern along v. Default: as many as keep the tiles in shape. */
  rows: v.optional(integerIn(1, 48)),
  /** The width of the joints. Default: the pattern's. */
  grout: v.optional(numberIn(0, 1)),
  /** The width of each tile's rounded edge. Default: the pattern's. */
  bevel: v.optional(numberIn(0, 1)),
  /** From matt to glossy. Default: the palette's. */
  glaze: v.optional(numberIn(0, 1)),
  /** Chipped edges, dull patches and dirty grout. */
  wear: amount(0.1),
  /** Dark and pale specks. Default: the palette's. */
  speckle: v.optional(numberIn(0, 1)),
  /** How strongly a flower is painted on each tile. Default: the palette's. */
  motif: v.optional(numberIn(0, 1)),
  /** The main colour of the tiles. Default: the palette's. */
  color: v.optional(hexColor()),
  /** The colour of the joints. Default: the palette's. */
  groutColor: v.optional(hexColor()),
  ...sharedKeys(),
});

type Options = v.InferOutput<typeof tilesSchema>;

/** Colours a texel as the slab that terrazzo tiles are cut from. */
function terrazzoOf({ size }: Surface, options: Options, colors: readonly number[], count: number): Shader {
  const slab = new Surface(size, options);
  spreadMortar(slab, colors[0], 0, 0);
  layChips(slab, colors, count);
  return (texel) => {
    const at = 4 * (((texel.v * size) | 0) * size + ((texel.u * size) | 0));
    texel.red = slab.albedo[at];
    texel.green = slab.albedo[at + 1];
    texel.blue = slab.albedo[at + 2];
  };
}

export function paintTiles(surface: Surface, options: Options): Relief {
  const pattern: TilePattern = TILE_PATTERNS[options.pattern];
  const palette: TilePalette = TILE_PALETTES[options.palette];
  const { wear, glaze = palette.glaze, speckle = palette.speckle, motif = palette.motif ?? 0 } = options;
  const { columns = pattern.columns, rows = Math.max(1, Math.round(columns * pattern.rowsPerColumn)) } =
    options;
  const colors = options.color ? [colorOf(options.color), ...palette.colors.slice(1)] : palette.colors;
  const tiles = pattern.lay(columns, rows, surface.random("layout"));
  const first = frameOf(tiles[0]);
  const width = Math.min(first.width, first.length, 1.5 / Math.sqrt(tiles.length));
  const scale = Math.min(Math.sqrt(0.15 * width), 2.5 * width);
  const isCobble = options.pattern === "cobble";
  const half = 0.06 * scale * (options.grout ?? pattern.grout ?? 0.3);
  const bevel = (isCobble ? 0.3 : 0.15) * scale * (options.bevel ?? pattern.bevel ?? 0.25) + 1e-9;
  const drop = 0.32 * bevel;
  const ragged = scale * (0.02 * wear + (isCobble ? 0.014 : 0));
  const slab =
    options.pattern === "terrazzo" && terrazzoOf(surface, options, colors, Math.sqrt(columns * rows));
  const { pixel, noises } = surface;
  const specks = speckle * surface.sharpness(320);
  const bumps = scale * (isCobble ? 0.006 : 0.0012 * (1 - glaze));

  spreadMortar(
    surface,
    options.groutColor ? colorOf(options.groutColor) : palette.grout,
    -drop - 0.006 * scale,
    wear,
  );
  lay(surface, tiles, {
    name: "tile",
    reach: half + bevel + 4 * ragged,
    shaderOf(tile, frame, random) {
      const isMixed = random() < (pattern.mixing ?? palette.mixing);
      const role = isMixed ? Math.floor(random(0, pattern.mixing ? 4 : palette.mixed)) : (tile.role ?? 0);
      const color = colors[role];
      // The same change shows far more on a pale tile.
      const calm = (color & 0xff00) > 0xc000 ? Math.min(1, 0.035 / palette.variation) : 1;
      const tone = 1 + calm * palette.variation * random(-1, 1);
      const [startU, startV, tiltU, tiltV] = [
        random(),
        random(),
        random(-0.012, 0.012),
        random(-0.012, 0.012),
      ];
      const veins = palette.hasVeins && !slab && veinsOf(noises, color, random);
      const flower =
        motif > 0 &&
        motifOf(tile, frame, [colors[role === 2 ? 0 : 2], colors[role === 3 ? 1 : 3]], motif, pixel);
      return (texel) => {
        const x = (0.22 * texel.along) / scale + startU;
        const y = (0.22 * texel.across) / scale + startV;
        const cloud = sample(noises.cloud, x, y);
        const patch = wear > 0 || isCobble ? sample(noises.cloud, 3 * texel.u, 3 * texel.v) : 0;
        const chip = Math.min(4, Math.max(0, isCobble ? patch + 1 : 2 * patch - 2)) * ragged;
        const slope = saturate(1 - (texel.edge - half - chip) / bevel);
        if (slab) slab(texel);
        else texel.fill(color, 1);
        if (veins) veins(texel);
        if (flower) flower(texel);
        // Glaze runs thin over an edge, and the pale clay shows.
        texel.mix(0xf0ebe0, 0.16 * glaze * slope * slope);
        texel.shade(tone + calm * palette.mottle * cloud);
        texel.height = tiltU * texel.along + tiltV * texel.across - drop * slope * slope + bumps * cloud;
        texel.height += 0.002 * scale * glaze * sample(noises.swell, x, y) * Math.min(1, 18 * palette.mottle);
        texel.roughness = 0.82 - 0.74 * glaze + 0.015 * cloud;
        if (glaze < 0.5) {
          // Bare clay and stone are rough at a finer scale too.
          const body = (1 - 2 * glaze) * sample(noises.cloud, 4 * y + 0.5, 4 * x);
          texel.shade(1 + 0.8 * palette.mottle * body);
          texel.height += 0.35 * bumps * body;
        }
        if (palette.isCleft) {
          const layers = 1.6 * sample(noises.cloud, 0.5 * x + 0.3, y + 0.4 * x);
          const step = Math.floor(layers) + saturate(5 * (layers - Math.floor(layers)));
          texel.height += 0.0045 * scale * step;
          texel.shade(1 + 0.02 * step);
        }
        if (specks > 0) {
          const grit = sample(noises.grit, 5 * texel.along + startV, 5 * texel.across + startU);
          texel.mix(
            grit > 0 ? 0x40342a : 0xf2ece0,
            saturate(1.6 * Math.abs(grit) - 2.2 + speckle) * Math.sqrt(specks),
          );
          texel.shade(1 + 0.04 * specks * grit);
        }
        const dull = wear * saturate(0.4 - 0.4 * patch);
        texel.mix(0x958b7b, 0.22 * dull);
        texel.roughness += (0.9 - texel.roughness) * 0.7 * dull;
        texel.cover = coverBeside(texel.edge, half + chip, pixel);
      };
    },
  });
  return { hollowWidth: 0.06 * scale + bevel, hollowDepth: 0.02 * scale + drop };
}
