/** Water as the rows of a table, for saves, checksums and checkpoints. `docs/saves.md` specifies them. */
import type { Table } from "../../base/table.js";
import type { ClockRow, TileRow } from "../water-saves/feature.js";
import { joinSpans, rangeOf, surveyNature } from "./spans.js";
import { Tile } from "./tile.js";
import type { Tiles } from "./tiles.js";

export const CLOCK = "clock";

/** Zeros at the end are left out. */
function trimmed(values: Int32Array | Float32Array = new Int32Array()): number[] {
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
