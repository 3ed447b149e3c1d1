/** Paints by each texel's place in the world, so the UVs' seams and stretch do not show. */
import { along, between, dot, type Vec3 } from "../../base/geometry.js";
import type { MeshGeometry } from "../../base/mesh-geometry.js";
import { smoothStep } from "../../base/portable.js";
import { scaled, vectorAt, type Placement } from "../deform/placement.js";
import type { Canvas } from "./canvas.js";
import type { UvLayout } from "./uv-layout.js";

/** A face that turns further from the brush than about 100° is the back of something. So the faces of a box are not. */
const BACK_COSINE = -0.2;

export interface Capsule {
  readonly from: Vec3;
  readonly center: Vec3;
  readonly normal?: Vec3 | undefined;
  readonly radius: number;
  readonly opacity: number;
  readonly hardness: number;
}

export interface Easel {
  readonly mesh: MeshGeometry;
  readonly placement: Placement;
  readonly layout: UvLayout;
  readonly canvas: Canvas;
  readonly size: number;
}

/** Whether the triangle lies wholly to one side of a span on that axis. */
function isBeside(
  { positions, indices }: MeshGeometry,
  at: number,
  axis: number,
  low: number,
  high: number,
): boolean {
  const a = positions[3 * indices[at] + axis];
  const b = positions[3 * indices[at + 1] + axis];
  const c = positions[3 * indices[at + 2] + axis];
  return (a < low && b < low && c < low) || (a > high && b > high && c > high);
}

/** A texel's way from the capsule's middle is `x` times the first three numbers of `plane`, `y` times the next three, and the rest. */
function fillTriangle(
  { layout, canvas, size }: Easel,
  plane: Float64Array,
  capsule: Capsule,
  half: Vec3,
): void {
  const { triangle, gaps } = layout;
  const { radius, opacity, hardness } = capsule;
  const ax = plane[0];
  const ay = plane[1];
  const az = plane[2];
  const texelSquared = ax * ax + ay * ay + az * az;
  const halfSquared = dot(half, half);
  const reach = radius + Math.sqrt(halfSquared);
  // Even a hard brush fades over one texel, or its rim would be jagged.
  const rim = Math.min(Math.max((1 - hardness) * radius, Math.sqrt(texelSquared), 1e-9), radius);
  for (let y = triangle.firstRow; y <= triangle.lastRow; y++) {
    const bx = plane[3] * y + plane[6];
    const by = plane[4] * y + plane[7];
    const bz = plane[5] * y + plane[8];
    const middle = texelSquared > 0 ? -(ax * bx + ay * by + az * bz) / texelSquared : 0;
    const room = reach * reach - (bx * bx + by * by + bz * bz) + middle * middle * texelSquared;
    if (room <= 0) continue;
    const spread = Math.sqrt(room / texelSquared);
    triangle.findRow(y);
    const row = triangle.wrap(y);
    const last = Math.min(triangle.last, middle + spread);
    for (let x = Math.max(triangle.first, Math.ceil(middle - spread)); x <= last; x++) {
      const column = triangle.wrap(x);
      if (triangle.gapAt(x, y) > gaps[row * size + column]) continue;
      let px = ax * x + bx;
      let py = ay * x + by;
      let pz = az * x + bz;
      if (halfSquared > 0) {
        const share = Math.max(Math.min((px * half.x + py * half.y + pz * half.z) / halfSquared, 1), -1);
        px -= share * half.x;
        py -= share * half.y;
        pz -= share * half.z;
      }
      const inside = radius - Math.sqrt(px * px + py * py + pz * pz);
      if (inside > 0) canvas.blend(column, row, (255 * opacity * smoothStep(inside / rim) + 0.5) | 0);
    }
  }
}

/** Gives the place in the indices of each triangle that may reach into the capsule, and that does not face away. */
export function visitTriangles(
  { mesh, placement }: Easel,
  { from, center, radius, normal }: Omit<Capsule, "opacity" | "hardness">,
  visit: (at: number) => void,
): void {
  const { normals, indices, origin } = mesh;
  const [start, end] = [from, center].map((point) => between(origin, placement.pointToMesh(point)));
  const [[minX, maxX], [minY, maxY], [minZ, maxZ]] = (["x", "y", "z"] as const).map((axis) => {
    const reach = radius * placement.unitsPerMetre[axis];
    return [Math.min(start[axis], end[axis]) - reach, Math.max(start[axis], end[axis]) + reach];
  });
  for (let at = 0; at < indices.length; at += 3) {
    if (
      isBeside(mesh, at, 0, minX, maxX) ||
      isBeside(mesh, at, 1, minY, maxY) ||
      isBeside(mesh, at, 2, minZ, maxZ)
    )
      continue;
    if (normal) {
      const two = along(vectorAt(normals, indices[at]), vectorAt(normals, indices[at + 1]), 1);
      const facing = placement.normalToWorld(along(two, vectorAt(normals, indices[at + 2]), 1));
      if (dot(facing, normal) < BACK_COSINE) continue;
    }
    visit(at);
  }
}

export function paintCapsule(easel: Easel, capsule: Capsule): void {
  const { mesh, placement, layout } = easel;
  const { positions, indices, uvs, origin } = mesh;
  const half = scaled(between(capsule.from, capsule.center), 0.5);
  const middle = between(origin, placement.pointToMesh(along(capsule.from, half, 1)));
  const { weights } = layout.triangle;
  const plane = new Float64Array(9);
  visitTriangles(easel, capsule, (at) => {
    if (!layout.triangle.load(uvs, indices, at)) return;
    plane.fill(0);
    for (let corner = 0; corner < 3; corner++) {
      const way = placement.vectorToWorld(between(middle, vectorAt(positions, indices[at + corner])));
      for (let term = 0; term < 3; term++) {
        const weight = weights[3 * corner + term];
        plane[3 * term] += weight * way.x;
        plane[3 * term + 1] += weight * way.y;
        plane[3 * term + 2] += weight * way.z;
      }
    }
    fillTriangle(easel, plane, capsule, half);
  });
}
