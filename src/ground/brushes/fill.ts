import type { Vec3 } from "../../base/geometry.js";
import type { Solid } from "../../base/solids.js";
import { BAND_CELLS, BRICK_SAMPLES, CARVE, FILL, fillSample, MATERIAL, OUTSIDE } from "../brick.js";
import { Draft } from "../draft.js";
import type { Ground } from "../ground.js";
import { columnsUnder, forEachBrick, levelsAround } from "./footprint.js";

/** Adds a solid to the ground. What was solid already keeps its material. */
export function fill(ground: Ground, solid: Solid, material: number): Ground {
  const draft = new Draft(ground, columnsUnder(solid, ground.cellSize, 1));
  const { block } = draft;
  const pour = (corner: Vec3, steps: Int8Array): void => {
    const brick = draft.brickAt(corner.x, corner.y, corner.z);
    const first = block.indexOf(corner.x, corner.z) | 0;
    for (let at = 0; at < BRICK_SAMPLES;) {
      const level = block.levels[first + (at >> 6) * block.columns + ((at >> 3) & 7)] - corner.y;
      for (let y = 0; y < 8; y++, at++) {
        if (steps[at] === OUTSIDE) continue;

        if (steps[at] < 0 && (brick[CARVE + at] < 0 || (brick[FILL + at] >= 0 && y > level))) {
          brick[MATERIAL + at] = material + 1;
        }
        fillSample(brick, at, steps[at]);
      }
    }
    draft.finishBrick(corner.x, corner.y, corner.z);
  };
  forEachBrick(ground, solid, pour, (corner) => {
    const { lowest } = levelsAround(block, corner);
    const stack = block.stackAt(corner.x, corner.z);
    // Deep in rock that was never carved there is nothing to fill.
    return (y) => y + 7 > lowest - BAND_CELLS || stack.brickAt(y >> 3) !== undefined;
  });
  return draft.finish(true);
}
