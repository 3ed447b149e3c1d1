/** A grid of samples in an archive's tiles, with its overviews. */
import type { Progress } from "../../base/steps.js";
import { PlainSamples, readBetween, type Samples } from "../samples.js";
import { damagedArchive, packIntegers, unpackIntegers } from "./integers.js";
import type { TileGrid, TileStore } from "./tile-store.js";

const TILE_BITS = 7;
/** A query inflates its tile on the spot, which at this size fits well into a frame's budget. */
export const TILE_SIDE = 1 << TILE_BITS;
/** Halving would add a third to the file. This adds a fifteenth. */
const OVERVIEW_STEP = 4;

/** A sample is a stored integer over `divisor`, or the float32 whose bits are that integer moved left by `shift`. */
export type Coding = { readonly divisor: number } | { readonly shift: number };

/** Plain data, which stands in for the samples. */
export interface Tiling {
  readonly first: number;
  readonly coding: Coding;
  readonly hasOverviews: boolean;
}

export interface Gridded<Data = Float32Array | Tiling> {
  readonly width: number;
  readonly height: number;
  /** Row-major, or where the samples lie in the world's archive. */
  readonly data: Data;
}

/** It covers the whole raster, from corner to corner. */
export interface Level extends TileGrid {
  readonly width: number;
  readonly height: number;
}

/** The raster itself, and then each overview, down to one that fits a tile. */
export function levelsOf({ width, height, data }: Gridded<Tiling>): Level[] {
  const levels: Level[] = [];
  for (let { first } = data; ;) {
    const [across, down] = [Math.ceil(width / TILE_SIDE), Math.ceil(height / TILE_SIDE)];
    levels.push({ width, height, first, across, down });
    if (!data.hasOverviews || across * down === 1) return levels;
    first += across * down;
    [width, height] = [width, height].map((side) => Math.ceil((side - 1) / OVERVIEW_STEP) + 1);
  }
}

export function countTiles(raster: Gridded<Tiling>): number {
  return levelsOf(raster).reduce((sum, { across, down }) => sum + across * down, 0);
}

function extentOf({ width, height, first, across }: Level, tile: number) {
  const [left, top] = [
    ((tile - first) % across) * TILE_SIDE,
    Math.floor((tile - first) / across) * TILE_SIDE,
  ];
  return { left, top, width: Math.min(TILE_SIDE, width - left), height: Math.min(TILE_SIDE, height - top) };
}

/** In the integers' own memory. */
function toSamples(values: Int32Array, coding: Coding): Float32Array {
  const samples = new Float32Array(values.buffer);
  if ("divisor" in coding)
    for (let at = 0; at < values.length; at++) samples[at] = values[at] / coding.divisor;
  else for (let at = 0; at < values.length; at++) values[at] <<= coding.shift;
  return samples;
}

function toIntegers(samples: Float32Array, coding: Coding): Int32Array {
  const values = new Int32Array(samples.buffer);
  for (let at = 0; at < values.length; at++) {
    if ("divisor" in coding) values[at] = Math.round(samples[at] * coding.divisor);
    else values[at] = (values[at] + ((1 << coding.shift) >> 1)) >> coding.shift;
  }
  return values;
}

interface Tile {
  readonly samples: Float32Array;
  /** From one column to the next, and one row. Both are 0 where one sample stands for all. */
  readonly step: number;
  readonly stride: number;
}

class TiledSamples implements Samples {
  readonly width: number;
  readonly height: number;
  readonly #level: Level;
  readonly #store: TileStore;
  readonly #inflate: (bytes: Uint8Array, tile: number) => Tile;
  #number = -1;
  #tile: Tile = { samples: new Float32Array(0), step: 0, stride: 0 };

  constructor(level: Level, coding: Coding, store: TileStore) {
    this.width = level.width;
    this.height = level.height;
    this.#level = level;
    this.#store = store;
    this.#inflate = (bytes, tile) => {
      const { width, height, values } = unpackIntegers(bytes, TILE_SIDE * TILE_SIDE);
      const expected = extentOf(level, tile);
      if (width !== expected.width || height !== expected.height)
        throw damagedArchive(`tile ${tile} is ${width} × ${height}, which does not fit its place`);
      const step = values.length > 1 ? 1 : 0;
      return { samples: toSamples(values, coding), step, stride: step * width };
    };
  }

  at(column: number, row: number): number {
    const level = this.#level;
    const number = level.first + (row >> TILE_BITS) * level.across + (column >> TILE_BITS);
    if (number !== this.#number) {
      this.#tile = this.#store.read(level, number, this.#inflate);
      this.#number = number;
    }
    const { samples, step, stride } = this.#tile;
    return samples[(row & (TILE_SIDE - 1)) * stride + (column & (TILE_SIDE - 1)) * step];
  }
}

/** The raster's own samples, and then those of each overview. A world that has tiled rasters has a store. */
export function openLevels({ width, height, data }: Gridded, store: TileStore | undefined): Samples[] {
  if (data instanceof Float32Array) return [new PlainSamples(width, height, data)];
  return levelsOf({ width, height, data }).map(
    (level) => new TiledSamples(level, data.coding, store as TileStore),
  );
}

/** Gives each tile's bytes to `take`, in the order of their numbers. */
export function* packRaster(source: Samples, tiling: Tiling, take: (tile: Uint8Array) => void): Progress {
  const raster = { width: source.width, height: source.height, data: tiling };
  const count = countTiles(raster);
  for (const level of levelsOf(raster)) {
    const isWhole = level.first === tiling.first;
    const [stepX, stepZ] = [(source.width - 1) / (level.width - 1), (source.height - 1) / (level.height - 1)];
    for (let tile = level.first; tile < level.first + level.across * level.down; tile++) {
      const { left, top, width, height } = extentOf(level, tile);
      const samples = new Float32Array(width * height);
      for (let row = top, at = 0; row < top + height; row++) {
        for (let column = left; column < left + width; column++)
          samples[at++] = isWhole ? source.at(column, row) : readBetween(source, column * stepX, row * stepZ);
      }
      take(packIntegers({ width, height, values: toIntegers(samples, tiling.coding) }));
      yield (tile + 1 - tiling.first) / count;
    }
  }
}
