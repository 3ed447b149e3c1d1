/** Where to put something that has ended up in the ground, or beyond it. */
import { along, lengthOf, type Vec3 } from "../base/geometry.js";
import type { Ground } from "./ground.js";
import { castRay } from "./raycast.js";

/** On ground steeper than 60°, the nearest air is to the side. */
const CLIFF_NORMAL_Y = 0.5;
const UP: Vec3 = { x: 0, y: 1, z: 0 };
/** Each ring of the search is this much wider than the last. */
const RING_GROWTH = 1.2;

const SHIFT_STEPS = 6;
const SHIFT_MARGIN = 0.05;

export interface Escape {
  readonly position: Vec3;
  /** Of the ground there. */
  readonly normal: Vec3;
}

/** The room that something needs around its centre. */
export interface Room {
  /** How high over a floor it is best put. */
  readonly lift: number;
  /** The least below it and above it, and to each side. */
  readonly height: number;
  readonly width: number;
}

/** Toward the 26 neighbours in a grid, upward ones first. */
export function* directions(): Generator<Vec3> {
  for (const y of [1, 0, -1]) {
    for (const z of [0, 1, -1]) {
      for (const x of [0, 1, -1]) {
        const length = lengthOf(x, y, z);
        if (length > 0) yield { x: x / length, y: y / length, z: z / length };
      }
    }
  }
}

/** A place straight above or below a point in the air, clear of the floor, the roof and the walls. */
function findRoom(ground: Ground, point: Vec3, { lift, height, width }: Room): Escape | undefined {
  const { x, z } = point;
  const floor = ground.floorAt(x, z, point.y);
  if (floor.isAbove) return undefined;
  const floorY = floor.y;
  const normal = ground.normalAt(x, z, point.y);
  const lowest = floorY + lift / Math.max(normal.y, CLIFF_NORMAL_Y);
  const reach = Math.max(lowest, point.y) + height - point.y;
  const roof = castRay(ground, { origin: { x, y: point.y + 1e-4, z }, direction: UP }, reach);
  const y = Math.min(Math.max(lowest, point.y), (roof?.point.y ?? Infinity) - height);
  if (y < floorY + height) return undefined;

  const isOpen = (dx: number, dz: number): boolean => !ground.isSolid({ x: x + dx, y, z: z + dz });
  if (!(isOpen(width, 0) && isOpen(-width, 0) && isOpen(0, width) && isOpen(0, -width))) return undefined;
  return { position: { x, y, z }, normal };
}

/** Onto the height surface, for a point under it. */
function surfaceFrom(ground: Ground, point: Vec3, clearance: number): Escape {
  const surface = ground.heightAt(point.x, point.z);
  const normal = ground.normalAt(point.x, point.z);
  if (normal.y < CLIFF_NORMAL_Y) {
    const position = along(point, normal, (surface - point.y) * normal.y + clearance);
    if (!ground.isSolid(position)) return { position, normal };
  }
  return {
    position: { x: point.x, y: surface + clearance / Math.max(normal.y, CLIFF_NORMAL_Y), z: point.z },
    normal,
  };
}

/**
 * For a point deeper than `allowedDepth` in the ground: the nearest place with room for it. Always going up would put a
 * caver on top of the mountain. If the point was in the air in `earlier` ground, the way out crosses none of that ground.
 */
export function nearestAir(
  ground: Ground,
  point: Vec3,
  room: Room,
  { allowedDepth = 0, earlier = ground }: { allowedDepth?: number; earlier?: Ground } = {},
): Escape | undefined {
  if (!ground.isSolid(point)) return undefined;
  const { x, y, z } = point;
  const floorY = ground.heightAt(x, z, y);
  if (floorY - y <= allowedDepth) return undefined;

  const depth = ground.heightAt(x, z) - y;
  const around = { minX: x - depth, minZ: z - depth, maxX: x + depth, maxZ: z + depth };
  if (ground.isPlainIn(around)) return surfaceFrom(ground, point, room.lift);

  const wasFree = !earlier.isSolid(point);
  const isOpen = (direction: Vec3, reach: number): boolean =>
    !wasFree || !castRay(earlier, { origin: point, direction }, reach);
  const above = findRoom(ground, { x, y: floorY, z }, room);
  const furthest = above && isOpen(UP, floorY - y) ? floorY - y : depth + room.height;
  for (
    let reach = ground.cellSize;
    reach < furthest;
    reach = Math.max(reach * RING_GROWTH, reach + ground.cellSize)
  ) {
    for (const direction of directions()) {
      const probe = along(point, direction, reach);
      if (reach <= allowedDepth && !ground.isSolid(probe)) return undefined;
      const escape = findRoom(ground, probe, room);
      if (escape && isOpen(direction, reach)) return escape;
    }
  }
  return above ?? surfaceFrom(ground, point, room.lift);
}

/**
 * For a body that the ground has grown into, since `earlier`, at some of these points: the shift that frees all of them.
 * It is upward if that will do, and no longer than `reach`.
 */
export function shiftClear(
  ground: Ground,
  earlier: Ground,
  points: readonly Vec3[],
  reach: number,
): Vec3 | undefined {
  const buried = points.filter((point) => ground.isSolid(point));
  if (buried.every((point) => earlier.isSolid(point))) return undefined;
  const frees = (direction: Vec3, distance: number): boolean =>
    [...buried, ...points].every((point) => !ground.isSolid(along(point, direction, distance)));
  const shift = (direction: Vec3, distance: number): Vec3 => along({ x: 0, y: 0, z: 0 }, direction, distance);

  const lift = Math.max(...buried.map(({ x, y, z }) => ground.heightAt(x, z, y) - y)) + SHIFT_MARGIN;
  if (lift <= reach && frees(UP, lift)) return shift(UP, lift);
  for (let step = 1; step <= SHIFT_STEPS; step++) {
    const distance = (reach * step * step) / (SHIFT_STEPS * SHIFT_STEPS);
    for (const direction of directions()) if (frees(direction, distance)) return shift(direction, distance);
  }
  return undefined;
}

/** For a ball that moved in a line from the air into the ground, or through it: where it touches instead. */
export function firstTouch(ground: Ground, from: Vec3, to: Vec3, radius: number): Escape | undefined {
  const [x, y, z] = [to.x - from.x, to.y - from.y, to.z - from.z];
  const length = lengthOf(x, y, z);
  if (length === 0 || ground.isSolid(from)) return undefined;
  const direction = { x: x / length, y: y / length, z: z / length };
  const hit = castRay(ground, { origin: from, direction }, length);
  if (!hit) return undefined;

  // In a narrow gully, stepping off one side may mean stepping into the other.
  const position = along(hit.point, hit.normal, radius);
  return { position: ground.isSolid(position) ? from : position, normal: hit.normal };
}
