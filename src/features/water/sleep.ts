/** Where simulated water spreads to, and when it sleeps. */
import { FILM, UNITS } from "../../kernels/flow.js";
import { STEPS_PER_SECOND } from "./kernels.js";
import { DRY, SIDE } from "./spans.js";
import { REACH, SIDES, type Tile } from "./tile.js";
import type { Tiles } from "./tiles.js";

/** Steps between two looks at whether water may sleep. */
export const WATCH_STEPS = 2 * STEPS_PER_SECOND;
/** For each wet node, in that time: the net change, and the sum of all changes, below which it counts as at rest. */
const MAX_DRIFT = 0.0001 * UNITS;
const MAX_MOTION = 0.004 * UNITS;
/** A few drops may come and go in any tile. */
const SPARE_NODES = 4;

/** For each side: its first column, and the step to the next. */
const BORDERS = [
  [SIDE - 1, SIDE],
  [SIDE * (SIDE - 1), 1],
  [0, SIDE],
  [0, 1],
];

function isWetAlong(tile: Tile, side: number): boolean {
  const [first, step] = BORDERS[side];
  for (let column = first; column < first + SIDE * step; column += step) {
    for (let node = tile.starts[column]; node < tile.starts[column + 1]; node++)
      if (tile.ownAt(node) > FILM) return true;
  }
  return false;
}

/** Makes the tiles that a tile's water has come up to. */
export function spread(tiles: Tiles, tile: Tile): void {
  for (let side = 0; side < SIDES.length && tile.remoteness < REACH; side++) {
    if (!tile.neighbours[side] && isWetAlong(tile, side))
      tiles.ensure(tile.x + SIDES[side][0], tile.z + SIDES[side][1]);
  }
}

function isAtRest(tile: Tile): boolean {
  const nodes = tile.volumes.reduce((sum, _, node) => sum + Number(tile.ownAt(node) > 0), SPARE_NODES);
  return Math.abs(tile.drift) <= MAX_DRIFT * nodes && tile.motion <= MAX_MOTION * nodes;
}

/** Whether it would be just the same if it were made again, and no water of its neighbours needs it. */
function isSpare(tile: Tile): boolean {
  return (
    tile.volumes.every((_, node) => tile.ownAt(node) === 0) &&
    tile.neighbours.every((other, side) => !other || !isWetAlong(other, side ^ 2)) &&
    (tile.remoteness > 0 || tile.nature.levels.every((level) => level === DRY))
  );
}

/** Puts each group to sleep in which all water is level or flows steadily, and drops the tiles that it has no use for. */
export function sleep(tiles: Tiles): void {
  for (const group of tiles.groups()) {
    const sleeps = group.every(isAtRest);
    for (const tile of group) tile.drift = tile.motion = 0;
    for (const tile of sleeps ? group : []) {
      if (isSpare(tile)) tiles.remove(tile);
      else tiles.awake.delete(tile);
    }
  }
}
