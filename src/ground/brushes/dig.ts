import type { Box, Vec3 } from "../../base/geometry.js";
import type { Solid } from "../../base/solids.js";
import {
  BAND_CELLS,
  BRICK_SAMPLES,
  CARVE,
  carveSample,
  unfillSample,
  EMPTY_BRICK,
  FILL_SIGNS,
  BRICK_COLUMNS,
  type Brick,
} from "../brick.js";
import { carveWords } from "../brick-words.js";
import { Draft } from "../draft.js";
import type { Ground } from "../ground.js";
import type { Block } from "../block.js";
import { columnsUnder, changeBricks, levelsAround, type BrickVisitor } from "./footprint.js";
import { dropIslands, MAX_ISLAND_SAMPLES } from "./islands.js";
import { Resistance } from "./resistance.js";
import { Wear } from "./wear.js";

export interface Tool {
  /** The materials that it can break. Default: all that are breakable. */
  readonly only?: readonly number[] | undefined;
  /** In metres of hardness 1. Default: no limit. */
  readonly work?: number | undefined;
}

/** The samples within `margin` cells of a solid's bounds. */
function samplesAround({ bounds }: Solid, cellSize: number, margin: number): Box {
  const toSamples = ({ x, y, z }: Vec3, shift: number): Vec3 => ({
    x: Math.round(x / cellSize) + shift,
    y: Math.round(y / cellSize) + shift,
    z: Math.round(z / cellSize) + shift,
  });
  return { min: toSamples(bounds.min, -margin), max: toSamples(bounds.max, margin) };
}

function hasFill(brick: Brick): boolean {
  if (brick === EMPTY_BRICK) return false;
  for (let at = FILL_SIGNS; at < FILL_SIGNS + BRICK_COLUMNS; at++) if (brick[at] !== 0) return true;
  return false;
}

/** Open sky needs no carving. A fill in the next brick counts, since its surface may end in this one. */
function isNearFill(block: Block, { x, z }: Vec3, y: number): boolean {
  return [
    [0, 0, 0],
    [-1, 0, 0],
    [8, 0, 0],
    [0, -1, 0],
    [0, 8, 0],
    [0, 0, -1],
    [0, 0, 8],
  ].some(([dx, dy, dz]) => hasFill(block.brickAt(x + dx, y + dy, z + dz)));
}

/** Carves a solid out of `ground`. What resists, and how far work reaches, is read from `start`. */
export function dig(start: Ground, ground: Ground, solid: Solid, { only, work }: Tool = {}): Ground {
  const { cellSize } = ground;
  const reach = samplesAround(solid, cellSize, MAX_ISLAND_SAMPLES + 3);
  const bricks = columnsUnder(solid, cellSize, 1);
  const draft = new Draft(ground, {
    minX: Math.min(reach.min.x, bricks.minX),
    minZ: Math.min(reach.min.z, bricks.minZ),
    maxX: Math.max(reach.max.x, bricks.maxX),
    maxZ: Math.max(reach.max.z, bricks.maxZ),
  });
  const block = start === ground ? draft.block : start.blockOf(draft.block);
  const resistance = new Resistance(start, block, only);
  const wear =
    work === undefined
      ? undefined
      : new Wear(resistance, samplesAround(solid, cellSize, BAND_CELLS + 2), work / cellSize);

  const carve: BrickVisitor = (corner, { bytes: brick, words }, steps) => {
    const mayResist = corner.y <= resistance.ceiling + 1;
    if (!mayResist && !wear) return carveWords(words, steps.words);
    for (let at = 0; at < BRICK_SAMPLES; at++) {
      let value = steps.bytes[at];
      if (value >= brick[CARVE + at]) continue;
      const x = corner.x + ((at >> 3) & 7);
      const y = corner.y + (at & 7);
      const z = corner.z + (at >> 6);
      if (wear) value = Math.max(value, wear.limitAt(x, y, z));
      if (resistance.guards(x, y, z)) continue;
      // Carving would cut into what the fill stands on. Taking the fill back lays that bare as it was.
      if (mayResist && value < 0 && y > block.levelAt(x, z) && resistance.borders(x, y, z))
        unfillSample(brick, at, value);
      else carveSample(brick, at, value);
    }
  };
  changeBricks(draft, solid, carve, (corner) => {
    const { highest } = levelsAround(block, corner);
    return (y) => y < highest + BAND_CELLS || isNearFill(block, corner, y);
  });

  const dug = draft.finish(true);
  return dug === ground ? ground : dropIslands(dug, resistance, samplesAround(solid, cellSize, 2));
}
