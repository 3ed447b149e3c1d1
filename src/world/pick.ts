/** `pick`: the ground, and what features have on it. */
import type { Vec3 } from "../base/geometry.js";
import type { Feature } from "../features/feature.js";
import type { ScatterItem } from "../features/scatter/items.js";
import type { WorldStructure } from "../features/structures/placed-structure.js";
import type { Ground } from "../ground/ground.js";
import { checkRay, hitGround, type RayQuery } from "./raycast.js";

/** Where a ray meets something solid. `kind` says what, and the key that goes with it says which. */
export type WorldHit = {
  /** On the surface, or the ray's origin if that is inside. */
  readonly point: Vec3;
  /** Of unit length. */
  readonly normal: Vec3;
  /** From the ray's origin, in metres. */
  readonly distance: number;
} & (
  | { readonly kind: "ground"; readonly material: string }
  | { readonly kind: "item"; readonly item: ScatterItem }
  | { readonly kind: "structure"; readonly structure: WorldStructure }
);

export function pickWorld(ground: Ground, features: readonly Feature[], query: RayQuery): WorldHit | null {
  const ray = checkRay(query);
  const onGround = hitGround(ground, ray);
  let hit: WorldHit | null = onGround && { kind: "ground", ...onGround };
  for (const feature of features) hit = feature.pick?.(ground, ray, hit?.distance ?? ray.range) ?? hit;
  return hit;
}
