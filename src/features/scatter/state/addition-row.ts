/** The rows of the items that edits have added, by their ids. `docs/saves.md` specifies them. */
import * as v from "valibot";
import { elevation, finiteNumber, listOf, name, numberIn, volumeCoordinate } from "../../../base/schema.js";
import { MAX_FOOTPRINT } from "../roots.js";

export const ADDED = "added-items";

const part = numberIn(-1, 1);
const heights = listOf(finiteNumber(), 1, 9);

export const additionSchema = v.strictObject({
  layer: name(),
  asset: v.optional(name()),
  position: v.strictTuple([volumeCoordinate(), elevation(), volumeCoordinate()]),
  rotation: v.optional(v.strictTuple([part, part, part, part])),
  scale: v.optional(numberIn(0.01, 100)),
  /** A painted item is thinned with distance, as a generated one is. */
  rank: v.optional(numberIn(0, 1)),
  /** Only an item that was put on a floor has it. */
  footing: v.optional(
    v.pipe(
      v.strictObject({ radius: numberIn(0, MAX_FOOTPRINT), floors: heights, surfaces: v.optional(heights) }),
      v.check(({ radius, floors, surfaces = floors }) =>
        [floors, surfaces].every(({ length }) => length === (radius > 0 ? 9 : 1)),
      ),
    ),
  ),
});

export type AdditionRow = v.InferOutput<typeof additionSchema>;
