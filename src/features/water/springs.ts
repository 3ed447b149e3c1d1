/** The edit `spring`, and what springs add in a step. Springs are state of the edit tree, so undo and checksums follow them. */
import type { Vec3 } from "../../base/geometry.js";
import { UNITS } from "../../kernels/flow.js";
import type { Spring } from "../water-saves/feature.js";
import { STEPS_PER_SECOND } from "./kernels.js";
import { columnOf, tileOf, type Site, type Tiles } from "./tiles.js";

export const SPRINGS = "springs";
/** A spring stops once water stands this many metres above it, so that a sealed cave does not fill for ever. */
const MAX_LIFT = 10;

/** The air nearest to a point, if any is within a cell of it. It looks in the columns of the point's cell whose tiles are simulated. */
export function siteNear(tiles: Tiles, point: Vec3): Site | undefined {
  const { cellSize } = tiles.ground;
  let [nearest, least]: [Site | undefined, number] = [undefined, Infinity];
  for (let corner = 0; corner < 4; corner++) {
    const [x, z] = [
      Math.floor(point.x / cellSize) + (corner & 1),
      Math.floor(point.z / cellSize) + (corner >> 1),
    ];
    const [tile, column] = [tiles.get(tileOf(x), tileOf(z)), columnOf(x, z)];
    for (let node = tile?.starts[column] ?? 0; tile && node < tile.starts[column + 1]; node++) {
      const rise = Math.max(tile.floors[node] / UNITS - point.y, point.y - tile.roofs[node] / UNITS, 0);
      const gap = 2 * rise + Math.abs(x * cellSize - point.x) + Math.abs(z * cellSize - point.z);
      if (rise <= cellSize && gap < least) [nearest, least] = [{ tile, column, node }, gap];
    }
  }
  return nearest;
}

/** Call once the pipes have passed their water. */
export function runSpring(tiles: Tiles, [x, y, z, rate]: Spring): void {
  const site = siteNear(tiles, { x, y, z });
  if (!site || !tiles.awake.has(site.tile)) return;
  const { tile, node } = site;
  const { cellSize } = tiles.ground;
  const amount = Math.round((rate * UNITS) / (cellSize * cellSize * STEPS_PER_SECOND));
  if (amount > 0 && tile.heads[node] > (y + MAX_LIFT) * UNITS) return;
  tile.gains[node] = Math.max(tile.gains[node] + amount, -tile.volumes[node]);
  tile.isStirred = true;
}
