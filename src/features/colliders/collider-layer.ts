/**
 * Solid things: reference-counted tiles at full resolution, independent of what is drawn. An edit makes some parts of some tiles
 * stale. A part is built again when something is about to touch it, or else in spare time.
 */
import type { Ground } from "../../ground/ground.js";
import { NO_STACK } from "../../ground/stack.js";
import type { Area } from "../../base/geometry.js";
import type { Vec2 } from "../../base/polygon.js";
import { squareOf } from "../scatter/scatter.js";
import type { Task } from "../../streaming/frame-budget.js";
import type { Piece, SceneSink } from "../../streaming/scene-sink.js";
import { boundsOf, crosses, type Sweep } from "./sweep.js";
import {
  forEachTile,
  isInRange,
  NO_TILES,
  tilesToHold,
  tilesUnder,
  type TileHold,
  type TileRange,
} from "./tile-holds.js";

/** What goes into a tile. A layout says which pieces it has. A tile's parts are squares, numbered row by row. */
export interface Tiler<Layout> {
  /** A tile's side in metres. */
  readonly size: number;
  readonly partsPerSide: number;
  /** Where an edit of a stack can change pieces. */
  reachOf(stack: Vec2, ground: Ground): Area;
  /** Whether a part takes so little time that all such parts of a tile can be built in one go. */
  isQuick(ground: Ground, tile: Vec2, part: number): boolean;
  /** Builds a whole tile, or some parts of an old layout. It yields each piece that is new or differs, and pauses in between. */
  layOut(ground: Ground, tile: Vec2, old?: Revision<Layout>): Generator<Piece | undefined, Layout>;
  keysOf(layout: Layout): string[];
}

export interface Revision<Layout> {
  readonly layout: Layout;
  readonly parts: readonly number[];
}

interface Tile<Layout> extends Vec2 {
  readonly key: string;
  holders: number;
  /** Lower is built first: squared tiles from the middle of the hold that first asked for it. */
  readonly rank: number;
  /** While it is in the scene. */
  layout?: Layout | undefined;
  /** Each stale part, with the `#edits` at which it became so. The oldest comes first. */
  readonly staleParts: Map<number, number>;
  /** A build that has paused. */
  steps?: Generator<void> | undefined;
}

function tileKey(x: number, z: number): string {
  return `${x}/${z}`;
}

export class ColliderTiles<Layout> implements Task {
  /** Builds that were made outside the budget, because physics could not wait. */
  urgentBuilds = 0;
  /** Builds stale parts, one tile after another. It is a task of its own. */
  readonly refreshing: Task;
  readonly #ground: () => Ground;
  readonly #sink: SceneSink;
  readonly #tiler: Tiler<Layout>;
  readonly #tiles = new Map<string, Tile<Layout>>();
  /** Held, and not in the scene. */
  readonly #missing = new Set<Tile<Layout>>();
  /** Held and in the scene, with stale parts. */
  readonly #stale = new Set<Tile<Layout>>();
  /** In the scene, and not held. */
  readonly #unwanted = new Set<Tile<Layout>>();
  /** The ground that the tiles' stale parts are known for, and how many came before it. */
  #noted: Ground;
  #edits = 0;
  #building: Tile<Layout> | undefined;
  #isEnabled = false;

  constructor(ground: () => Ground, sink: SceneSink, tiler: Tiler<Layout>) {
    this.#tiler = tiler;
    this.#ground = ground;
    this.#noted = ground();
    this.#sink = sink;
    const hasStep = (): boolean => this.#stale.size > 0 || this.#noted !== ground();
    this.refreshing = {
      get hasStep() {
        return hasStep();
      },
      step: () => this.#refresh(),
    };
  }

  get size(): number {
    return this.#tiler.size;
  }

  get built(): number {
    return this.#tiles.size - this.#missing.size;
  }

  /** Tiles to be built, brought up to date or removed. */
  get pending(): number {
    this.#noteEdits();
    return this.#isEnabled ? this.#missing.size + this.#stale.size + this.#unwanted.size : 0;
  }

  get isEnabled(): boolean {
    return this.#isEnabled;
  }

