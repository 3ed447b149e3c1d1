import { checkNumber, checkVector, invalidArgument } from "../base/arguments.js";
import { distanceToArea, squareOf, type Vec3 } from "../base/geometry.js";
import { PRIORITY } from "./job-queue.js";
import type { StreamTile } from "./stream-layer.js";

/** Covers a source's drift between two plans. */
const DRIFT = 6;
/** A tile stays until it is this share of its side out of reach. */
const MARGIN = 0.3;
/** Tiles at this distance are as urgent as a chunk in view that has just become too coarse. */
const EVEN_DISTANCE = 200;
const MAX_TILES_TO_EDGE = 128;

/** A square of a grid. */
export interface SquareTile extends StreamTile {
  /** Counts squares from the origin. */
  readonly x: number;
  /** Counts squares from the origin. */
  readonly z: number;
  /** From the source to its nearest point, on the map. */
  readonly distance: number;
}

/** From 0 to 1: what orders the tiles within a tier of priorities. */
export function nearness(distance: number): number {
  return EVEN_DISTANCE / (EVEN_DISTANCE + 1 + distance);
}

/**
 * For `tilesFor`: the squares of a grid that reach within `radius` of a point, with the nearest as the most urgent, and a margin of
 * optional ones. `radius` may be 128 times `size` at most.
 */
export function squaresAround(center: Vec3, radius: number, size: number): SquareTile[] {
  const { x, z } = checkVector("center", center);
  if (!(checkNumber("size", size, 0, Infinity) > 0)) throw invalidArgument("size", "above 0", size);
  const needed = checkNumber("radius", radius, 0, MAX_TILES_TO_EDGE * size) + DRIFT;
  const reach = radius > 0 ? needed + MARGIN * size : -size;
  const tiles: SquareTile[] = [];
  for (let row = Math.floor((z - reach) / size); row * size < z + reach; row++) {
    for (let column = Math.floor((x - reach) / size); column * size < x + reach; column++) {
      const area = squareOf(column, row, size);
      const distance = distanceToArea(x, z, area);
      if (distance >= reach) continue;
      const [priority, isOptional] = [PRIORITY.inView + nearness(distance), distance >= needed];
      tiles.push({
        key: `${column}/${row}`,
        x: column + 0,
        z: row + 0,
        area,
        distance,
        priority,
        isOptional,
      });
    }
  }
  return tiles;
}
