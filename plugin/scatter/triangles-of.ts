import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.pure.js";
import { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { invalidArgument } from "../../src/base/arguments.js";
import type { Triangles } from "../../src/features/placement/triangles.js";
import { meshesOf } from "../own-assets.js";

/** A definition is saved as text, and a tenth of a millimetre keeps that short. */
const STEPS_PER_METRE = 1e4;

function readVectors(mesh: AbstractMesh, kind: string): Vector3[] {
  const data = mesh.getVerticesData(kind) ?? [];
  return Array.from({ length: data.length / 3 }, (_, at) => Vector3.FromArray(data, 3 * at));
}

/** Whether its triangles, in its own space, are wound against their normals. That differs between file formats and kinds of scene. */
function isWoundBackward(
  mesh: AbstractMesh,
  points: readonly Vector3[],
  indices: readonly number[],
): boolean {
  const normals = readVectors(mesh, VertexBuffer.NormalKind);
  let agreement = 0;
  for (let at = 0; normals.length > 0 && at < indices.length; at += 3) {
    const [a, b, c] = indices.slice(at, at + 3).map((index) => points[index]);
    agreement += c.subtract(a).cross(b.subtract(a)).dot(normals[indices[at]]);
  }
  return agreement < 0;
}

/** The triangles of a mesh and its children, or of a container, where they are now. The `surface`, `project`, `volume` and `inside` nodes take them. */
export function trianglesOf(model: Mesh | AssetContainer): Triangles {
  const meshes = model instanceof AbstractMesh || Array.isArray(model?.meshes) ? meshesOf(model) : [];
  if (meshes.length === 0)
    throw invalidArgument("model", "a Mesh or an AssetContainer with triangles", model);
  const triangles: Triangles = { positions: [], indices: [] };
  for (const mesh of meshes) {
    const [points, matrix] = [readVectors(mesh, VertexBuffer.PositionKind), mesh.computeWorldMatrix(true)];
    const indices = Array.from(mesh.getTotalIndices() > 0 ? (mesh.getIndices() ?? []) : points.keys());
    if (isWoundBackward(mesh, points, indices) !== matrix.determinant() < 0) indices.reverse();
    const first = triangles.positions.length / 3;
    for (const index of indices) triangles.indices.push(first + index);
    for (const point of points) {
      for (const part of Vector3.TransformCoordinates(point, matrix).asArray())
        triangles.positions.push(Math.round(part * STEPS_PER_METRE) / STEPS_PER_METRE + 0);
    }
  }
  return triangles;
}
