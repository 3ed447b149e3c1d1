/** The way along a surface between two of its points. A straight line would dive under an edge, and leave a gap in the paint. */
import { along, between, clamp, cross, distanceBetween, dot, type Vec3 } from "../../base/geometry.js";
import { vectorAt } from "../deform/placement.js";
import { visitTriangles, type Capsule, type Easel } from "./dab.js";

/** A line may stray from the surface by this share of the brush's radius. */
const SAG = 0.1;
const MOST_HALVINGS = 6;

function nearestOnLine(from: Vec3, to: Vec3, point: Vec3): Vec3 {
  const line = between(from, to);
  return along(from, line, clamp(dot(between(from, point), line) / dot(line, line) || 0, 0, 1));
}

/** One of these is the triangle's nearest point. */
function candidatesOn(corners: readonly Vec3[], point: Vec3): Vec3[] {
  const [a, b, c] = corners;
  const normal = cross(between(a, b), between(a, c));
  const isOver = corners.every(
    (corner, at) => dot(cross(between(corner, corners[(at + 1) % 3]), between(corner, point)), normal) > 0,
  );
  if (isOver) return [along(point, normal, -dot(between(a, point), normal) / dot(normal, normal))];
  return corners.map((corner, at) => nearestOnLine(corner, corners[(at + 1) % 3], point));
}

function nearestOnMesh(easel: Easel, point: Vec3, reach: number, normal: Vec3 | undefined): Vec3 {
  const { mesh, placement } = easel;
  let [best, least] = [point, reach];
  visitTriangles(easel, { from: point, center: point, radius: reach, normal }, (at) => {
    const corners = [0, 1, 2].map((corner) =>
      placement.pointToWorld(along(mesh.origin, vectorAt(mesh.positions, mesh.indices[at + corner]), 1)),
    );
    for (const candidate of candidatesOn(corners, point)) {
      const gap = distanceBetween(candidate, point);
      if (gap < least) [best, least] = [candidate, gap];
    }
  });
  return best;
}

/** The capsule as one or more that lie on the surface. */
export function followSurface(easel: Easel, capsule: Capsule, halvings = 0): Capsule[] {
  const { from, center, radius, normal } = capsule;
  const half = distanceBetween(from, center) / 2;
  if (half <= 2 * SAG * radius || halvings === MOST_HALVINGS) return [capsule];
  const middle = along(from, between(from, center), 0.5);
  // Most lines lie on the surface already, which a small search shows.
  if (nearestOnMesh(easel, middle, SAG * radius, normal) !== middle) return [capsule];
  const lifted = nearestOnMesh(easel, middle, half, normal);
  if (lifted === middle) return [capsule];
  return [
    ...followSurface(easel, { ...capsule, center: lifted }, halvings + 1),
    ...followSurface(easel, { ...capsule, from: lifted }, halvings + 1),
  ];
}
