/** `raycast` at the public edge. */
import type { Ground } from "../ground/ground.js";
import { materialInGround } from "../ground/materials.js";
import { castRay, type Ray } from "../ground/raycast.js";
import { checkFinite, checkNumber, checkVector } from "../base/arguments.js";
import { WorldError } from "../base/errors.js";
import { lengthOf, toUnit, type Vec3 } from "../base/geometry.js";

const DEFAULT_RAY_RANGE = 10_000;
const MAX_RAY_RANGE = 100_000;

/** Where a ray meets the ground. */
export interface GroundHit {
  /** On the surface, or the ray's origin if that is inside the ground. */
  readonly point: Vec3;
  /** Of unit length. */
  readonly normal: Vec3;
  /** From the ray's origin, in metres. */
  readonly distance: number;
  /** The name of the material there. */
  readonly material: string;
}

/** A ray as the game gives it. */
export interface RayQuery {
  readonly origin: Vec3;
  readonly direction: Vec3;
  readonly maxDistance: number | undefined;
}

export function checkRay(query: RayQuery): Ray & { readonly range: number } {
  const { maxDistance = DEFAULT_RAY_RANGE } = query;
  const origin = checkVector("origin", query.origin);
  const direction = toUnit(checkVector("direction", query.direction, checkFinite));
  if (Number.isNaN(direction.x))
    throw new WorldError("invalid-argument", "direction must have a length, got (0, 0, 0).");
  const range = checkNumber("maxDistance", checkFinite("maxDistance", maxDistance), 0, Infinity);
  return { origin, direction, range: Math.min(range, MAX_RAY_RANGE / lengthOf(direction.x, 0, direction.z)) };
}

export function hitGround(ground: Ground, ray: Ray & { readonly range: number }): GroundHit | null {
  const hit = castRay(ground, ray, ray.range);
  return (
    hit && { ...hit, material: ground.terrain.recipe.materials[materialInGround(ground, hit.point)].name }
  );
}
