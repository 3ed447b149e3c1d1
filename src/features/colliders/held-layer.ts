/** A solid layer's tiles are there for as long as a source or a body holds a square that they lie in, whatever is drawn. */
import { areaAround, growArea, intersectAreas, squareOf, touches, type Area } from "../../base/geometry.js";
import type { LayerRunner } from "../../streaming/layer-runner.js";
import type { Layers } from "../../streaming/layers.js";
import type { OwnLayer, StreamTile } from "../../streaming/stream-layer.js";
import { boundsOf, crosses, type Sweep } from "./sweep.js";
import { forEachTile, isInRange, NO_TILES, tilesToHold, tilesUnder, type TileRange } from "./tile-holds.js";

/** A ray along the border of two tiles can meet either, and a sink may let their pieces overlap a little. */
const EDGE_MARGIN = 0.01;

export interface SolidLayer<Tile extends StreamTile = StreamTile, Content = unknown> extends OwnLayer<
  Tile,
  Content
> {
  /** The side of the squares that are held. */
  readonly size: number;
  /** Nothing of it rises further above the ground. */
  readonly height: number;
  /** Nothing of it reaches further out of its tile's area. */
  readonly overhang: number;
  /** It is solid no further than this from the middle of what a holder asks for. */
  readonly maxReach: number;
  /** `nearness` runs from 0 to 1, for a square in the middle of what is held. */
  tilesIn(x: number, z: number, nearness: number): readonly Tile[];
  /** Builds as much of a tile as a sweep can touch, and says whether there was anything. Default: all of it. */
  buildNow?(tile: Tile, sweep: Sweep): boolean;
}

interface Square<Tile> {
  readonly x: number;
  readonly z: number;
  readonly nearness: number;
  holders: number;
  tiles: readonly Tile[];
}

interface Hold<Tile> {
  area: Area | undefined;
  range: TileRange;
  readonly squares: Set<Square<Tile>>;
}

function narrow(area: Area, reach: number): Area {
  return intersectAreas(area, areaAround((area.minX + area.maxX) / 2, (area.minZ + area.maxZ) / 2, reach));
}

export class HeldLayer<Tile extends StreamTile = StreamTile, Content = unknown> {
  /** Builds that were made outside the budget, because physics could not wait. */
  urgentBuilds = 0;
  readonly layer: SolidLayer<Tile, Content>;
  readonly runner: LayerRunner<Tile, Content>;
  readonly #holds = new Map<object, Hold<Tile>>();
  readonly #lazy = new Set<Hold<Tile>>();
  readonly #squares = new Map<string, Square<Tile>>();
  /** By a tile's key, how many held squares have it. */
  readonly #claims = new Map<string, number>();
  #isEnabled = false;

  constructor(layer: SolidLayer<Tile, Content>, layers: Layers) {
    this.layer = layer;
    this.runner = layers.add(layer);
  }

  /** Turning it off takes every tile out of the scene at once. Holds are remembered. */
  setEnabled(isEnabled: boolean): void {
    this.#isEnabled = isEnabled;
    this.refresh();
  }

