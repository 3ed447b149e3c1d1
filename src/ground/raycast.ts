/** Rays against the lattice's triangles. Grids are walked as in Amanatides and Woo, "A Fast Voxel Traversal Algorithm" (1987). */
import { along, clamp, MAX_HEIGHT, type Vec3 } from "../base/geometry.js";
import { BRICK_SIDE, columnIndex } from "./brick.js";
import { heightInCell, normalInCell, pastDiagonal } from "./cell.js";
import { PATCH_CELLS } from "./generated-ground.js";
import type { Ground } from "./ground.js";

export interface Ray {
  readonly origin: Vec3;
  /** Of unit length. */
  readonly direction: Vec3;
}

export interface RayHit {
  readonly point: Vec3;
  readonly normal: Vec3;
  readonly distance: number;
}

/** A stretch of a ray, in metres from its origin. */
interface Stretch {
  readonly from: number;
  readonly to: number;
}

/** In metres. */
const ROUNDING = 1e-6;

type SquareVisitor = (x: number, z: number, stretch: Stretch) => RayHit | null;

function exitDistance(square: number, size: number, origin: number, direction: number): number {
  return direction === 0 ? Infinity : ((square + (direction > 0 ? 1 : 0)) * size - origin) / direction;
}

/** Visits the squares of a grid under a stretch of the ray, in order, until one gives a hit. */
function walk(
  { origin, direction }: Ray,
  stretch: Stretch,
  size: number,
  visit: SquareVisitor,
): RayHit | null {
  let { from } = stretch;
  let x = Math.floor((origin.x + direction.x * from) / size);
  let z = Math.floor((origin.z + direction.z * from) / size);
  for (;;) {
    const exitX = exitDistance(x, size, origin.x, direction.x);
    const exitZ = exitDistance(z, size, origin.z, direction.z);
    const to = clamp(Math.min(exitX, exitZ), from, stretch.to);
    const hit = visit(x, z, { from, to });
    if (hit || to >= stretch.to) return hit;
    if (exitX < exitZ) x += Math.sign(direction.x);
    else z += Math.sign(direction.z);
    from = to;
  }
}

/**
 * The ray's clearance is linear on each side of the cell's diagonal, so a hit is where it changes sign.
 * Unlike a test of each triangle, this leaves no gap along their edges.
 */
function hitGrid(
  ground: Ground,
  { origin, direction }: Ray,
  { x, z, isHollow }: { x: number; z: number; isHollow: boolean },
  stretch: Stretch,
): RayHit | null {
  const { cellSize } = ground;
  const corners = ground.cornersOf(x, z);
  const u = (distance: number): number => (origin.x + direction.x * distance) / cellSize - x;
  const v = (distance: number): number => (origin.z + direction.z * distance) / cellSize - z;
  const clearance = (distance: number): number =>
    origin.y + direction.y * distance - heightInCell(corners, u(distance), v(distance));

  const hitBetween = (from: number, to: number): RayHit | null => {
    const [before, after] = [clearance(from), clearance(to)];
    // Over a cave, a ray may rightly run under the height surface.
    if (after > 0 || (isHollow && before < -ROUNDING)) return null;
    const distance = before <= 0 ? from : from + ((to - from) * before) / (before - after);
    const middle = (from + to) / 2;
    return {
      point: along(origin, direction, distance),
      normal: normalInCell(corners, u(middle), v(middle), cellSize),
      distance,
    };
  };

  const { from, to } = stretch;
  const [entering, leaving] = [pastDiagonal(u(from), v(from)), pastDiagonal(u(to), v(to))];
  if (entering * leaving >= 0) return hitBetween(from, to);
  const diagonal = from + ((to - from) * entering) / (entering - leaving);
  return hitBetween(from, diagonal) ?? hitBetween(diagonal, to);
}

function hitColumn(ground: Ground, ray: Ray, x: number, z: number, stretch: Stretch): RayHit | null {
  const meshed = ground.meshedStackAt(Math.floor(x / BRICK_SIDE), Math.floor(z / BRICK_SIDE));
  const column = columnIndex(x, z);
  if (!meshed || meshed.isPlain(column)) return hitGrid(ground, ray, { x, z, isHollow: false }, stretch);

  const onGrid = meshed.opened[column] ? null : hitGrid(ground, ray, { x, z, isHollow: true }, stretch);
  const found = meshed.intersect(column, ray.origin, ray.direction);
  if (!found || found.distance > (onGrid?.distance ?? stretch.to + ROUNDING)) return onGrid;
  const distance = Math.max(found.distance, 0);
  return {
    point: along(ray.origin, ray.direction, distance),
    normal: meshed.normalOf(found.triangle),
    distance,
  };
}

/** The first point of ground within a finite `range`. From inside the ground, that is the origin. */
export function castRay(ground: Ground, ray: Ray, range: number): RayHit | null {
  const { origin, direction } = ray;
  const { ceiling } = ground;
  if (origin.y > ceiling && direction.y >= 0) return null;
  if (ground.isSolid(origin)) {
    return { point: origin, normal: ground.normalAt(origin.x, origin.z, origin.y), distance: 0 };
  }

  // Only the stretch between the highest and the lowest possible ground can hit.
  const distanceTo = (height: number): number => (height - origin.y) / direction.y;
  const from = origin.y > ceiling ? distanceTo(ceiling) : 0;
  const to =
    direction.y === 0 ? range : Math.min(range, distanceTo(direction.y > 0 ? ceiling : -2 * MAX_HEIGHT));
  if (from > to) return null;

  return walk(ray, { from, to }, PATCH_CELLS * ground.cellSize, (patchX, patchZ, stretch) => {
    const lowest = origin.y + direction.y * (direction.y > 0 ? stretch.from : stretch.to);
    if (lowest > ground.highestInPatch(patchX, patchZ)) return null;
    return walk(ray, stretch, ground.cellSize, (x, z, inCell) => hitColumn(ground, ray, x, z, inCell));
  });
}
