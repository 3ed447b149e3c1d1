/** The table of the kit's pieces. */
import type { Piece } from "./piece.js";
import { FRAMES } from "./pieces/frames.js";
import { PROPS } from "./pieces/props.js";
import { SLOPES } from "./pieces/slopes.js";
import { SOLIDS } from "./pieces/solids.js";
import { WALLS } from "./pieces/walls.js";

export const PIECES: Readonly<Record<string, Piece>> = {
  ...SOLIDS,
  ...WALLS,
  ...SLOPES,
  ...FRAMES,
  ...PROPS,
};

/** The names of the blockout kit's 75 pieces. */
export const KIT_PIECES: readonly string[] = /* @__PURE__ */ Object.freeze(
  /* @__PURE__ */ Object.keys(PIECES),
);
