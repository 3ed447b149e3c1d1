import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.pure.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { MeshGeometry } from "../../src/base/mesh-geometry.js";
import { toVector3 } from "../to-vector3.js";

/** Each of a geometry's arrays is uploaded in a step of its own. */
export function* fillMesh(mesh: Mesh, geometry: MeshGeometry): Generator<void> {
  toVector3(geometry.origin, mesh.position);
  mesh.setVerticesData(VertexBuffer.PositionKind, geometry.positions);
  yield;
  mesh.setVerticesData(VertexBuffer.NormalKind, geometry.normals);
  mesh.setVerticesData(VertexBuffer.UVKind, geometry.uvs);
  if (geometry.colors) mesh.setVerticesData(VertexBuffer.ColorKind, geometry.colors);
  yield;
  mesh.setIndices(geometry.indices);
}
