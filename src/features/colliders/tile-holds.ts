/** Which tiles of a grid a source or a body keeps. */
import type { Area } from "../../base/geometry.js";

/** A holder keeps a tile until it is this share of a tile past needing it. */
const SLACK = 0.25;

/** Tile indices, with the max edges included. Empty where a max is below its min. */
export type TileRange = Area;

export const NO_TILES: TileRange = { minX: 0, minZ: 0, maxX: -1, maxZ: -1 };

export function isInRange(x: number, z: number, range: TileRange): boolean {
  return x >= range.minX && x <= range.maxX && z >= range.minZ && z <= range.maxZ;
}

export function forEachTile(
  range: TileRange,
  except: TileRange,
  visit: (x: number, z: number) => void,
): void {
  for (let z = range.minZ; z <= range.maxZ; z++) {
    for (let x = range.minX; x <= range.maxX; x++) if (!isInRange(x, z, except)) visit(x, z);
  }
}

/** The tiles under an area, its edges included. */
export function tilesUnder({ minX, minZ, maxX, maxZ }: Area, size: number): TileRange {
  const index = (edge: number): number => Math.floor(edge / size);
  return { minX: index(minX), minZ: index(minZ), maxX: index(maxX), maxZ: index(maxZ) };
}

/** The tiles to hold for an area: those under it, and held ones just outside it. If nothing changes, it is `held` itself. */
export function tilesToHold(held: TileRange, area: Area, size: number): TileRange {
  const edgeOf = (edge: number, before: number, slack: number): number =>
    held !== NO_TILES && before === Math.floor(edge / size + slack) ? before : Math.floor(edge / size);
  const minX = edgeOf(area.minX, held.minX, -SLACK);
  const minZ = edgeOf(area.minZ, held.minZ, -SLACK);
  const maxX = edgeOf(area.maxX, held.maxX, SLACK);
  const maxZ = edgeOf(area.maxZ, held.maxZ, SLACK);
  const isSame = minX === held.minX && minZ === held.minZ && maxX === held.maxX && maxZ === held.maxZ;
  return isSame ? held : { minX, minZ, maxX, maxZ };
}
