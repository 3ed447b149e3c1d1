/** Where simulated water spreads to, and when it sleeps. */
import { FILM, UNITS } from "../../kernels/flow.js";
import { STEPS_PER_SECOND } from "./kernels.js";
import { DRY, SIDE } from "./spans.js";
import { REACH, SIDES, type Tile } from "./tile.js";
import type { Tiles } from "./tiles.js";

/** Steps between two looks at whether water may sleep. */
export const WATCH_STEPS = 2 * STEPS_PER_SECOND;
/** So many of those make a long watch. */
export const WATCHES = 15;
/** The share of its motion that surging water may gain or lose in it. */
const SURGE = 0.1;
/** For each wet node, in a short watch: the net change, and the sum of all changes, below which it counts as at rest. */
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

/** After a long watch, water that only surges to and fro counts too, as rapids may for ever. */
function isAtRest(tile: Tile, isLong: boolean): boolean {
  const nodes = tile.volumes.reduce((sum, _, node) => sum + Number(tile.ownAt(node) > 0), SPARE_NODES);
  const [drift, motion, longDrift, longMotion] = tile.watch;
  if (Math.abs(drift) <= MAX_DRIFT * nodes && motion <= MAX_MOTION * nodes) return true;
  return isLong && Math.abs(longDrift) <= WATCHES * MAX_DRIFT * nodes + SURGE * longMotion;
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
export function sleep(tiles: Tiles, isLong: boolean): void {
  for (const group of tiles.groups()) {
    for (const { watch } of group) [watch[2], watch[3]] = [watch[2] + watch[0], watch[3] + watch[1]];
    const sleeps = group.every((tile) => isAtRest(tile, isLong));
    for (const { watch } of group) watch.fill(0, 0, sleeps || isLong ? 4 : 2);
    for (const tile of sleeps ? group : []) {
      if (isSpare(tile)) tiles.remove(tile);
      else tiles.awake.delete(tile);
    }
  }
}
