/** Behind a fill, a river goes on as it was generated. What comes over or around the fill is that same water, so it must not add to it. */
import { STEPS_PER_SECOND } from "./kernels.js";
import { passageOf } from "./passage.js";
import { COLUMNS, DRY, SIDE } from "./spans.js";
import { SIDES, type Tile } from "./tile.js";
import { columnOf, tileOf } from "./tiles.js";

/** A node from which a river sets out again, and the units that it carries off in a step. */
export type Outlet = [node: number, amount: number];

function findOutlets(tile: Tile, cellSize: number): Outlet[] {
  const outlets: Outlet[] = [];
  const { levels, beds, flows } = tile.nature;
  for (let column = 0; column < COLUMNS; column++) {
    if (levels[column] === DRY) continue;
    const [share, node] = passageOf(tile, column);
    SIDES.forEach(([dx, dz], side) => {
      const [x, z] = [(column % SIDE) + dx, Math.floor(column / SIDE) + dz];
      const [other, next] = [tileOf(x) || tileOf(z) ? tile.neighbours[side] : tile, columnOf(x, z)];
      if (!other || other.nature.levels[next] === DRY) return;
      const inflow = (-(dx + dz) * (flows[side & 1][column] + other.nature.flows[side & 1][next])) / 2;
      const opening = (levels[column] - beds[column]) * (share - passageOf(other, next)[0]);
      if (inflow > 0 && opening > 0)
        outlets.push([node, Math.ceil((inflow * opening) / (cellSize * STEPS_PER_SECOND))]);
    });
  }
  return outlets;
}

/** Call once the pipes have passed their water. It takes only what stands above the river's level. */
export function drainOutlets(tile: Tile, cellSize: number): void {
  const { volumes, gains, naturals } = tile;
  for (const [node, amount] of (tile.outlets ??= findOutlets(tile, cellSize))) {
    const taken = Math.min(amount, volumes[node] + gains[node] - naturals[node]);
    if (taken <= 0) continue;
    gains[node] -= taken;
    tile.isStirred = true;
  }
}
