/** From a point to the samples around it. */
import type { Vec3 } from "../../base/geometry.js";
import { PLANE_LIFT, sampleIndexInBrick } from "../../ground/brick.js";
import type { Ground } from "../../ground/ground.js";
import { FULL } from "./brick.js";
import type { SmokeGrid } from "./grid.js";
import { ROCK } from "./survey.js";

/** On the lattice. */
export interface Corner extends Vec3 {
  readonly weight: number;
}

function cornersOf(cellSize: number, point: Vec3): Corner[] {
  const place = [point.x, point.y - PLANE_LIFT, point.z].map((along) => along / cellSize);
  return Array.from({ length: 8 }, (_, corner) => {
    const [x, y, z] = place.map((along, axis) => Math.floor(along) + ((corner >> axis) & 1));
    const weight = (1 - Math.abs(place[0] - x)) * (1 - Math.abs(place[1] - y)) * (1 - Math.abs(place[2] - z));
    return { x, y, z, weight: weight + 1e-9 };
  });
}

/** The nearest corner of a point's cell that is air, and then those that edges of air join to it. The others may lie behind a wall. */
export function airAround(ground: Ground, point: Vec3): Corner[] {
  const corners = cornersOf(ground.cellSize, point);
  const [{ x: minX, z: minZ }] = corners;
  const block = ground.blockOf({ minX, minZ, maxX: minX + 1, maxZ: minZ + 1 });
  const air = [...corners.keys()].filter((at) => !block.isSolid(corners[at].x, corners[at].y, corners[at].z));
  const joined = new Set(air.sort((a, b) => corners[b].weight - corners[a].weight).slice(0, 1));
  for (const at of joined) for (const bit of [1, 2, 4]) if (air.includes(at ^ bit)) joined.add(at ^ bit);
  return Array.from(joined, (at) => corners[at]);
}

/** From 0 to 1, blended between those corners. */
export function densityAt(grid: SmokeGrid, ground: Ground, point: Vec3): number {
  const read = (plane: "amounts" | "kinds", { x, y, z }: Vec3): number | undefined =>
    grid.get(Math.floor(x / 8), Math.floor(y / 8), Math.floor(z / 8))?.[plane][sampleIndexInBrick(x, y, z)];
  const amountAt = (corner: Vec3): number => read("amounts", corner) ?? 0;
  if (grid.all.size === 0 || !cornersOf(ground.cellSize, point).some(amountAt) || ground.isSolid(point))
    return 0;
  let [sum, weights] = [0, 0];
  for (const corner of airAround(ground, point)) {
    // Smoke is as thick right over water as a little higher.
    if (read("kinds", corner) === ROCK) continue;
    sum += corner.weight * Math.min(Math.max(amountAt(corner) / FULL, 0), 1);
    weights += corner.weight;
  }
  return sum && Math.fround(sum / weights);
}
