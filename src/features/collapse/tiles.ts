import { areaAround, joinAreas } from "../../base/geometry.js";
import type { Vec2 } from "../../base/polygon.js";
import type { GridRange } from "../../ground/edit-tree.js";
import type { Run } from "./runs.js";

const TILE_SHIFT = 6;

export interface Tile {
  readonly range: GridRange;
  readonly runs: readonly Run[];
}

/** Of at least one column. `boundsOf` takes only as many as a call has arguments. */
export function rangeOf(columns: readonly Vec2[]): GridRange {
  return columns.map(({ x, z }) => areaAround(x, z, 0)).reduce(joinAreas);
}

/** Groups runs in squares of columns, so that a long diagonal piece does not need one block around all of it. */
export function tilesOf(runs: readonly Run[]): Tile[] {
  const tiles = new Map<string, Run[]>();
  for (const run of runs) {
    const key = `${run.x >> TILE_SHIFT} ${run.z >> TILE_SHIFT}`;
    if (!tiles.get(key)?.push(run)) tiles.set(key, [run]);
  }
  return Array.from(tiles.values(), (runs) => ({ range: rangeOf(runs), runs }));
}
