/** A solid layer's tiles are there for as long as a source or a body holds a square that they lie in, whatever is drawn. */
import { areaAround, growArea, intersectAreas, touches, type Area } from "../../base/geometry.js";
import type { LayerRunner } from "../../streaming/layer-runner.js";
import type { Layers } from "../../streaming/layers.js";
import type { OwnLayer, StreamTile } from "../../streaming/stream-layer.js";
import { boundsOf, crosses, type Sweep } from "./sweep.js";
import { forEachTile, NO_TILES, tilesToHold, tilesUnder, type TileRange } from "./tile-holds.js";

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

function narrow(area: Area, reach: number): Area {
  return intersectAreas(area, areaAround((area.minX + area.maxX) / 2, (area.minZ + area.maxZ) / 2, reach));
}

export class HeldLayer<Tile extends StreamTile = StreamTile, Content = unknown> {
  /** Builds that were made outside the budget, because physics could not wait. */
  urgentBuilds = 0;
  readonly layer: SolidLayer<Tile, Content>;
  readonly runner: LayerRunner<Tile, Content>;
  readonly #ranges = new Map<object, TileRange>();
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

  /** Makes a holder's squares cover an area, edges included, and lets go of those well outside it. Without one, of all. */
  hold(holder: object, area: Area | undefined): void {
    const { size, overhang, maxReach } = this.layer;
    const held = this.#ranges.get(holder) ?? NO_TILES;
    const range = area ? tilesToHold(held, narrow(growArea(area, overhang), maxReach), size) : NO_TILES;
    if (range === held) return;
    if (area) this.#ranges.set(holder, range);
    else this.#ranges.delete(holder);
    forEachTile(range, held, (x, z) => {
      const nearness =
        1 / (2 + Math.abs(x - (range.minX + range.maxX) / 2) + Math.abs(z - (range.minZ + range.maxZ) / 2));
      const square = this.#squares.get(`${x}/${z}`) ?? { x, z, nearness, holders: 0, tiles: [] };
      this.#squares.set(`${x}/${z}`, square);
      if (++square.holders === 1) this.#fill(square);
    });
    forEachTile(held, range, (x, z) => {
      const square = this.#squares.get(`${x}/${z}`) as Square<Tile>;
      if (--square.holders === 0 && this.#squares.delete(`${x}/${z}`)) this.#fill(square);
    });
  }

  /** Makes all that a sweep can touch as the world is now, whatever the budget says. A tile that nobody holds stays away. */
  buildNow({ from, to, radius }: Sweep): void {
    const { layer, runner } = this;
    runner.catchUp();
    if (runner.pending === 0) return;
    const sweep = { from, to, radius: radius + layer.overhang };
    const bounds = boundsOf(sweep);
    const range = tilesUnder(bounds, layer.size);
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
    const range = this.runner.pending > 0 && this.#ranges.get(holder);
    return range ? this.#tilesIn(range).filter(({ key }) => !this.runner.isShown(key)).length : 0;
  }

  /** A build that has paused may be of an earlier ground. */
  #buildWhole({ key }: Tile): true {
    while (!this.runner.isCurrent(key)) this.runner.buildNow(key);
    return true;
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
