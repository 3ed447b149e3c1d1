/** A grid of samples that is laid over an area of the world. */
import type { Area } from "../../base/geometry.js";
import type { Plane } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import { readBetween, type Samples } from "../../raster/samples.js";
import { tilesIn } from "../../raster/tiles/tile-store.js";
import {
  levelsOf,
  openLevels,
  TILE_SIDE,
  type Gridded,
  type Level,
} from "../../raster/tiles/tiled-raster.js";
import type { Sources } from "../../terrain/sources.js";

/** Corner samples lie on the area's corners, column 0 at minX and row 0 at maxZ. */
export class PlacedMap {
  readonly area: Area;
  readonly #levels: readonly Samples[];
  /** The most metres between the samples of each. */
  readonly #spacings: readonly number[];

  constructor(map: Gridded, area: Area, { tiles }: Pick<Sources, "tiles">) {
    this.area = area;
    this.#levels = openLevels(map, tiles);
    this.#spacings = this.#levels.map(({ width, height }) =>
      Math.max((area.maxX - area.minX) / (width - 1), (area.maxZ - area.minZ) / (height - 1)),
    );
    if (map.data instanceof Float32Array) return;
    const grids = levelsOf({ ...map, data: map.data });
    tiles?.place(map.data.first, area, (part, coarseness) =>
      this.#tilesUnder(part, grids[this.#levelFor(coarseness)]),
    );
  }

  /** Its own, or those of the coarsest overview that will do. */
  samplesFor(coarseness: number): Samples {
    return this.#levels[this.#levelFor(coarseness)];
  }

  /** Fractional, and not clamped. */
  columnOf(x: number, { width }: { width: number }): number {
    return ((x - this.area.minX) * (width - 1)) / (this.area.maxX - this.area.minX);
  }

  rowOf(z: number, { height }: { height: number }): number {
    return ((this.area.maxZ - z) * (height - 1)) / (this.area.maxZ - this.area.minZ);
  }

  /** Linear between samples, and NaN outside the area. */
  read(x: number, z: number, coarseness = 0): number {
    const { area } = this;
    if (x < area.minX || x > area.maxX || z < area.minZ || z > area.maxZ) return NaN;
    const samples = this.samplesFor(coarseness);
    return readBetween(samples, this.columnOf(x, samples), this.rowOf(z, samples));
  }

  /** Adds what it reads on the workspace's grid, and nothing outside its area. */
  addTo({ xs, zs, stride, rows, isScattered, coarseness }: Workspace, plane: Plane): void {
    for (let row = 0, at = 0; row < rows; row++) {
      for (let column = 0; column < stride; column++, at++)
        plane[at] += this.read(xs[column], zs[isScattered ? column : row], coarseness) || 0;
    }
  }

  #levelFor(coarseness: number): number {
    let level = 0;
    while (level + 1 < this.#spacings.length && this.#spacings[level + 1] <= coarseness) level++;
    return level;
  }

  /** A cubic reads two samples to each side. */
  #tilesUnder(part: Area, level: Level): number[] {
    return tilesIn(level, {
      left: (this.columnOf(part.minX, level) - 2) / TILE_SIDE,
      right: (this.columnOf(part.maxX, level) + 2) / TILE_SIDE,
      top: (this.rowOf(part.maxZ, level) - 2) / TILE_SIDE,
      bottom: (this.rowOf(part.minZ, level) + 2) / TILE_SIDE,
    });
  }
}
