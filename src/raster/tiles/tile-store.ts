/** One thread's view of an archive's tiles: inflated on demand, into a bounded cache. */
import { BoundedCache } from "../../base/bounded-cache.js";
import type { Area } from "../../base/geometry.js";

/** 8 MB of samples, and three times what the widest chunk reads of one map. */
const CACHED_TILES = 128;
/** A tile that is the same all over takes a few bytes, so it does not push a real one out. */
const CACHED_LEVEL_TILES = 4096;
const LEVEL_TILE_BYTES = 12;

/** Tiles that lie row by row, and are numbered in that order. */
export interface TileGrid {
  readonly first: number;
  readonly across: number;
  readonly down: number;
}

/** In tiles, with both ends. It may be fractional, and reach past the grid. */
export interface TileRange {
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;
}

export function tilesIn(
  { first, across, down }: TileGrid,
  { left, right, top, bottom }: TileRange,
): number[] {
  const tiles: number[] = [];
  for (let row = Math.max(Math.floor(top), 0); row <= Math.min(bottom, down - 1); row++) {
    for (let column = Math.max(Math.floor(left), 0); column <= Math.min(right, across - 1); column++)
      tiles.push(first + row * across + column);
  }
  return tiles;
}

/** Thrown in a worker that was not given a tile. Whatever it passes through must leave its caches as they were. */
export class MissingTile extends Error {
  readonly #grid: TileGrid;
  readonly #tile: number;

  constructor(grid: TileGrid, tile: number) {
    super(`Tile ${tile} of the archive is not at hand.`);
    this.#grid = grid;
    this.#tile = tile;
  }

  /** The tile, and those up to `reach` tiles from it. */
  surroundings(reach: number): number[] {
    const { first, across } = this.#grid;
    const [column, row] = [(this.#tile - first) % across, Math.floor((this.#tile - first) / across)];
    const range = { left: column - reach, right: column + reach, top: row - reach, bottom: row + reach };
    return tilesIn(this.#grid, range);
  }
}

/** The tiles that something would read in an area, at a `Workspace.coarseness`. */
export type TileFinder = (area: Area, coarseness: number) => number[];

export class TileStore {
  /** The packed bytes of a tile, if this thread has them. */
  readonly bytesOf: (tile: number) => Uint8Array | undefined;
  readonly #inflated = new BoundedCache<number, unknown>(CACHED_TILES);
  readonly #level = new BoundedCache<number, unknown>(CACHED_LEVEL_TILES);
  readonly #finders = new Map<string, TileFinder>();

  constructor(bytesOf: TileStore["bytesOf"]) {
    this.bytesOf = bytesOf;
  }

  /** All who read one tile must inflate it in the same way. */
  read<Tile>(grid: TileGrid, tile: number, inflate: (bytes: Uint8Array, tile: number) => Tile): Tile {
    const known = this.#inflated.get(tile) ?? this.#level.get(tile);
    if (known) return known as Tile;
    const bytes = this.bytesOf(tile);
    if (!bytes) throw new MissingTile(grid, tile);
    const inflated = inflate(bytes, tile);
    (bytes.length > LEVEL_TILE_BYTES ? this.#inflated : this.#level).set(tile, inflated);
    return inflated;
  }

  /** Says where the tiles from `first` on have been laid in the world. */
  place(first: number, area: Area, find: TileFinder): void {
    this.#finders.set(JSON.stringify([first, area]), find);
  }

  /** What work in that area is likely to read. */
  tilesUnder(area: Area, coarseness: number): number[] {
    return [...new Set([...this.#finders.values()].flatMap((find) => find(area, coarseness)))];
  }
}
