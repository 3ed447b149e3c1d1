import type { Area } from "./geometry.js";

/** A place on the map. */
export interface Vec2 {
  readonly x: number;
  readonly z: number;
}

export function distanceToSegment(x: number, z: number, from: Vec2, to: Vec2): number {
  const alongX = to.x - from.x;
  const alongZ = to.z - from.z;
  const square = alongX * alongX + alongZ * alongZ;
  const t = square > 1e-18 ? ((x - from.x) * alongX + (z - from.z) * alongZ) / square : 0;
  const share = Math.max(0, Math.min(t, 1));
  const dx = x - from.x - share * alongX;
  const dz = z - from.z - share * alongZ;
  return Math.sqrt(dx * dx + dz * dz);
}

/** Below zero inside, by the even-odd rule. The corners may run either way round. */
export function distanceToPolygon(x: number, z: number, corners: readonly Vec2[]): number {
  let nearest = Infinity;
  let isInside = false;
  let from = corners[corners.length - 1];
  for (const to of corners) {
    nearest = Math.min(nearest, distanceToSegment(x, z, from, to));
    if (from.z > z !== to.z > z && x < from.x + ((to.x - from.x) * (z - from.z)) / (to.z - from.z)) {
      isInside = !isInside;
    }
    from = to;
  }
  return isInside ? -nearest : nearest;
}

export function boundsOf(corners: readonly Vec2[]): Area {
  const [xs, zs] = [corners.map(({ x }) => x), corners.map(({ z }) => z)];
  return { minX: Math.min(...xs), minZ: Math.min(...zs), maxX: Math.max(...xs), maxZ: Math.max(...zs) };
}
