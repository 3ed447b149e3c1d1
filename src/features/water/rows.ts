/** Water as the rows of a table, for saves, checksums and checkpoints. `docs/saves.md` specifies them. */
import * as v from "valibot";
import { MAX_VOLUME_COORDINATE } from "../../base/geometry.js";
import { integerIn, listOf } from "../../base/schema.js";
import type { Table } from "../../base/table.js";
import { COLUMNS, joinSpans, rangeOf, SKY, surveyNature } from "./spans.js";
import { REACH, Tile } from "./tile.js";
import type { Tiles } from "./tiles.js";

export const CLOCK = "clock";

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

export const rowSchema = v.union([tileSchema, clockSchema]);

export type ClockRow = v.InferOutput<typeof clockSchema>;
type TileRow = v.InferOutput<typeof tileSchema>;

/** Zeros at the end are left out. */
function trimmed(values: Int32Array = new Int32Array()): number[] {
  let { length } = values;
  while (values[length - 1] === 0) length--;
  return Array.from(values.subarray(0, length));
}

export function rowOf(tile: Tile, isAwake: boolean): string {
  const { x, z, starts, floors, roofs, nature, remoteness } = tile;
  const columns = Array.from(nature.beds, (bed, column) => {
    const crossings = [];
    for (let node = starts[column]; node < starts[column + 1]; node++)
      crossings.push(floors[node], roofs[node]);
    return crossings.length === 2 && crossings[0] === bed ? 0 : crossings.slice(0, -1);
  });
  const row: TileRow = {
    x,
    z,
    columns,
    volumes: trimmed(tile.volumes.map((_, node) => tile.ownAt(node))),
    pressures: trimmed(tile.pressures),
    momenta: [0, 1, 2].map((side) => trimmed(tile.pipes[side]?.momenta)),
    remoteness,
    watch: isAwake ? tile.watch : undefined,
  };
  return JSON.stringify(row);
}

/** It pauses after each tile. Without a row for it, the clock is undefined. */
export function* readRows(table: Table, tiles: Tiles): Generator<void, ClockRow | undefined> {
  let clock: ClockRow | undefined;
  const read: [Tile, TileRow][] = [];
  for (const [, text = ""] of table.changesFrom()) {
    const row = JSON.parse(text) as TileRow | ClockRow;
    if ("steps" in row) {
      clock = row;
      continue;
    }
    const nature = surveyNature(tiles.ground, rangeOf(row.x, row.z));
    const spans = joinSpans((column) => row.columns[column] || [nature.beds[column]]);
    const tile = new Tile(row.x, row.z, nature, spans);
    tile.volumes.forEach((_, node) => {
      tile.volumes[node] += (row.volumes[node] ?? 0) - tile.ownAt(node);
      tile.pressures[node] = row.pressures[node] ?? 0;
    });
    [tile.remoteness, tile.watch] = [row.remoteness, row.watch ?? tile.watch];
    tile.refresh();
    tiles.put(tile);
    yield void read.push([tile, row]);
  }
  for (const [tile, { momenta, watch }] of read) {
    tile.pipes.forEach((pipes, side) => pipes?.momenta.set(momenta[side].slice(0, pipes.momenta.length)));
    if (watch) tiles.wake(tile);
  }
  return clock;
}