  /** Turning it off takes every tile out of the scene at once. Holds are remembered. */
  set isEnabled(isEnabled: boolean) {
    this.#isEnabled = isEnabled;
    if (!isEnabled) for (const tile of this.#tiles.values()) this.#remove(tile);
  }

  get hasStep(): boolean {
    return this.#isEnabled && this.#missing.size + this.#unwanted.size > 0;
  }

  step(): void {
    // Removal is cheap, and going first keeps a fast source from leaving a trail.
    if (this.#removeUnwanted()) return;
    let tile = this.#building;
    if (!tile || !this.#missing.has(tile)) {
      tile = undefined;
      for (const other of this.#missing) if (other.rank < (tile?.rank ?? Infinity)) tile = other;
    }
    this.#building = tile;
    if (tile) this.#advance(tile);
  }

  /** Makes a hold cover an area, edges included, and lets go of what lies well outside it. */
  hold(hold: TileHold, area: Area): void {
    this.#move(hold, tilesToHold(hold.range, area, this.size));
  }

  release(hold: TileHold): void {
    this.#move(hold, NO_TILES);
  }

  /** Makes all that a sweep can touch as the world is now, whatever the budget says. A tile that nobody holds stays away. */
  buildNow(sweep: Sweep): void {
    if (this.pending === 0) return;
    const bounds = boundsOf(sweep);
    for (const tile of this.#dueIn(tilesUnder(bounds, this.size))) {
      if (!crosses(sweep, squareOf(tile.x, tile.z, this.size))) continue;
      if (tile.holders === 0) this.#remove(tile);
      else this.#buildTileNow(tile, sweep, bounds);
    }
  }

  /** How many of a hold's tiles are still to be built. */
  missingFrom({ range }: TileHold): number {
    let count = 0;
    if (this.#isEnabled) for (const { x, z } of this.#missing) if (isInRange(x, z, range)) count++;
    return count;
  }

  /** Returns a test of whether the edits made so far are in all tiles of the scene. */
  markEdits(): () => boolean {
    this.#noteEdits();
    const edits = this.#edits;
    return () => [...this.#stale].every(({ staleParts: [[, since]] }) => since > edits);
  }

  #move(hold: TileHold, range: TileRange): void {
    if (range === hold.range) return;
    forEachTile(range, hold.range, (x, z) => {
      const key = tileKey(x, z);
      let tile = this.#tiles.get(key);
      if (!tile) {
        const [dx, dz] = [x - (range.minX + range.maxX) / 2, z - (range.minZ + range.maxZ) / 2];
        tile = { key, x, z, holders: 0, rank: dx * dx + dz * dz, staleParts: new Map() };
        this.#tiles.set(key, tile);
        this.#missing.add(tile);
      }
      tile.holders++;
      if (this.#unwanted.delete(tile) && tile.staleParts.size > 0) this.#stale.add(tile);
    });
    forEachTile(hold.range, range, (x, z) => {
      const tile = this.#tiles.get(tileKey(x, z));
      if (!tile || --tile.holders > 0) return;
      if (!tile.layout) return this.#remove(tile);
      this.#stop(tile);
      this.#stale.delete(tile);
      this.#unwanted.add(tile);
    });
    hold.range = range;
  }

  #noteEdits(): void {
    const [before, ground] = [this.#noted, this.#ground()];
    if (before === ground) return;
    this.#noted = ground;
    this.#edits++;
    if (this.built > 0) this.#spoil(before, ground);
  }

  /** Marks the parts that may differ between two grounds: in all tiles of the scene, or `only` in one. */
  #spoil(before: Ground, ground: Ground, only?: Tile<Layout>): void {
    const { size, partsPerSide } = this.#tiler;
    for (const [ours, theirs] of ground.edits.differencesFrom(before.edits)) {
      const reach = this.#tiler.reachOf(ours === NO_STACK ? theirs : ours, ground);
      forEachTile(tilesUnder(reach, size / partsPerSide), NO_TILES, (x, z) => {
        const tile = this.#tiles.get(tileKey(Math.floor(x / partsPerSide), Math.floor(z / partsPerSide)));
        if (!tile?.layout || (only && tile !== only)) return;
        const part = (z - tile.z * partsPerSide) * partsPerSide + x - tile.x * partsPerSide;
        if (!tile.staleParts.has(part)) tile.staleParts.set(part, this.#edits);
        if (tile.holders > 0) this.#stale.add(tile);
      });
    }
  }

  /** The tiles in a range that are missing or have stale parts. */
  #dueIn(range: TileRange): Tile<Layout>[] {
    let tiles: Tile<Layout>[] = [];
    // A long ray has more tiles in its range than there is work.
    if ((range.maxX - range.minX + 1) * (range.maxZ - range.minZ + 1) > this.pending) {
      tiles = [...this.#missing, ...this.#stale, ...this.#unwanted];
    } else {
      forEachTile(range, NO_TILES, (x, z) => {
        const tile = this.#tiles.get(tileKey(x, z));
        if (tile) tiles.push(tile);
      });
    }
    return tiles.filter(
      ({ x, z, layout, staleParts }) => isInRange(x, z, range) && (!layout || staleParts.size > 0),
    );
  }

  #buildTileNow(tile: Tile<Layout>, sweep: Sweep, bounds: Area): void {
    const { size, partsPerSide } = this.#tiler;
    const range = tilesUnder(bounds, size / partsPerSide);
    const isTouched = (part: number): boolean => {
      const x = tile.x * partsPerSide + (part % partsPerSide);
      const z = tile.z * partsPerSide + Math.floor(part / partsPerSide);
      return isInRange(x, z, range) && crosses(sweep, squareOf(x, z, size / partsPerSide));
    };
    const isDue = (): boolean => !tile.layout || [...tile.staleParts.keys()].some(isTouched);
    if (isDue()) this.urgentBuilds++;
    // A paused build ends first. It may be of other parts, or of an earlier ground.
    while (isDue()) this.#advance(tile, isTouched);
  }

  /** Tiles take turns, so that steady digging in one leaves time for the others. */
  #refresh(): void {
    this.#noteEdits();
    const [tile] = this.#stale;
    if (!tile) return;
    const [oldest] = tile.staleParts.keys();
    this.#advance(tile, (part) => part === oldest);
    if (!tile.steps && this.#stale.delete(tile)) this.#stale.add(tile);
  }

  /** One step of the tile's paused build, or else of a new one: of the whole tile, or of its wanted and its quick stale parts. */
  #advance(tile: Tile<Layout>, isWanted?: (part: number) => boolean): void {
    const steps = tile.steps ?? this.#build(tile, isWanted);
    tile.steps = undefined;
    if (!steps.next().done) tile.steps = steps;
  }

  /** Making a piece and preparing it are a step each. */
  *#build(tile: Tile<Layout>, isWanted?: (part: number) => boolean): Generator<void> {
    // Freeing is part of the cost of building, so it cannot fall behind.
    if (!tile.layout) for (let freed = 0; freed < 2; freed++) this.#removeUnwanted();
    this.#noteEdits();
    const [tiler, ground, { layout: old }] = [this.#tiler, this.#noted, tile];
    const parts = [...tile.staleParts.keys()].filter(
      (part) => isWanted?.(part) || tiler.isQuick(ground, tile, part),
    );
    const transaction = this.#sink.begin();
    let isCommitted = false;
    try {
      const steps = tiler.layOut(ground, tile, old && { layout: old, parts });
      let progress = steps.next();
      for (; !progress.done; progress = steps.next()) {
        yield;
        if (!progress.value) continue;
        transaction.add(progress.value);
        yield;
      }
      if (old) {
        const kept = new Set(tiler.keysOf(progress.value));
        for (const key of tiler.keysOf(old)) if (!kept.has(key)) transaction.remove(key);
      }
      this.#settle(tile, { layout: progress.value, parts }, ground);
      isCommitted = true;
      transaction.commit();
    } finally {
      if (!isCommitted) transaction.abort();
    }
  }

  #settle(tile: Tile<Layout>, { layout, parts }: Revision<Layout>, builtFrom: Ground): void {
    this.#noteEdits();
    tile.layout = layout;
    this.#missing.delete(tile);
    for (const part of parts) tile.staleParts.delete(part);
    if (builtFrom !== this.#noted) this.#spoil(builtFrom, this.#noted, tile);
    if (tile.staleParts.size === 0) this.#stale.delete(tile);
  }

  #stop(tile: Tile<Layout>): void {
    tile.steps?.return(undefined);
    tile.steps = undefined;
  }

  /** Says whether there was a tile to remove. */
  #removeUnwanted(): boolean {
    const [tile] = this.#unwanted;
    if (tile) this.#remove(tile);
    return tile !== undefined;
  }

  /** A tile that is still held is then missing. */
  #remove(tile: Tile<Layout>): void {
    const { layout } = tile;
    this.#stop(tile);
    tile.layout = undefined;
    tile.staleParts.clear();
    for (const tiles of [this.#missing, this.#stale, this.#unwanted]) tiles.delete(tile);
    if (tile.holders > 0) this.#missing.add(tile);
    else this.#tiles.delete(tile.key);
    if (!layout) return;
    const transaction = this.#sink.begin();
    for (const key of this.#tiler.keysOf(layout)) transaction.remove(key);
    transaction.commit();
  }
}
