/** What the rows of water and springs must be. No definition needs this feature: it is loaded with a save that has such rows. */
import * as v from "valibot";
import { MAX_VOLUME_COORDINATE } from "../../base/geometry.js";
import { elevation, integerIn, listOf, numberIn, volumeCoordinate } from "../../base/schema.js";
import { MAX_SPRING_RATE } from "../../ground/water-edits.js";
import type { Feature } from "../feature.js";
import { COLUMNS, SKY } from "../water/spans.js";
import { REACH } from "../water/tile.js";

const whole = integerIn(-SKY, SKY);
const place = integerIn(-MAX_VOLUME_COORDINATE, MAX_VOLUME_COORDINATE);
const amounts = v.array(integerIn(0, SKY));
const isRising = (heights: number[]): boolean => heights.every((y, at) => at === 0 || y >= heights[at - 1]);

const tileSchema = v.strictObject({
  x: place,
  z: place,
  /** For each column its floors and roofs in turn, or 0 where it is as it was generated. */
  columns: listOf(
    v.union([
      v.literal(0),
      v.pipe(
        v.array(whole),
        v.check((list) => list.length % 2 === 1 && isRising(list)),
      ),
    ]),
    COLUMNS,
    COLUMNS,
  ),
  /** Of each node, without the water that never runs dry. */
  volumes: amounts,
  pressures: amounts,
  momenta: listOf(v.array(whole), 3, 3),
  remoteness: integerIn(0, REACH),
  /** Only if it is awake. */
  watch: v.optional(listOf(v.pipe(v.number(), v.integer()), 4, 4)),
});

const clockSchema = v.strictObject({
  steps: integerIn(0, SKY),
  /** The tiles whose ground or springs have changed since the last step: x, z, and 1 for a spring. */
  unseen: v.array(v.strictTuple([place, place, integerIn(0, 1)])),
});

export type ClockRow = v.InferOutput<typeof clockSchema>;
export type TileRow = v.InferOutput<typeof tileSchema>;

/** x, y, z and the rate. */
const springSchema = v.strictTuple([
  volumeCoordinate(),
  elevation(),
  volumeCoordinate(),
  numberIn(-MAX_SPRING_RATE, MAX_SPRING_RATE),
]);

export type Spring = v.InferOutput<typeof springSchema>;

export const feature: Feature = {
  name: "water-saves",
  tables: { springs: springSchema, water: v.union([tileSchema, clockSchema]) },
};
