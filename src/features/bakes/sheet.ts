/** A raster that lies in the world, so that layers and masks can run on it tile by tile. */
import type { Plane } from "../../kernels/types.js";
import type { Workspace } from "../../kernels/workspace.js";
import type { Area } from "../../base/geometry.js";
import type { Progress } from "../../base/steps.js";
import type { Raster } from "../../raster/raster.js";
import type { Sources } from "../../terrain/sources.js";

const TILE = 128;

export interface Sheet extends Raster {
  readonly area: Area;
}

/** What the work on a sheet draws on. */
export interface BakeContext extends Sources {
  readonly workspace: Workspace;
}

/** Copies between the workspace's planes and the present tile of arrays that are as large as the sheet. */
export interface Tile {
  load(from: Float32Array, plane: Plane): Plane;
  store(plane: Plane, into: Float32Array): void;
}

export function* eachTile(
  { width, height, area }: Sheet,
  workspace: Workspace,
  visit: (tile: Tile) => void,
): Progress {
  const between = (from: number, to: number, share: number): number => from * (1 - share) + to * share;
  for (let top = 0; top < height; top += TILE) {
    for (let left = 0; left < width; left += TILE) {
      const [columns, rows] = [Math.min(TILE, width - left), Math.min(TILE, height - top)];
      for (let at = 0; at < columns; at++)
        workspace.xs[at] = between(area.minX, area.maxX, (left + at) / (width - 1));
      for (let at = 0; at < rows; at++)
        workspace.zs[at] = between(area.maxZ, area.minZ, (top + at) / (height - 1));
      workspace.useAxes(columns, rows);
      const start = top * width + left;
      visit({
        load(from, plane) {
          for (let row = 0; row < rows; row++)
            plane.set(
              from.subarray(start + row * width, start + row * width + columns),
              row * workspace.stride,
            );
          return plane;
        },
        store: (plane, into) => workspace.copyOut(plane, into, { start, stride: width }),
      });
      yield (top + (rows * (left + columns)) / width) / height;
    }
  }
}
