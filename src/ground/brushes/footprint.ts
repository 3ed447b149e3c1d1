/** The samples that a solid brush reaches, cut to the ground that may be edited. */
import { growArea, scaleArea, type Vec3 } from "../../base/geometry.js";
import type { Solid } from "../../base/solids.js";
import { clearanceIn, type Clearance } from "../../terrain/zones.js";
import type { Block } from "../block.js";
import {
  BAND_CELLS,
  BRICK_COLUMNS,
  BRICK_SAMPLES,
  BRICK_SIDE,
  OUTSIDE,
  ScratchBrick,
  toSteps,
} from "../brick.js";
import type { Draft } from "../draft.js";
import type { GridRange } from "../edit-tree.js";
import type { Ground } from "../ground.js";
import { brickSpan, rasterize } from "../rasterize.js";

/** Told of each brick, by its first sample. It changes `brick` by the brush's distances, which are in the first plane of `steps`. */
export type BrickVisitor = (corner: Vec3, brick: ScratchBrick, steps: ScratchBrick) => void;

const brick = /* @__PURE__ */ new ScratchBrick();
const steps = /* @__PURE__ */ new ScratchBrick();

export function clearanceOver({ terrain, cellSize }: Ground, columns: GridRange): Clearance | undefined {
  return clearanceIn(terrain.recipe, scaleArea(columns, cellSize), cellSize);
}

/** The columns of the bricks that a solid can change, and `margin` more on every side. */
export function columnsUnder(solid: Solid, cellSize: number, margin: number): GridRange {
  const [[minX, maxX], [minZ, maxZ]] = [brickSpan(solid, "x", cellSize), brickSpan(solid, "z", cellSize)];
  const bricks = { minX: minX * 8, minZ: minZ * 8, maxX: maxX * 8 + 7, maxZ: maxZ * 8 + 7 };
  return growArea(bricks, margin);
}

/** The lowest and the highest level among a stack's columns and those around it. */
export function levelsAround(block: Block, corner: Vec3): { lowest: number; highest: number } {
  const { levels } = block;
  let [lowest, highest] = [Infinity, -Infinity];
  for (let z = corner.z - 1; z <= corner.z + BRICK_SIDE; z++) {
    const start = block.indexOf(corner.x - 1, z);
    for (let at = start; at < start + BRICK_SIDE + 2; at++) {
      if (levels[at] < lowest) lowest = levels[at];
      if (levels[at] > highest) highest = levels[at];
    }
  }
  return { lowest, highest };
}

/** The least distance that each column of a stack may be given. A wall then stands one cell inside the border. */
function floorsOf(ground: Ground, x: number, z: number): Int8Array | undefined {
  const clearance = clearanceOver(ground, { minX: x, minZ: z, maxX: x + 7, maxZ: z + 7 });
  return (
    clearance &&
    Int8Array.from({ length: BRICK_COLUMNS }, (_, column) => {
      const cells = clearance(x + (column & 7), z + (column >> 3));
      return cells < 0 ? OUTSIDE : toSteps(Math.max(1 - cells, -BAND_CELLS));
    })
  );
}

/** `chooseBricks` is asked once for each stack, and returns which of its bricks matter. */
export function changeBricks(
  draft: Draft,
  solid: Solid,
  visit: BrickVisitor,
  chooseBricks?: (corner: Vec3) => (y: number) => boolean,
): void {
  const { ground, block } = draft;
  const { cellSize } = ground;
  const [xs, ys, zs] = (["x", "y", "z"] as const).map((axis) => brickSpan(solid, axis, cellSize));
  const mass = { solid, roughness: solid.roughness };
  for (let [z] = zs; z <= zs[1]; z++) {
    for (let [x] = xs; x <= xs[1]; x++) {
      const floors = floorsOf(ground, x * 8, z * 8);
      const matters = chooseBricks?.({ x: x * 8, y: 0, z: z * 8 });
      for (let [y] = ys; y <= ys[1]; y++) {
        if (matters?.(y * 8) === false || !rasterize(mass, { x, y, z }, cellSize, steps)) continue;
        if (floors)
          for (let at = 0; at < BRICK_SAMPLES; at++)
            steps.bytes[at] = Math.max(steps.bytes[at], floors[at >> 3]);
        brick.load(block.brickAt(x * 8, y * 8, z * 8));
        visit({ x: x * 8, y: y * 8, z: z * 8 }, brick, steps);
        draft.setBrick(x * 8, y * 8, z * 8, brick.bytes);
      }
    }
  }
}
