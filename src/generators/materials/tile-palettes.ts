import type { Color } from "../textures/color.js";

export interface TilePalette {
  /** By role: the main colour, a second, an accent and a second accent. */
  readonly colors: readonly Color[];
  readonly grout: Color;
  /** How much tiles differ in shade, and how cloudy each is. */
  readonly variation: number;
  readonly mottle: number;
  /** The share of tiles that take another of the first `mixed` colours. */
  readonly mixing: number;
  readonly mixed: number;
  /** The defaults of the recipe's keys. */
  readonly glaze: number;
  readonly speckle: number;
  readonly motif?: number;
  readonly hasVeins?: boolean;
  /** Split along its layers, as slate is. */
  readonly isCleft?: boolean;
}

// prettier-ignore
export const TILE_PALETTES = {
  ceramic:    { colors: [0xe6dcc8, 0xc9b99c, 0x4f7184, 0xb9764e], grout: 0x9c9485, variation: 0.035, mottle: 0.014, mixing: 0,    mixed: 2, glaze: 0.7,  speckle: 0.25 },
  terracotta: { colors: [0xb46c4a, 0xc4845c, 0x7d3f2b, 0xe0c29a], grout: 0xc4b59e, variation: 0.09,  mottle: 0.05,  mixing: 0.4,  mixed: 2, glaze: 0.1,  speckle: 0.4 },
  slate:      { colors: [0x555c63, 0x6c7172, 0x33383e, 0x7a6c5e], grout: 0x2f2f2e, variation: 0.13,  mottle: 0.055, mixing: 0.4,  mixed: 2, glaze: 0.15, speckle: 0.15, isCleft: true },
  porcelain:  { colors: [0xf1f0ec, 0xcfd6da, 0x2c3138, 0x8fa6b5], grout: 0xa8a8a4, variation: 0.012, mottle: 0.005, mixing: 0,    mixed: 2, glaze: 0.9,  speckle: 0 },
  marble:     { colors: [0xece9e3, 0xb9b7b4, 0x2b2c2f, 0xb59a76], grout: 0xb4b0a8, variation: 0.03,  mottle: 0.014, mixing: 0,    mixed: 2, glaze: 0.85, speckle: 0, hasVeins: true },
  black:      { colors: [0x232427, 0x3c3e42, 0xdcdad4, 0xa98d55], grout: 0x8b8984, variation: 0.12,  mottle: 0.04,  mixing: 0,    mixed: 2, glaze: 0.85, speckle: 0.1 },
  mosaic:     { colors: [0x3b9bb3, 0x8fd0cf, 0x1d548f, 0xe4d9b4], grout: 0xd9d6cc, variation: 0.11,  mottle: 0.04,  mixing: 0.65, mixed: 3, glaze: 0.95, speckle: 0.1 },
  subway:     { colors: [0xf0eee6, 0xd6ddd2, 0x255244, 0x8c2f2a], grout: 0x605e5a, variation: 0.018, mottle: 0.006, mixing: 0,    mixed: 2, glaze: 0.95, speckle: 0 },
  encaustic:  { colors: [0xe4dac4, 0x8aa3a2, 0x2f4a60, 0xb45a3c], grout: 0xaaa293, variation: 0.03,  mottle: 0.022, mixing: 0,    mixed: 2, glaze: 0.15, speckle: 0.2, motif: 1 },
  jade:       { colors: [0x3f8a6e, 0x74b096, 0x1b4c40, 0xd9d2b0], grout: 0xd3d0c2, variation: 0.13,  mottle: 0.055, mixing: 0.3,  mixed: 2, glaze: 0.95, speckle: 0.1 },
  cobalt:     { colors: [0x26458e, 0x4f7bba, 0xece9df, 0xd9a83e], grout: 0xd8d5cc, variation: 0.13,  mottle: 0.055, mixing: 0.15, mixed: 2, glaze: 0.95, speckle: 0.05 },
} satisfies Record<string, TilePalette>;
