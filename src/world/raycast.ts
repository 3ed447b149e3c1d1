/** `raycast` at the public edge. */
import type { Ground } from "../ground/ground.js";
import { materialInGround } from "../ground/materials.js";
import { castRay } from "../ground/raycast.js";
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

export function raycastGround(
  ground: Ground,
  origin: Vec3,
  direction: Vec3,
  maxDistance = DEFAULT_RAY_RANGE,
): GroundHit | null {
  const ray = {
    origin: checkVector("origin", origin),
    direction: toUnit(checkVector("direction", direction, checkFinite)),
  };
  if (Number.isNaN(ray.direction.x))
    throw new WorldError("invalid-argument", "direction must have a length, got (0, 0, 0).");
  const range = checkNumber("maxDistance", checkFinite("maxDistance", maxDistance), 0, Infinity);
  const hit = castRay(
    ground,
    ray,
    Math.min(range, MAX_RAY_RANGE / lengthOf(ray.direction.x, 0, ray.direction.z)),
  );
  return (
    hit && { ...hit, material: ground.terrain.recipe.materials[materialInGround(ground, hit.point)].name }
  );
}
