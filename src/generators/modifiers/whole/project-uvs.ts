import * as v from "valibot";
import { cross, lengthOf, type Vec3 } from "../../../base/geometry.js";
import type { MeshGeometry } from "../../../base/mesh-geometry.js";
import { fields, oneOf } from "../../../base/schema.js";
import { add, sideOf, unit, UP, vector, ORIGIN } from "../../vector.js";
import { CornerBuilder, UV } from "../corner-builder.js";
import { center, direction, radians, size } from "../keys.js";

export const projectUvsSchema = fields({
  /** Replaces the UVs. It splits vertices where the new UVs have seams. */
  op: v.literal("projectUvs"),
  /** "planar" projects along one line. "box" projects each triangle along the axis that it faces most. "spherical" maps longitude and latitude. Default "box". */
  projection: v.optional(oneOf(["planar", "box", "spherical"]), "box"),
  /** Metres for one repeat of the texture. For "spherical", the share of the whole way round. Default 1. */
  size: v.optional(size(), 1),
  /** Where u and v are 0, or the centre of the sphere. Default: the mesh's origin. */
  center: center(),
  /** For "planar", the side from which the texture is seen. For "spherical", the pole at which v is greatest. Default: up. */
  normal: v.optional(direction(), { x: 0, y: 1, z: 0 }),
  /** Turns the UVs. Default 0. */
  rotation: v.optional(radians(), 0),
});

/** Gets x, y and z of a triangle's corners, and writes u and v of each. */
type Projection = (points: Float64Array, uvs: Float64Array) => void;

const along = ({ x, y, z }: Vec3, points: Float64Array, corner: number): number =>
  x * points[3 * corner] + y * points[3 * corner + 1] + z * points[3 * corner + 2];

/** To the right and upward, for someone who looks at a plane from the side of its normal. */
export function planeAxesOf(normal: Vec3): [Vec3, Vec3] {
  const isLevel = normal.x * normal.x + normal.z * normal.z <= 1e-12;
  const right = add(ORIGIN, sideOf(normal), isLevel ? 1 : -1);
  return [right, cross(right, normal)];
}

function planar(normal: Vec3): Projection {
  const [right, up] = planeAxesOf(normal);
  return (points, uvs) => {
    for (let corner = 0; corner < 3; corner++) {
      uvs[2 * corner] = along(right, points, corner);
      uvs[2 * corner + 1] = along(up, points, corner);
    }
  };
}

function box(): Projection {
  const sides = [vector(1, 0, 0), UP, vector(0, 0, 1)].flatMap((axis) => [
    planar(axis),
    planar(add(ORIGIN, axis, -1)),
  ]);
  return (p, uvs) => {
    const x = (p[7] - p[1]) * (p[5] - p[2]) - (p[8] - p[2]) * (p[4] - p[1]);
    const y = (p[8] - p[2]) * (p[3] - p[0]) - (p[6] - p[0]) * (p[5] - p[2]);
    const z = (p[6] - p[0]) * (p[4] - p[1]) - (p[7] - p[1]) * (p[3] - p[0]);
    // Rounding must not send the triangles of a face at 45 degrees to different sides.
    const least = 0.999 * Math.max(Math.abs(x), Math.abs(y), Math.abs(z));
    const side =
      Math.abs(y) >= least ? 2 + Number(y < 0) : Math.abs(x) >= least ? Number(x < 0) : 4 + Number(z < 0);
    sides[side](p, uvs);
  };
}

function spherical(pole: Vec3): Projection {
  const [right, ahead] = planeAxesOf(pole);
  return (points, uvs) => {
    let first = NaN;
    let sum = 0;
    let count = 0;
    for (let corner = 0; corner < 3; corner++) {
      const x = along(right, points, corner);
      const y = along(pole, points, corner);
      const z = along(ahead, points, corner);
      const level = lengthOf(x, 0, z);
      uvs[2 * corner + 1] = 0.5 + Math.atan2(y, level) / Math.PI;
      uvs[2 * corner] = NaN;
      if (level <= 1e-6 * Math.abs(y)) continue;
      const u = 0.5 + Math.atan2(z, x) / (2 * Math.PI);
      if (count++ === 0) first = u;
      // A triangle takes the short way round.
      sum += uvs[2 * corner] = u - Math.round(u - first);
    }
    const mean = count > 0 ? sum / count : 0.5;
    // A pole has every longitude, so it takes that of the triangle's other corners.
    for (let at = 0; at < 6; at += 2) uvs[at] = (Number.isNaN(uvs[at]) ? mean : uvs[at]) - Math.floor(mean);
  };
}

export function projectUvs(
  mesh: MeshGeometry,
  options: v.InferOutput<typeof projectUvsSchema>,
): MeshGeometry {
  const { projection, center, rotation, size } = options;
  const project = { planar, box, spherical }[projection](unit(options.normal));
  const [sine, cosine] = [Math.sin(rotation) / size, Math.cos(rotation) / size];
  const builder = new CornerBuilder(mesh.positions.length / 3);
  const indices = new Uint32Array(mesh.indices.length);
  const [points, uvs] = [new Float64Array(9), new Float64Array(6)];
  for (let at = 0; at < indices.length; at += 3) {
    for (let corner = 0; corner < 3; corner++) {
      const from = 3 * mesh.indices[at + corner];
      points[3 * corner] = mesh.positions[from] - center.x;
      points[3 * corner + 1] = mesh.positions[from + 1] - center.y;
      points[3 * corner + 2] = mesh.positions[from + 2] - center.z;
    }
    project(points, uvs);
    for (let corner = 0; corner < 3; corner++) {
      builder.copy(mesh, mesh.indices[at + corner]);
      builder.corner[UV] = uvs[2 * corner] * cosine - uvs[2 * corner + 1] * sine;
      builder.corner[UV + 1] = uvs[2 * corner] * sine + uvs[2 * corner + 1] * cosine;
      indices[at + corner] = builder.add(mesh.indices[at + corner]);
    }
  }
  return { ...mesh, ...builder.finish(mesh.colors !== undefined), indices };
}
