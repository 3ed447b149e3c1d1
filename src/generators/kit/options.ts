/** The options that all pieces share. */
import * as v from "valibot";
import { fields, integerIn, numberIn } from "../../base/schema.js";
import { advanced } from "../generator.js";

export const MAX_STEPS = 128;

const length = () => v.optional(numberIn(0.02, 200));

export const kitEntries = {
  /** Along x, in metres. Default: the piece's. */
  width: length(),
  /** In metres. Default: the piece's. */
  height: length(),
  /** Along z, in metres. Default: the piece's. */
  depth: length(),
  /** Multiplies every length. The texture keeps its size. */
  scale: v.optional(numberIn(0.01, 100), 1),
  /** Of its walls or bars, in metres. Of corner stairs, curved stairs and a curved ramp, the width of the way. It is cut down to what fits. Default: the piece's. */
  thickness: v.optional(numberIn(0.005, 20)),
  /** How many sides a whole circle has. Under 8, they are shaded flat. */
  segments: v.optional(integerIn(3, 128), 24),
  /** How many steps, rungs, bars, notches or teeth it has. Default: as many as suit its size. */
  steps: v.optional(integerIn(1, MAX_STEPS)),
  /** Of a doorway, a window or a hatch, in metres. It is cut down to what fits. Default: the piece's. */
  openingWidth: length(),
  /** Of a doorway or a window, in metres. Of a hatch, its length along z. It is cut down to what fits. Default: the piece's. */
  openingHeight: length(),
  /** How far a window lies above the floor, in metres. It is cut down to what fits. Default: the piece's. */
  sillHeight: v.optional(advanced(numberIn(0.02, 200))),
  /** How often the texture repeats in a metre. */
  uvRepeat: v.optional(numberIn(0.01, 16), 1),
};

export const kitSchema = fields(kitEntries);

/** The size and the detail of a piece of the blockout kit. A piece ignores the keys that it has no use for. */
export type KitPieceOptions = v.InferInput<typeof kitSchema>;
export type KitSettings = v.InferOutput<typeof kitSchema>;
