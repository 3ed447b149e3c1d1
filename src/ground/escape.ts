/** Where to put something that has ended up in the ground, or beyond it. */
import { lengthOf, type Vec3 } from "../math/geometry.js";
import type { Ground } from "./ground.js";
import { castRay } from "./raycast.js";

/** On ground steeper than 60°, the nearest air is to the side. */
const CLIFF_NORMAL_Y = 0.5;

export interface Escape {
  readonly position: Vec3;
  /** Of the ground there. */
  readonly normal: Vec3;
}

function isInAir(ground: Ground, { x, y, z }: Vec3): boolean {
  return y > ground.terrain.ceiling || y >= ground.heightAt(x, z);
}

function along({ x, y, z }: Vec3, direction: Vec3, distance: number): Vec3 {
  return { x: x + direction.x * distance, y: y + direction.y * distance, z: z + direction.z * distance };
}

/** For a point deeper than `allowedDepth` in the ground: a place nearby with `clearance` of air around it. */
export function nearestAir(
  ground: Ground,
  point: Vec3,
  clearance: number,
  allowedDepth = 0,
): Escape | undefined {
  if (point.y > ground.terrain.ceiling) return undefined;
  const surface = ground.heightAt(point.x, point.z);
  if (point.y + allowedDepth >= surface) return undefined;

  const normal = ground.normalAt(point.x, point.z);
  if (normal.y < CLIFF_NORMAL_Y) {
    const position = along(point, normal, (surface - point.y) * normal.y + clearance);
    if (isInAir(ground, position)) return { position, normal };
  }
  return {
    position: { x: point.x, y: surface + clearance / Math.max(normal.y, CLIFF_NORMAL_Y), z: point.z },
    normal,
  };
}

/** For a ball that moved in a line from the air into the ground, or through it: where it touches instead. */
export function firstTouch(ground: Ground, from: Vec3, to: Vec3, radius: number): Escape | undefined {
  const [x, y, z] = [to.x - from.x, to.y - from.y, to.z - from.z];
  const length = lengthOf(x, y, z);
  if (length === 0 || !isInAir(ground, from)) return undefined;
  const direction = { x: x / length, y: y / length, z: z / length };
  const hit = castRay(ground, { origin: from, direction }, length);
  if (!hit) return undefined;

  // In a narrow gully, stepping off one side may mean stepping into the other.
  const position = along(hit.point, hit.normal, radius);
  return { position: isInAir(ground, position) ? position : from, normal: hit.normal };
}
