import type { Vec3 } from "../../base/geometry.js";
import type { Solid } from "../../base/solids.js";
import { BRICK_SAMPLES, MATERIAL } from "../brick.js";
import { Draft } from "../draft.js";
import type { Ground } from "../ground.js";
import { clearanceOver, columnsUnder, changeBricks } from "./footprint.js";
import { Resistance } from "./resistance.js";

/** Gives a material to the ground inside a solid, and to the height surface where it passes through. */
export function paint(ground: Ground, solid: Solid, material: number): Ground {
  const { cellSize } = ground;
  const draft = new Draft(ground, columnsUnder(solid, cellSize, 0));
  const { block } = draft;
  const resistance = new Resistance(ground, block);
  changeBricks(draft, solid, (corner: Vec3, { bytes: brick }, { bytes: steps }) => {
    for (let at = 0; at < BRICK_SAMPLES; at++) {
      if (steps[at] >= 0) continue;
      const x = corner.x + ((at >> 3) & 7);
      const y = corner.y + (at & 7);
      const z = corner.z + (at >> 6);
      if (block.isSolid(x, y, z) && !resistance.holds(x, y, z)) brick[MATERIAL + at] = material + 1;
    }
  });

  const { range } = block;
  const clearance = clearanceOver(ground, range);
  for (let z = range.minZ; z <= range.maxZ; z++) {
    for (let x = range.minX; x <= range.maxX; x++) {
      if (solid.distance(x * cellSize, block.topAt(x, z).height, z * cellSize) > 0) continue;
      const y = Math.floor(block.levelAt(x, z));
      const isExposed = block.isSolid(x, y, z) && !block.isSolid(x, y + 1, z);
      if (isExposed && !resistance.holds(x, y, z) && (clearance?.(x, z) ?? 0) >= 0)
        draft.setCover(x, z, material + 1);
    }
  }
  return draft.finish(true);
}
