/** The points of a stone's convex hull. */
import { along, between, dot, type Vec3 } from "../../base/geometry.js";

/** The vertices that lie furthest out in each of 26 directions. Their hull is a little smaller than the stone, and quick to make. */
function cornersOf(positions: Float32Array): Vec3[] {
  const corners = new Set<number>();
  for (let direction = 0; direction < 27; direction++) {
    const [x, y, z] = [
      (direction % 3) - 1,
      (Math.floor(direction / 3) % 3) - 1,
      Math.floor(direction / 9) - 1,
    ];
    let furthest = 0;
    for (let at = 0, most = -Infinity; at < positions.length; at += 3) {
      const reach = x * positions[at] + y * positions[at + 1] + z * positions[at + 2];
      if (reach <= most) continue;
      furthest = at;
      most = reach;
    }
    corners.add(furthest);
  }
  return Array.from(corners, (at) => ({ x: positions[at], y: positions[at + 1], z: positions[at + 2] }));
}

/** Cracks are uneven, so each point is moved back into the cell of the stone's own site. Hulls that overlapped would spring apart. */
export function hullOf(positions: Float32Array, site: Vec3, others: readonly Vec3[]): Float32Array {
  const points = cornersOf(positions).flatMap((point) => {
    for (const other of others) {
      const way = between(site, other);
      const beyond = dot(between(site, point), way) / dot(way, way) - 0.5;
      if (beyond > 0) point = along(point, way, -beyond);
    }
    return [point.x, point.y, point.z];
  });
  return Float32Array.from(points);
}
