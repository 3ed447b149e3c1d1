/** Babylon's shapes as arrays, and measures of a mesh that use none of the package's code. */
import { CreateBoxVertexData } from "@babylonjs/core/Meshes/Builders/boxBuilder.js";
import { CreateCapsuleVertexData } from "@babylonjs/core/Meshes/Builders/capsuleBuilder.js";
import { CreateCylinderVertexData } from "@babylonjs/core/Meshes/Builders/cylinderBuilder.js";
import { CreateGroundVertexData } from "@babylonjs/core/Meshes/Builders/groundBuilder.js";
import { CreateIcoSphereVertexData } from "@babylonjs/core/Meshes/Builders/icoSphereBuilder.js";
import { CreateSphereVertexData } from "@babylonjs/core/Meshes/Builders/sphereBuilder.js";
import { CreateTorusVertexData } from "@babylonjs/core/Meshes/Builders/torusBuilder.js";

const shape =
  (create, defaults) =>
  ({ at: [x, y, z] = [0, 0, 0], ...options } = {}) => {
    const { positions, normals, uvs, indices } = create({ ...defaults, ...options });
    return { positions, normals, uvs, indices, origin: { x, y, z } };
  };

export const shapes = {
  box: shape(CreateBoxVertexData, {}),
  sphere: shape(CreateSphereVertexData, { segments: 8 }),
  cylinder: shape(CreateCylinderVertexData, { height: 1, tessellation: 16 }),
  cone: shape(CreateCylinderVertexData, { height: 1, diameterTop: 0, tessellation: 16 }),
  torus: shape(CreateTorusVertexData, { diameter: 1, thickness: 0.4, tessellation: 12 }),
  capsule: shape(CreateCapsuleVertexData, {
    height: 1.2,
    radius: 0.3,
    tessellation: 12,
    subdivisions: 2,
    capSubdivisions: 4,
  }),
  icosphere: shape(CreateIcoSphereVertexData, { radius: 0.5, subdivisions: 2 }),
};
export const ground = shape(CreateGroundVertexData, { width: 2, height: 2, subdivisions: 8 });

export const rowsOf = (list, size = 3) =>
  Array.from({ length: list.length / size }, (_, row) =>
    Array.from(list.slice(size * row, size * (row + 1))),
  );
export const minus = (a, b) => a.map((part, axis) => part - b[axis]);
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const gapOf = (a, b) => Math.hypot(...minus(a, b));

/** Its length is the triangle's area. */
export function faceOf([a, b, c]) {
  const [u, v] = [minus(c, a), minus(b, a)];
  return [0, 1, 2].map(
    (axis) => (u[(axis + 1) % 3] * v[(axis + 2) % 3] - u[(axis + 2) % 3] * v[(axis + 1) % 3]) / 2,
  );
}

export function trianglesOf({ positions, indices }) {
  const points = rowsOf(positions);
  return rowsOf(indices).map((corners) => corners.map((vertex) => points[vertex]));
}

export const volumeOf = (mesh) =>
  trianglesOf(mesh).reduce((sum, one) => sum + dot(one[0], faceOf(one)) / 3, 0);
export const areaOf = (mesh) => trianglesOf(mesh).reduce((sum, one) => sum + Math.hypot(...faceOf(one)), 0);

/** Edges that no other runs back along. Points must agree in every bit, but for rounding noise about 0. */
export function countOpenEdges(mesh) {
  const keys = rowsOf(mesh.positions).map((point) =>
    point.map((part) => (Math.abs(part) < 1e-12 ? 0 : Math.fround(part))).join(),
  );
  const balance = new Map();
  for (const corners of rowsOf(mesh.indices))
    corners.forEach((vertex, at) => {
      const [from, to] = [keys[vertex], keys[corners[(at + 1) % 3]]];
      const key = from < to ? `${from} ${to}` : `${to} ${from}`;
      if (from !== to) balance.set(key, (balance.get(key) ?? 0) + (from < to ? 1 : -1));
    });
  return [...balance.values()].reduce((sum, count) => sum + Math.abs(count), 0);
}

/** The least cosine between a triangle and the normals of its corners. */
export function worstNormalOf(mesh) {
  const normals = rowsOf(mesh.normals);
  return trianglesOf(mesh).reduce((worst, triangle, index) => {
    const face = faceOf(triangle);
    const area = Math.hypot(...face);
    const cosines = [0, 1, 2].map((corner) => dot(face, normals[mesh.indices[3 * index + corner]]) / area);
    return area > 1e-6 ? Math.min(worst, ...cosines) : worst;
  }, 1);
}
