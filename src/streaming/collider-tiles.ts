/** Solid things: reference-counted tiles at full resolution, independent of what is drawn. */
import type { Ground } from "../ground/ground.js";
import type { Area } from "../math/geometry.js";
import type { Task } from "./frame-budget.js";
import { Rounds, type Round } from "./rounds.js";
import type { Piece, SceneSink, SinkTransaction } from "./scene-sink.js";

/** A holder keeps a tile until it is this share of a tile past needing it. */
const SLACK = 0.25;
const TILES_PER_STEP = 32;

/** What goes into a tile. A layout says which pieces it has, and for which ground. */
export interface Tiler<Layout> {
  /** Yields each piece that is new or differs from the old layout's, and pauses in between. */
  layOut(ground: Ground, tile: { x: number; z: number }, old?: Layout): Generator<Piece | undefined, Layout>;
  keysOf(layout: Layout): string[];
  /** It may err toward no. */
  hasSameKeys(a: Layout, b: Layout): boolean;
}

interface Tile<Layout> {
  readonly key: string;
  readonly x: number;
  readonly z: number;
  holders: number;
  /** Lower is built first: squared tiles from the middle of the hold that first asked for it. */
  readonly rank: number;
  /** While it is in the scene. */
  layout?: Layout | undefined;
}

function tileKey(x: number, z: number): string {
  return `${x}/${z}`;
}

/** Tile indices, with the max edges included. Empty where a max is below its min. */
type TileRange = Area;

const NO_TILES: TileRange = { minX: 0, minZ: 0, maxX: -1, maxZ: -1 };

/** The tiles that one source or body keeps. Change it through `ColliderTiles` alone. */
export class TileHold {
  range = NO_TILES;
}

function isInRange(x: number, z: number, range: TileRange): boolean {
  return x >= range.minX && x <= range.maxX && z >= range.minZ && z <= range.maxZ;
}

function forEachTile(range: TileRange, except: TileRange, visit: (x: number, z: number) => void): void {
  for (let z = range.minZ; z <= range.maxZ; z++) {
    for (let x = range.minX; x <= range.maxX; x++) if (!isInRange(x, z, except)) visit(x, z);
  }
}

export class ColliderTiles<Layout extends { readonly ground: Ground }> implements Task {
  /** A tile's side in metres. */
  readonly size: number;
  /** Tiles that were built outside the budget, because a physics step could not wait. */
  urgentBuilds = 0;
  /** Brings the tiles in the scene up to date with the edits. It is a task of its own. */
  readonly refreshes = new Rounds(
    () => this.#isEnabled && this.#ground() !== this.#checked,
    () => this.#refresh(),
  );
  readonly #ground: () => Ground;
  /** The ground that the colliders have caught up with. */
  solid: Ground;
  /** No tile in the scene is older than this. */
  #checked: Ground | undefined;
  readonly #sink: SceneSink;
  readonly #tiler: Tiler<Layout>;
  readonly #tiles = new Map<string, Tile<Layout>>();
  /** Held, and not in the scene. */
  readonly #missing = new Set<Tile<Layout>>();
  /** In the scene, and not held. */
  readonly #unwanted = new Set<Tile<Layout>>();
  #building: { readonly tile: Tile<Layout>; readonly steps: Generator<void> } | undefined;
  #isEnabled = false;

  constructor(ground: () => Ground, sink: SceneSink, tiler: Tiler<Layout>, size: number) {
    this.size = size;
    this.#tiler = tiler;
    this.#ground = ground;
    this.#checked = this.solid = ground();
    this.#sink = sink;
  }

  get built(): number {
    return this.#tiles.size - this.#missing.size;
  }

  get pending(): number {
    return this.#isEnabled ? this.#missing.size + this.#unwanted.size : 0;
  }

  get isEnabled(): boolean {
    return this.#isEnabled;
  }

  /** Turning it off takes every tile out of the scene at once. Holds are remembered. */
  set isEnabled(isEnabled: boolean) {
    this.#isEnabled = isEnabled;
    if (isEnabled) return;
    this.#stopBuilding();
    this.refreshes.abort();
    this.#remove([...this.#tiles.values()].filter((tile) => !this.#missing.has(tile)));
  }

  get hasStep(): boolean {
    return this.#isEnabled && (this.#missing.size > 0 || this.#canRemove);
  }

