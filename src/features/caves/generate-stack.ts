import type { Terrain } from "../../terrain/terrain.js";
import type { Area } from "../../base/geometry.js";
import {
  BAND_CELLS,
  BRICK_SAMPLES,
  BRICK_SIDE,
  carveSample,
  EMPTY_BRICK,
  fillSample,
  MATERIAL,
  ScratchBrick,
  seal,
  type Brick,
} from "../../ground/brick.js";
import { Stack } from "../../ground/stack.js";
import { brickSpan, rasterize } from "../../ground/rasterize.js";

/** Where a volume must reach to change the stack at (x, z) of a lattice. */
function stackArea(x: number, z: number, cellSize: number): Area {
  const [before, after] = [-BAND_CELLS, BRICK_SIDE - 1 + BAND_CELLS];
  return {
    minX: (x * BRICK_SIDE + before) * cellSize,
    minZ: (z * BRICK_SIDE + before) * cellSize,
    maxX: (x * BRICK_SIDE + after) * cellSize,
    maxZ: (z * BRICK_SIDE + after) * cellSize,
  };
}

const distances = /* @__PURE__ */ new ScratchBrick();

/** The definition's caves and rocks, as the fields that edits start from. A coarser `cellSize` serves far chunks. */
export function generateStack({ volumes }: Terrain, x: number, z: number, cellSize: number): Stack {
  const masses = volumes.massesIn(stackArea(x, z, cellSize));
  const spans = masses.map(({ solid }) => brickSpan(solid, "y", cellSize));
  const firstY = Math.min(...spans.map(([first]) => first));
  const bricks: (Brick | undefined)[] = [];
  masses.forEach((mass, index) => {
    for (let [y] = spans[index]; y <= spans[index][1]; y++) {
      if (!rasterize(mass, { x, y, z }, cellSize, distances)) continue;
      const steps = distances.bytes;
      const brick = (bricks[y - firstY] ?? EMPTY_BRICK).slice();
      for (let at = 0; at < BRICK_SAMPLES; at++) {
        if (mass.material === undefined) {
          carveSample(brick, at, steps[at]);
        } else {
          fillSample(brick, at, steps[at]);
          if (steps[at] < 0) brick[MATERIAL + at] = mass.material + 1;
        }
      }
      bricks[y - firstY] = seal(brick);
    }
  });
  return new Stack(x, z, { firstY, bricks: Array.from(bricks) });
}
