import type { Solid } from "../../base/solids.js";
import { BAND_CELLS, BRICK_COLUMNS } from "../brick.js";
import { fillWord } from "../brick-words.js";
import { Draft } from "../draft.js";
import type { Ground } from "../ground.js";
import { columnsUnder, changeBricks, levelsAround, type BrickVisitor } from "./footprint.js";

/** Adds a solid to the ground. What was solid already keeps its material. */
export function fill(ground: Ground, solid: Solid, material: number): Ground {
  const draft = new Draft(ground, columnsUnder(solid, ground.cellSize, 1));
  const { block } = draft;
  const pour: BrickVisitor = (corner, { words }, { words: steps }) => {
    const first = block.indexOf(corner.x, corner.z) | 0;
    for (let column = 0; column < BRICK_COLUMNS; column++) {
      const level = block.levels[first + (column >> 3) * block.columns + (column & 7)] - corner.y;
      const buried = (Math.floor(level) | 0) + 1;
      fillWord(words, 2 * column, steps[2 * column], buried, material + 1);
      fillWord(words, 2 * column + 1, steps[2 * column + 1], buried - 4, material + 1);
    }
  };
  changeBricks(draft, solid, pour, (corner) => {
    const { lowest } = levelsAround(block, corner);
    const stack = block.stackAt(corner.x, corner.z);
    // Deep in rock that was never carved there is nothing to fill.
    return (y) => y + 7 > lowest - BAND_CELLS || stack.brickAt(y >> 3) !== undefined;
  });
  return draft.finish(true);
}