  /** A refresh may have a transaction open over any tile. */
  get #canRemove(): boolean {
    return this.#unwanted.size > 0 && !this.refreshes.isRunning;
  }

  step(): void {
    // Removal is cheap, and going first keeps a fast source from leaving a trail.
    const [unwanted] = this.#unwanted;
    if (this.#canRemove) return this.#remove([unwanted]);
    if (!this.#building) {
      let [nearest] = this.#missing;
      for (const tile of this.#missing) if (tile.rank < nearest.rank) nearest = tile;
      this.#building = { tile: nearest, steps: this.#build(nearest) };
    }
    if (this.#building.steps.next().done) this.#building = undefined;
  }

  /** Makes a hold cover an area, edges included, and lets go of what lies well outside it. */
  hold(hold: TileHold, area: Area): void {
    const { range } = hold;
    const lower = (edge: number, held: number): number => {
      const needed = Math.floor(edge / this.size);
      return range !== NO_TILES && held === Math.floor(edge / this.size - SLACK) ? held : needed;
    };
    const upper = (edge: number, held: number): number => {
      const needed = Math.floor(edge / this.size);
      return range !== NO_TILES && held === Math.floor(edge / this.size + SLACK) ? held : needed;
    };
    const minX = lower(area.minX, range.minX);
    const minZ = lower(area.minZ, range.minZ);
    const maxX = upper(area.maxX, range.maxX);
    const maxZ = upper(area.maxZ, range.maxZ);
    if (minX === range.minX && minZ === range.minZ && maxX === range.maxX && maxZ === range.maxZ) return;
    this.#move(hold, { minX, minZ, maxX, maxZ });
  }

  release(hold: TileHold): void {
    if (hold.range !== NO_TILES) this.#move(hold, NO_TILES);
  }

  /** Builds the held tiles under an area now, whatever the budget says. */
  buildNow(area: Area): void {
    if (!this.#isEnabled || this.#missing.size === 0) return;
    const index = (edge: number): number => Math.floor(edge / this.size);
    const range = {
      minX: index(area.minX),
      minZ: index(area.minZ),
      maxX: index(area.maxX),
      maxZ: index(area.maxZ),
    };
    forEachTile(range, NO_TILES, (x, z) => {
      const tile = this.#tiles.get(tileKey(x, z));
      if (!tile || !this.#missing.has(tile)) return;
      this.urgentBuilds++;
      if (this.#building?.tile === tile) this.#stopBuilding();
      Array.from(this.#build(tile));
    });
  }

  /** How many of a hold's tiles are still to be built. */
  missingFrom({ range }: TileHold): number {
    let count = 0;
    if (this.#isEnabled) for (const { x, z } of this.#missing) if (isInRange(x, z, range)) count++;
    return count;
  }

  #move(hold: TileHold, range: TileRange): void {
    forEachTile(range, hold.range, (x, z) => {
      const key = tileKey(x, z);
      let tile = this.#tiles.get(key);
      if (!tile) {
        const [dx, dz] = [x - (range.minX + range.maxX) / 2, z - (range.minZ + range.maxZ) / 2];
        tile = { key, x, z, holders: 0, rank: dx * dx + dz * dz };
        this.#tiles.set(key, tile);
        this.#missing.add(tile);
      }
      tile.holders++;
      this.#unwanted.delete(tile);
    });
    forEachTile(hold.range, range, (x, z) => {
      const tile = this.#tiles.get(tileKey(x, z));
      if (!tile || --tile.holders > 0) return;
      if (this.#building?.tile === tile) this.#stopBuilding();
      if (this.#missing.delete(tile)) this.#tiles.delete(tile.key);
      else this.#unwanted.add(tile);
    });
    hold.range = range;
  }

  /** Making a piece and preparing it are a step each. */
  *#prepare(transaction: SinkTransaction, ground: Ground, tile: Tile<Layout>): Generator<undefined, Layout> {
    const steps = this.#tiler.layOut(ground, tile, tile.layout);
    let progress = steps.next();
    for (; !progress.done; progress = steps.next()) {
      yield;
      if (!progress.value) continue;
      transaction.add(progress.value);
      yield;
    }
    const layout = progress.value;
    if (tile.layout && !this.#tiler.hasSameKeys(tile.layout, layout)) {
      const kept = new Set(this.#tiler.keysOf(layout));
      for (const key of this.#tiler.keysOf(tile.layout)) if (!kept.has(key)) transaction.remove(key);
    }
    return layout;
  }

  *#build(tile: Tile<Layout>): Generator<void> {
    const transaction = this.#sink.begin();
    try {
      tile.layout = yield* this.#prepare(transaction, this.#ground(), tile);
      if (tile.layout.ground !== this.#ground()) this.#checked = undefined;
      this.#missing.delete(tile);
      transaction.commit();
    } finally {
      if (this.#missing.has(tile)) transaction.abort();
    }
  }

  *#refresh(): Round {
    // Edits that keep coming must not keep tiles from being removed.
    this.#remove([...this.#unwanted]);
    const ground = (this.#checked = this.#ground());
    const layouts = new Map<Tile<Layout>, Layout>();
    const transaction = this.#sink.begin();
    let isCommitted = false;
    try {
      for (const tile of [...this.#tiles.values()].filter(({ layout }) => layout)) {
        layouts.set(tile, yield* this.#prepare(transaction, ground, tile));
        if (layouts.size % TILES_PER_STEP === 0) yield;
      }
      for (const [tile, layout] of layouts) tile.layout = layout;
      this.solid = ground;
      isCommitted = true;
      transaction.commit();
    } finally {
      if (!isCommitted) {
        this.#checked = undefined;
        transaction.abort();
      }
    }
  }

  #stopBuilding(): void {
    this.#building?.steps.return(undefined);
    this.#building = undefined;
  }

  #remove(tiles: readonly Tile<Layout>[]): void {
    if (tiles.length === 0) return;
    const transaction = this.#sink.begin();
    for (const tile of tiles) {
      for (const key of tile.layout ? this.#tiler.keysOf(tile.layout) : []) transaction.remove(key);
      tile.layout = undefined;
      if (this.#unwanted.delete(tile)) this.#tiles.delete(tile.key);
      else this.#missing.add(tile);
    }
    transaction.commit();
  }
}
