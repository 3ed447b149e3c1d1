/** The ground as smoke sees it: a kind for each sample of the lattice. */
import { BRICK_SAMPLES, BRICK_SIDE, PLANE_LIFT, sampleIndexInBrick } from "../../ground/brick.js";
import type { Ground } from "../../ground/ground.js";

/** Or water, which holds smoke just as well. */
export const ROCK = 0;
/** Air with rock somewhere over it. A sealed cavity has only these two kinds. */
export const CAVE = 1;
/** The same, close under the rock. */
export const CEILING = 2;
/** Air under the sky, but below the height surface. */
export const SHAFT = 3;
export const OPEN = 4;

/** Metres under a roof that count as its ceiling. */
const CEILING_DEPTH = 3;
/** `Block.signs` reads this many bricks. */
const WINDOW_BRICKS = 4;

/** A brick's kinds, as far as they follow from the ground. */
export interface Survey {
  /** As if there were no water. */
  readonly dry: Uint8Array;
  /** With the sea, lakes and rivers as they were generated. */
  readonly natural: Uint8Array;
}

/** The arguments count bricks. */
export function surveyBrick(ground: Ground, x: number, y: number, z: number): Survey {
  const dry = surveyRock(ground, x, y, z);
  const { terrain, generated, cellSize: spacing } = ground;
  const { workspace, waters } = terrain;
  if (waters.isEmpty) return { dry, natural: dry };
  const [minX, minZ] = [x * BRICK_SIDE, z * BRICK_SIDE];
  const beds = generated.heightsIn({ minX, minZ, maxX: minX + BRICK_SIDE - 1, maxZ: minZ + BRICK_SIDE - 1 });
  workspace.useGrid({ x: minX * spacing, z: minZ * spacing, columns: BRICK_SIDE, rows: BRICK_SIDE, spacing });
  const { level } = waters.survey(workspace, workspace.height);
  const natural = submerge(
    dry,
    y,
    spacing,
    (column, height) => height >= beds[column] && height < level[column],
  );
  return { dry, natural };
}

/** Turns what is under water into rock. A column is 8 z + x. Where nothing is, it returns `dry` itself. */
export function submerge(
  dry: Uint8Array,
  brickY: number,
  cellSize: number,
  isUnderWater: (column: number, height: number) => boolean,
): Uint8Array {
  let kinds = dry;
  for (let at = 0; at < BRICK_SAMPLES; at++) {
    const height = (brickY * BRICK_SIDE + (at & 7)) * cellSize + PLANE_LIFT;
    if (dry[at] === ROCK || !isUnderWater(at >> 3, height)) continue;
    if (kinds === dry) kinds = dry.slice();
    kinds[at] = ROCK;
  }
  return kinds;
}

function surveyRock(ground: Ground, brickX: number, brickY: number, brickZ: number): Uint8Array {
  const [minX, minY, minZ] = [brickX * BRICK_SIDE, brickY * BRICK_SIDE, brickZ * BRICK_SIDE];
  const block = ground.blockOf({ minX, minZ, maxX: minX + BRICK_SIDE - 1, maxZ: minZ + BRICK_SIDE - 1 });
  const depth = Math.min(Math.ceil(CEILING_DEPTH / ground.cellSize), (WINDOW_BRICKS - 1) * BRICK_SIDE);
  const { endY } = block.stacks[0];
  const kinds = new Uint8Array(BRICK_SAMPLES);
  for (let z = minZ; z < minZ + BRICK_SIDE; z++) {
    for (let x = minX; x < minX + BRICK_SIDE; x++) {
      const level = block.levelAt(x, z);
      const top = Math.max(endY, level / BRICK_SIDE);
      let isRoofed = false;
      for (let above = brickY + WINDOW_BRICKS; above < top && !isRoofed; above += WINDOW_BRICKS)
        isRoofed = block.signs(x, above, z) !== 0;
      const signs = block.signs(x, brickY, z);
      for (let y = 0; y < BRICK_SIDE; y++) {
        const rock = signs >>> y;
        if (rock & 1) continue;
        const roofed = rock & ((2 << depth) - 1) ? CEILING : CAVE;
        kinds[sampleIndexInBrick(x, y, z)] = rock || isRoofed ? roofed : minY + y < level ? SHAFT : OPEN;
      }
    }
  }
  return kinds;
}
