/** All rays are parallel, so they are points in a picture of the target that is taken along them. */
import Flatbush from "flatbush";
import * as v from "valibot";
import { between, cross, dot, lengthOf, type Vec3 } from "../../../base/geometry.js";
import { fields, flag } from "../../../base/schema.js";
import { sideOf, unit } from "../../vector.js";
import { X, Y, Z, type Context, type Step } from "../block.js";
import { direction, distance, masked, metres, otherMesh } from "../keys.js";

/** As a share of a triangle. A ray on an edge must meet one of its two triangles. */
const SLACK = 1e-6;

export const fitSchema = fields({
  /** Moves each vertex along a ray, onto another mesh. A vertex whose ray misses stays. */
  op: v.literal("fit"),
  /** The target. */
  other: otherMesh(),
  /** Of the rays. Default: down. */
  direction: v.optional(direction(), { x: 0, y: -1, z: 0 }),
  /** A hit that is further away counts as a miss. Default: no limit. */
  maxDistance: v.optional(distance()),
  /** Also looks backward, and takes the nearer hit. Default false. */
  bothWays: v.optional(flag(), false),
  /** Left between the vertex and the target, along the target's normal. Default 0. */
  gap: v.optional(metres(), 0),
  /** Rays start from the plane through the mesh's origin, and each vertex keeps its height above that plane. So a solid is not flattened. Default false. */
  keepThickness: v.optional(flag(), false),
  ...masked,
});

const along = ({ x, y, z }: Vec3, a: number, b: number, c: number): number => x * a + y * b + z * c;

export function fit(options: v.InferOutput<typeof fitSchema>, context: Context): Step {
  const { maxDistance = Infinity, bothWays, gap, keepThickness } = options;
  const { origin, positions, normals, indices } = context.read(options.other);
  if (indices.length === 0) return { move() {} };
  const ahead = unit(options.direction);
  const right = sideOf(ahead);
  const up = cross(ahead, right);
  const shift = between(context.mesh.origin, origin);
  const seen = new Float64Array(positions.length);
  [right, up, ahead].forEach((axis, part) => {
    for (let at = 0; at < seen.length; at += 3)
      seen[at + part] = dot(axis, shift) + along(axis, positions[at], positions[at + 1], positions[at + 2]);
  });
  const tree = new Flatbush(indices.length / 3);
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = [3 * indices[at], 3 * indices[at + 1], 3 * indices[at + 2]];
    const [left, low] = [
      Math.min(seen[a], seen[b], seen[c]),
      Math.min(seen[a + 1], seen[b + 1], seen[c + 1]),
    ];
    const [far, high] = [
      Math.max(seen[a], seen[b], seen[c]),
      Math.max(seen[a + 1], seen[b + 1], seen[c + 1]),
    ];
    const margin = SLACK * (far - left + high - low);
    tree.add(left - margin, low - margin, far + margin, high + margin);
  }
  tree.finish();

  const ray = { u: 0.5, w: 0.5, depth: 0.5, hit: 0.5, normalX: 0.5, normalY: 0.5, normalZ: 0.5 };
  const meet = (triangle: number): boolean => {
    const a = 3 * indices[3 * triangle];
    const b = 3 * indices[3 * triangle + 1];
    const c = 3 * indices[3 * triangle + 2];
    const area =
      (seen[b] - seen[a]) * (seen[c + 1] - seen[a + 1]) - (seen[c] - seen[a]) * (seen[b + 1] - seen[a + 1]);
    const u = ray.u - seen[a];
    const w = ray.w - seen[a + 1];
    const ofB = (u * (seen[c + 1] - seen[a + 1]) - (seen[c] - seen[a]) * w) / area;
    const ofC = ((seen[b] - seen[a]) * w - u * (seen[b + 1] - seen[a + 1])) / area;
    const ofA = 1 - ofB - ofC;
    if (!(ofA >= -SLACK && ofB >= -SLACK && ofC >= -SLACK)) return false;
    const hit = ofA * seen[a + 2] + ofB * seen[b + 2] + ofC * seen[c + 2] - ray.depth;
    if ((hit < -SLACK && !bothWays) || Math.abs(hit) > maxDistance || Math.abs(hit) >= Math.abs(ray.hit))
      return false;
    ray.hit = hit;
    ray.normalX = ofA * normals[a] + ofB * normals[b] + ofC * normals[c];
    ray.normalY = ofA * normals[a + 1] + ofB * normals[b + 1] + ofC * normals[c + 1];
    ray.normalZ = ofA * normals[a + 2] + ofB * normals[b + 2] + ofC * normals[c + 2];
    return false;
  };
  return {
    move({ points, count }) {
      for (let at = 0; at < count; at++) {
        ray.u = along(right, points[X + at], points[Y + at], points[Z + at]);
        ray.w = along(up, points[X + at], points[Y + at], points[Z + at]);
        ray.depth = keepThickness ? 0 : along(ahead, points[X + at], points[Y + at], points[Z + at]);
        ray.hit = Infinity;
        tree.search(ray.u, ray.w, ray.u, ray.w, meet);
        if (ray.hit === Infinity) continue;
        const lift = gap / (lengthOf(ray.normalX, ray.normalY, ray.normalZ) || 1);
        points[X + at] += ray.hit * ahead.x + lift * ray.normalX;
        points[Y + at] += ray.hit * ahead.y + lift * ray.normalY;
        points[Z + at] += ray.hit * ahead.z + lift * ray.normalZ;
      }
    },
  };
}