  /** Asks the layer again which tiles the held squares have. Those that they no longer have go at once. */
  refresh(): void {
    for (const square of this.#squares.values()) this.#fill(square);
    for (const key of this.runner.keys) if (!this.#claims.has(key)) this.runner.drop(key);
  }

  /** Whether a step or a query may find something missing or out of date. */
  get isIncomplete(): boolean {
    return this.runner.pending > 0 || (this.#isEnabled && this.#lazy.size > 0);
  }

  /**
   * Makes a holder's squares cover an area, edges included, and lets go of those well outside it. Without an area, it lets go of all.
   * A lazy holder takes a square only when physics touches that.
   */
  hold(holder: object, area: Area | undefined, isLazy = false): void {
    const { size, overhang, maxReach } = this.layer;
    let hold = this.#holds.get(holder);
    const before = hold?.range ?? NO_TILES;
    const range = area ? tilesToHold(before, narrow(growArea(area, overhang), maxReach), size) : NO_TILES;
    const wasLazy = hold !== undefined && this.#lazy.has(hold);
    if (hold) hold.area = area;
    if (range === before && (!area || isLazy === wasLazy)) return;
    hold ??= { area, range, squares: new Set() };
    hold.range = range;
    if (area) this.#holds.set(holder, hold);
    else this.#holds.delete(holder);
    if (area && isLazy) this.#lazy.add(hold);
    else this.#lazy.delete(hold);

    if (!isLazy) forEachTile(range, wasLazy ? NO_TILES : before, (x, z) => this.#take(hold, x, z));
    for (const square of hold.squares) {
      if (isInRange(square.x, square.z, range)) continue;
      hold.squares.delete(square);
      if (--square.holders === 0 && this.#squares.delete(`${square.x}/${square.z}`)) this.#fill(square);
    }
  }

  /** Gives a layer that comes later the same holders. */
  shareHolds(other: Pick<HeldLayer, "hold">): void {
    for (const [holder, hold] of this.#holds) other.hold(holder, hold.area, this.#lazy.has(hold));
  }

  /** Makes all that a sweep can touch as the world is now, whatever the budget says. A tile that nobody holds stays away. */
  buildNow({ from, to, radius }: Sweep): void {
    const { layer, runner } = this;
    const sweep = { from, to, radius: radius + layer.overhang + EDGE_MARGIN };
    const bounds = boundsOf(sweep);
    const range = tilesUnder(bounds, layer.size);
    for (const hold of this.#lazy) {
      forEachTile(intersectAreas(hold.range, range), NO_TILES, (x, z) => {
        if (crosses(sweep, squareOf(x, z, layer.size))) this.#take(hold, x, z);
      });
    }
    runner.catchUp();
    if (runner.pending === 0) return;
    // A long ray has more squares in its range than there is work.
    const isLong = (range.maxX - range.minX + 1) * (range.maxZ - range.minZ + 1) > runner.pending;
    for (const tile of isLong ? runner.unsettled : [...this.#tilesIn(range), ...runner.unwanted]) {
      if (!touches(tile.area, bounds) || !crosses(sweep, tile.area) || runner.isCurrent(tile.key)) continue;
      if (!this.#claims.has(tile.key)) runner.drop(tile.key);
      else if (layer.buildNow?.(tile, sweep) ?? this.#buildWhole(tile)) this.urgentBuilds++;
    }
  }

  /** How many of a holder's tiles are still to be built. */
  missingFrom(holder: object): number {
    const range = this.runner.pending > 0 && this.#holds.get(holder)?.range;
    return range ? this.#tilesIn(range).filter(({ key }) => !this.runner.isShown(key)).length : 0;
  }

  /** A build that has paused may be of an earlier ground. */
  #buildWhole({ key }: Tile): true {
    while (!this.runner.isCurrent(key)) this.runner.buildNow(key);
    return true;
  }

  #take({ range, squares }: Hold<Tile>, x: number, z: number): void {
    const away = Math.abs(x - (range.minX + range.maxX) / 2) + Math.abs(z - (range.minZ + range.maxZ) / 2);
    const square = this.#squares.get(`${x}/${z}`) ?? {
      x,
      z,
      nearness: 1 / (2 + away),
      holders: 0,
      tiles: [],
    };
    if (squares.has(square)) return;
    squares.add(square);
    this.#squares.set(`${x}/${z}`, square);
    if (++square.holders === 1) this.#fill(square);
  }

  #tilesIn(range: TileRange): Tile[] {
    const tiles: Tile[] = [];
    forEachTile(range, NO_TILES, (x, z) => tiles.push(...(this.#squares.get(`${x}/${z}`)?.tiles ?? [])));
    return tiles;
  }

  #fill(square: Square<Tile>): void {
    const { x, z, nearness, holders, tiles: before } = square;
    const listed = this.#isEnabled && holders > 0 ? this.layer.tilesIn(x, z, nearness) : [];
    square.tiles = listed.map((tile) => this.runner.tileOf(tile.key) ?? tile);
    for (const tile of square.tiles) {
      this.#claims.set(tile.key, (this.#claims.get(tile.key) ?? 0) + 1);
      this.runner.need(tile);
    }
    for (const { key } of before) {
      const claims = (this.#claims.get(key) ?? 0) - 1;
      if (claims > 0) this.#claims.set(key, claims);
      else if (this.#claims.delete(key)) this.runner.release(key);
    }
  }
}
