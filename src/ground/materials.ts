/** What the ground is made of, as an index into the definition's materials. */
import type { Vec3 } from "../base/geometry.js";
import { TOPSOIL } from "../terrain/geology.js";
import type { Block } from "./block.js";
import { BRICK_SIDE, PLANE_LIFT } from "./brick.js";
import { heightInCell } from "./cell.js";
import type { Ground } from "./ground.js";

/** A point this close to the height surface is on it. */
const SKIN = 1e-6;

/** At a height in a lattice column, where no brush has given a material. */
export function naturalMaterial(ground: Ground, block: Block, x: number, height: number, z: number): number {
  const { cellSize } = ground;
  const material = ground.terrain.geology.materialAt(x * cellSize, height, z * cellSize, block.topAt(x, z));
  return material === TOPSOIL ? ground.surfaceMaterialAt(x, z) : material;
}

/** The block must be of this ground. */
export function materialOfSample(ground: Ground, block: Block, x: number, y: number, z: number): number {
  const given = block.givenMaterial(x, y, z);
  return given >= 0 ? given : naturalMaterial(ground, block, x, y * ground.cellSize + PLANE_LIFT, z);
}

/** That of the nearest solid corner of the cell around a point, which is in cells; -1 if it was given none. */
function nearestGivenMaterial(block: Block, x: number, y: number, z: number): number {
  let material = -1;
  let nearest = Infinity;
  for (let corner = 0; corner < 8; corner++) {
    const sampleX = Math.floor(x) + (corner & 1);
    const sampleY = Math.floor(y) + ((corner >> 1) & 1);
    const sampleZ = Math.floor(z) + (corner >> 2);
    const [dx, dy, dz] = [sampleX - x, sampleY - y, sampleZ - z];
    const square = dx * dx + dy * dy + dz * dz;
    if (square >= nearest || !block.isSolid(sampleX, sampleY, sampleZ)) continue;
    nearest = square;
    material = block.givenMaterial(sampleX, sampleY, sampleZ);
  }
  return material;
}

/** For a point in the ground or on its surface. */
export function materialInGround(ground: Ground, { x, y, z }: Vec3): number {
  const { cellSize, terrain } = ground;
  const [column, row] = [x / cellSize, z / cellSize];
  const [cellX, cellZ] = [Math.floor(column), Math.floor(row)];
  const height = heightInCell(ground.cornersOf(cellX, cellZ), column - cellX, row - cellZ);
  const top = { height, generated: height, cover: 0 };
  const block = ground.meshedStackAt(Math.floor(cellX / BRICK_SIDE), Math.floor(cellZ / BRICK_SIDE))?.block;
  if (block) {
    const given =
      Math.abs(y - height) > SKIN
        ? nearestGivenMaterial(block, column, (y - PLANE_LIFT) / cellSize, row)
        : -1;
    if (given >= 0) return given;
    const nearest = block.topAt(Math.round(column), Math.round(row));
    top.generated += nearest.generated - nearest.height;
    top.cover = nearest.cover;
  }
  const material = terrain.geology.materialAt(x, y + SKIN, z, top);
  return material === TOPSOIL ? ground.surfaceMaterialAt(Math.round(column), Math.round(row)) : material;
}

/** In air, the material of the floor below. */
export function materialAt(ground: Ground, point: Vec3): number {
  const floor = ground.floorAt(point.x, point.z, point.y);
  return materialInGround(ground, floor.isAbove ? point : { x: point.x, y: floor.y, z: point.z });
}
