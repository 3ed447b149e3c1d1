/** Where faces of the two meshes are flush but for rounding, a Boolean leaves a skin or a gap without thickness. */
import { between, cross, dot, type Vec3 } from "../../base/geometry.js";
import { vectorAt } from "../deform/placement.js";
import { unit } from "../vector.js";
import type { ManifoldMesh } from "./load-manifold.js";

/** Faces are sorted by their normals, in steps of one over this. */
const STEPS = 101;
/** The second mesh's faces that one of the first is compared with. */
const MAX_COMPARED = 64;

/** A number for the plane of the triangle, seen from its front or (-1) its back. -1 for a sliver. */
function planeOf(
  { vertProperties: points, triVerts }: ManifoldMesh,
  at: number,
  side: number,
  reach: number,
): number {
  const a = 3 * triVerts[at];
  const b = 3 * triVerts[at + 1];
  const c = 3 * triVerts[at + 2];
  const ux = points[b] - points[a];
  const uy = points[b + 1] - points[a + 1];
  const uz = points[b + 2] - points[a + 2];
  const vx = points[c] - points[a];
  const vy = points[c + 1] - points[a + 1];
  const vz = points[c + 2] - points[a + 2];
  const x = uy * vz - uz * vy;
  const y = uz * vx - ux * vz;
  const z = ux * vy - uy * vx;
  const square = x * x + y * y + z * z;
  if (square <= 100 * reach * reach * (ux * ux + uy * uy + uz * uz + vx * vx + vy * vy + vz * vz)) return -1;
  const scale = side / Math.sqrt(square);
  const offset = ((x * points[a] + y * points[a + 1] + z * points[a + 2]) * scale) / (1000 * reach);
  // The steps are shifted, so that no round number lies between two of them.
  const stepOf = (part: number): number => Math.floor(part * scale * STEPS + 0.37) & 255;
  return (
    (stepOf(x) | (stepOf(y) << 8) | (stepOf(z) << 16)) ^
    (Math.imul(Math.floor(offset + 0.37), 0x9e3779b1) >>> 2)
  );
}

/** Whether the middle of `other` lies on the triangle. */
function covers([a, b, c]: Vec3[], other: Vec3[], reach: number): boolean {
  const normal = unit(cross(between(a, b), between(a, c)));
  const heightOver = (start: Vec3, way: Vec3): number =>
    other.reduce((sum, point) => sum + dot(between(start, point), way), 0) / 3;
  const isInside = (from: Vec3, to: Vec3): boolean =>
    heightOver(from, unit(cross(normal, between(from, to)))) >= 0;
  return Math.abs(heightOver(a, normal)) <= reach && isInside(a, b) && isInside(b, c) && isInside(c, a);
}

/** Whether a face of the first mesh lies back to back with one of the second, whose `faceID` starts at `firstFace`. */
export function hasSkin(result: ManifoldMesh, firstFace: number, reach: number): boolean {
  const { vertProperties, triVerts, faceID } = result;
  const planes = new Map<number, number[]>();
  for (let triangle = 0; triangle < faceID.length; triangle++) {
    const plane = faceID[triangle] >= firstFace ? planeOf(result, 3 * triangle, -1, reach) : -1;
    if (plane >= 0 && !planes.get(plane)?.push(triangle)) planes.set(plane, [triangle]);
  }
  const cornersOf = (triangle: number): Vec3[] =>
    [0, 1, 2].map((at) => vectorAt(vertProperties, triVerts[3 * triangle + at]));
  for (let triangle = 0; triangle < faceID.length; triangle++) {
    const others = faceID[triangle] < firstFace && planes.get(planeOf(result, 3 * triangle, 1, reach));
    if (!others) continue;
    const own = cornersOf(triangle);
    const touches = (other: Vec3[]): boolean => covers(own, other, reach) || covers(other, own, reach);
    if (others.slice(0, MAX_COMPARED).map(cornersOf).some(touches)) return true;
  }
  return false;
}
