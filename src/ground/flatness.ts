/** Whether the ground in an area is all of one height. */
import type { Area } from "../base/geometry.js";
import { BRICK_SIDE, columnIndex } from "./brick.js";
import { columnAt, floorPieces, heightOn } from "./facets.js";
import type { Ground } from "./ground.js";

/** Marching works a height out again, to within this many metres. Heights themselves differ by 1/1024 m or not at all. */
const ROUNDING = 1e-9;

/** An empty area is flat. */
export function isFlatIn(ground: Ground, area: Area, belowY: number): boolean {
  const { cellSize } = ground;
  let level: number | undefined;

  const isCellLevel = (x: number, z: number): boolean => {
    const meshed = ground.meshedStackAt(Math.floor(x / BRICK_SIDE), Math.floor(z / BRICK_SIDE));
    if (!meshed || meshed.isPlain(columnIndex(x, z))) {
      const { h00, h10, h01, h11 } = ground.cornersOf(x, z);
      if (h00 === level && h10 === level && h01 === level && h11 === level) return true;
    }
    const [minX, maxX] = [area.minX - x * cellSize, area.maxX - x * cellSize];
    const [minZ, maxZ] = [area.minZ - z * cellSize, area.maxZ - z * cellSize];
    const [left, right] = [Math.max(minX, 0), Math.min(maxX, cellSize)];
    const [near, far] = [Math.max(minZ, 0), Math.min(maxZ, cellSize)];
    const outline = [
      { x: left, z: near },
      { x: right, z: near },
      { x: right, z: far },
      { x: left, z: far },
    ];
    return floorPieces(columnAt(ground, x, z), outline, belowY).every(({ facet, corners }) =>
      corners.every((corner) => {
        const height = heightOn(facet, corner);
        return Math.abs(height - (level ??= height)) <= ROUNDING;
      }),
    );
  };

  // Stack by stack, so that each one's triangles are made once however wide the area is.
  const [firstX, firstZ] = [Math.floor(area.minX / cellSize), Math.floor(area.minZ / cellSize)];
  for (
    let band = Math.floor(firstZ / BRICK_SIDE) * BRICK_SIDE;
    band * cellSize < area.maxZ;
    band += BRICK_SIDE
  ) {
    for (let x = firstX; x * cellSize < area.maxX; x++) {
      for (let z = Math.max(band, firstZ); z < band + BRICK_SIDE && z * cellSize < area.maxZ; z++) {
        if (!isCellLevel(x, z)) return false;
      }
    }
  }
  return true;
}
