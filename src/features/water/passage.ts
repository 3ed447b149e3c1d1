import type { Tile } from "./tile.js";

/** The share of a river's depth that is still open in a column, and the node that has most of it. */
export function passageOf({ starts, naturals, nature }: Tile, column: number): [share: number, node: number] {
  let [sum, best] = [0, starts[column]];
  for (let node = best; node < starts[column + 1]; node++) {
    sum += naturals[node];
    if (naturals[node] > naturals[best]) best = node;
  }
  return [sum / (nature.levels[column] - nature.beds[column]), best];
}
