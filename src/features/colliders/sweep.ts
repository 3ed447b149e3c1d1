import { growArea, type Area } from "../../base/geometry.js";
import type { Vec2 } from "../../base/polygon.js";

/** On the map, all that a square passes over on a straight way: what a ray, a cast or a body's step can touch. */
export interface Sweep {
  readonly from: Vec2;
  readonly to: Vec2;
  /** Half of the square's side. */
  readonly radius: number;
}

export function boundsOf({ from, to, radius }: Sweep): Area {
  const [minX, maxX] = from.x < to.x ? [from.x, to.x] : [to.x, from.x];
  const [minZ, maxZ] = from.z < to.z ? [from.z, to.z] : [to.z, from.z];
  return growArea({ minX, minZ, maxX, maxZ }, radius);
}

/** For an area that touches the sweep's bounds: whether the sweep does not pass it by. */
export function crosses({ from, to, radius }: Sweep, { minX, minZ, maxX, maxZ }: Area): boolean {
  const [dx, dz] = [to.x - from.x, to.z - from.z];
  const aside = dx * ((minZ + maxZ) / 2 - from.z) - dz * ((minX + maxX) / 2 - from.x);
  return (
    Math.abs(aside) <=
    Math.abs(dx) * ((maxZ - minZ) / 2 + radius) + Math.abs(dz) * ((maxX - minX) / 2 + radius)
  );
}
