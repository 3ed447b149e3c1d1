/** The state of a world's flowing water, and one step of it. */
import { Table, type Row } from "../../base/table.js";
import { BRICK_SIDE } from "../../ground/brick.js";
import { EditTree } from "../../ground/edit-tree.js";
import type { Ground } from "../../ground/ground.js";
import type { ClockRow, Spring } from "../water-saves/feature.js";
import { loadKernels, scalesFor } from "./kernels.js";
import { drainOutlets } from "./outlets.js";
import { reshape, stir } from "./reshape.js";
import { CLOCK, readRows, rowOf } from "./rows.js";
import { sleep, spread, WATCH_STEPS, WATCHES } from "./sleep.js";
import { runSpring, SPRINGS } from "./springs.js";
import type { Tile } from "./tile.js";
import { keyOf, tileOf, Tiles } from "./tiles.js";

const NO_ROWS = new Table();
const TILES_PER_SLICE = 32;
/** A greater gain than any tile at rest has. */
const RESTLESS = 1e12;

/** Adds the water that the ground holds from the start, beyond its seas, lakes and rivers. */
export type Fill = (tiles: Tiles) => void;

type Unseen = Map<string, ClockRow["unseen"][number]>;

/** Adds the tiles in which two states differ. */
function noteChanges(unseen: Unseen, before: EditTree, { edits, cellSize }: Ground): Unseen {
  const note = (column: number, row: number, isSpring: number): void => {
    const [x, z] = [tileOf(column), tileOf(row)];
    unseen.set(keyOf(x, z), [x, z, isSpring || (unseen.get(keyOf(x, z))?.[2] ?? 0)]);
  };
  for (const { x, z } of edits.changesFrom(before)) note(x * BRICK_SIDE, z * BRICK_SIDE, 0);
  for (const [key, text = before.table(SPRINGS).get(key)] of edits
    .table(SPRINGS)
    .changesFrom(before.table(SPRINGS))) {
    const [x, , z] = JSON.parse(text ?? "") as Spring;
    note(Math.round(x / cellSize), Math.round(z / cellSize), 1);
  }
  return unseen;
}

function isUntouched(edits: EditTree): boolean {
  return edits.isEmpty && edits.tables.size === 0;
}

/** All that a load replaces. */
export class Waterworks {
  readonly tiles: Tiles;
  readonly springs = new Map<string, Spring>();
  readonly unseen: Unseen = new Map();
  /** The tiles whose rows are out of date. */
  readonly stale = new Map<string, Tile>();
  table = NO_ROWS;
  /** Since the present long watch began. */
  steps = 0;
  onChange: (tile: Tile) => void = () => undefined;

  constructor(ground: Ground) {
    this.tiles = new Tiles(isUntouched(ground.edits) ? ground : ground.with(new EditTree()), (tile) =>
      this.note(tile),
    );
  }

  /** Rows of other ground, and a save without any, have all edits looked at again. */
  static *read(ground: Ground, table: Table, isSameGround: boolean): Generator<void, Waterworks> {
    const works = new Waterworks(ground);
    if (table.root) works.look(ground);
    const clock = yield* readRows(table, works.tiles);
    if (clock && isSameGround) works.unseen.clear();
    for (const tile of clock?.unseen ?? []) works.unseen.set(keyOf(tile[0], tile[1]), tile);
    for (const [key, { x, z }] of isSameGround ? [] : works.tiles.all) works.unseen.set(key, [x, z, 1]);
    works.table = table;
    works.steps = clock?.steps ?? 0;
    return works;
  }

  /** It fills the ground with its edits, so a cave that was sealed stays dry. */
  start(ground: Ground, fill: Fill): this {
    const seen = this.tiles.ground;
    this.tiles.ground = ground;
    fill(this.tiles);
    this.tiles.ground = seen;
    return this;
  }

  note(tile: Tile): void {
    this.stale.set(keyOf(tile.x, tile.z), tile);
    this.onChange(tile);
  }

  /** Notes where the ground has changed. */
  look(ground: Ground): void {
    const { edits } = this.tiles.ground;
    this.tiles.ground = ground;
    noteChanges(this.unseen, edits, ground);
    for (const [key, text] of ground.edits.table(SPRINGS).changesFrom(edits.table(SPRINGS))) {
      if (text) this.springs.set(key, JSON.parse(text) as Spring);
      else this.springs.delete(key);
    }
  }

  /** Brings the next of those tiles up to date. */
  seeOne(): void {
    const [[key, [x, z, isSpring]]] = this.unseen;
    this.unseen.delete(key);
    reshape(this.tiles, x, z);
    if (isSpring) stir(this.tiles, x, z);
    const tile = this.tiles.get(x, z);
    if (tile && this.tiles.awake.has(tile)) this.keepAwake(tile);
  }

  /** For what has just been disturbed, and may not have had the time to show it. */
  keepAwake(tile: Tile): void {
    tile.watch[0] = RESTLESS;
    this.note(tile);
  }

  /** One step of all that is awake. No volume changes before its last slices. */
  *flow(): Generator<void> {
    const { tiles } = this;
    let count = 0;
    for (const tile of [...tiles.awake]) {
      const { size } = tiles.all;
      spread(tiles, tile);
      if (tiles.all.size > size) yield;
    }
    const scales = scalesFor(tiles.ground.cellSize);
    void loadKernels();
    for (const { pipes } of tiles.awake) {
      for (const one of pipes) one?.push(scales);
      if (++count % TILES_PER_SLICE === 0) yield;
    }
    for (const spring of this.springs.values()) runSpring(tiles, spring);
    for (const tile of tiles.awake) {
      drainOutlets(tile, tiles.ground.cellSize);
      tile.settle(scales);
      if (tile.hasMoved) this.onChange(tile);
      if (++count % TILES_PER_SLICE === 0) yield;
    }
    if (++this.steps % WATCH_STEPS !== 0 && tiles.awake.size > 0) return;
    for (const tile of tiles.awake) this.note(tile);
    const isLong = this.steps >= WATCHES * WATCH_STEPS;
    sleep(tiles, isLong);
    if (isLong || tiles.awake.size === 0) this.steps = 0;
  }

  /** `ground` is the state that the rows are stored with. */
  rows(ground: Ground): Table {
    const { tiles, stale, steps } = this;
    // Water that has never looked at the ground needs no rows, however much has been dug.
    if (isUntouched(tiles.ground.edits) && tiles.all.size + this.unseen.size + steps === 0) {
      stale.clear();
      return (this.table = NO_ROWS);
    }
    for (const tile of tiles.awake) stale.set(keyOf(tile.x, tile.z), tile);
    const unseen = [...noteChanges(new Map(this.unseen), tiles.ground.edits, ground).values()];
    const rows: Row[] = [[CLOCK, JSON.stringify({ steps, unseen })]];
    for (const key of stale.keys()) {
      const tile = tiles.all.get(key);
      rows.push([key, tile && rowOf(tile, tiles.awake.has(tile))]);
    }
    stale.clear();
    return (this.table = this.table.with(rows.filter(([key, text]) => this.table.get(key) !== text)));
  }
}
