import * as v from "valibot";
import { fields, oneOf } from "../../base/schema.js";
import { defineGenerator } from "../generator.js";
import { buildPiece } from "./kit-piece.js";
import { kitEntries } from "./options.js";
import { KIT_PIECES } from "./pieces.js";

/** A piece of the blockout kit: a closed solid of an exact size, with texture coordinates in metres. */
export const generator = defineGenerator({
  output: "mesh",
  schema: fields({
    /** Which piece it is. This also sets the defaults of its size. */
    piece: v.optional(oneOf(KIT_PIECES), "stairs"),
    ...kitEntries,
  }),
  make: (options) => buildPiece(options.piece, options),
});
