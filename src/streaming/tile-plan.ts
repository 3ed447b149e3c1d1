/** Which tiles of a layer all sources need together. */
import { PRIORITY } from "./job-queue.js";
import type { SourceState } from "./source.js";
import type { OwnLayer, StreamTile } from "./stream-layer.js";

const TILES_PER_STEP = 256;

/** Of a tile that two sources list, the one that is needed more. */
function outranks(tile: StreamTile, other: StreamTile | undefined): boolean {
  if (!other || !tile.isOptional !== !other.isOptional) return !other || !tile.isOptional;
  const { level = 0, priority = PRIORITY.inView } = tile;
  return ((other.level ?? 0) - level || priority - (other.priority ?? PRIORITY.inView)) > 0;
}

/** Returns the tiles by their keys. */
export function* planTiles<Tile extends StreamTile, Content>(
  layer: OwnLayer<Tile, Content>,
  sources: readonly SourceState[],
): Generator<void, Map<string, Tile>> {
  const tiles = new Map<string, Tile>();
  const add = (tile: Tile): void => {
    if (outranks(tile, tiles.get(tile.key))) tiles.set(tile.key, tile);
  };
  if (layer.plan) {
    for (const tile of layer.plan(sources)) {
      if (tile) add(tile);
      else yield;
    }
    return tiles;
  }
  let count = 0;
  for (const source of sources) {
    for (const tile of layer.tilesFor?.(source) ?? []) {
      add(tile);
      if (++count % TILES_PER_STEP === 0) yield;
    }
  }
  return tiles;
}
