import type { AssetContainer } from "@babylonjs/core/assetContainer.js";
import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.pure.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { invalidArgument } from "../../src/base/arguments.js";
import { DEFAULT_GROUP, type MeshGeometry } from "../../src/base/mesh-geometry.js";
import { MeshBuilder } from "../../src/generators/meshes/mesh-builder.js";
import type { MeshInput } from "../../src/generators/meshes/read-mesh.js";
import { meshesOf } from "../own-assets.js";

/** Babylon takes the other side as the front where the orientation differs from that of the scene's own meshes, as a glTF file's does. */
function isWoundBackward(mesh: AbstractMesh): boolean {
  const source = "sourceMesh" in mesh ? (mesh.sourceMesh as Mesh) : (mesh as Mesh);
  const isClockwise =
    (source.material?.sideOrientation ?? source.sideOrientation) ===
    Constants.MATERIAL_ClockWiseSideOrientation;
  return isClockwise !== mesh.getScene().useRightHandedSystem;
}

function indicesOf(mesh: AbstractMesh): Uint32Array {
  const indices =
    mesh.getTotalIndices() > 0
      ? Uint32Array.from(mesh.getIndices() ?? [])
      : Uint32Array.from({ length: mesh.getTotalVertices() }, (_, at) => at);
  if (!isWoundBackward(mesh)) return indices;
  for (let at = 0; at < indices.length; at += 3) indices.subarray(at + 1, at + 3).reverse();
  return indices;
}

function colorsOf(mesh: AbstractMesh): ArrayLike<number> | null {
  const colors = mesh.getVerticesData(VertexBuffer.ColorKind);
  const count = mesh.getTotalVertices();
  if (colors?.length !== 3 * count) return colors;
  return Float32Array.from({ length: 4 * count }, (_, at) =>
    at % 4 === 3 ? 1 : colors[3 * (at >> 2) + (at % 4)],
  );
}

function partOf(mesh: AbstractMesh): MeshInput {
  const indices = indicesOf(mesh);
  const groups = (mesh.subMeshes ?? []).map((part) => ({
    name: (mesh.material && part.getMaterial()?.name) || DEFAULT_GROUP,
    start: part.indexStart,
    count: mesh.getTotalIndices() > 0 ? part.indexCount : indices.length,
  }));
  return {
    positions: mesh.getVerticesData(VertexBuffer.PositionKind),
    normals: mesh.getVerticesData(VertexBuffer.NormalKind),
    uvs: mesh.getVerticesData(VertexBuffer.UVKind),
    colors: colorsOf(mesh),
    indices,
    groups,
  };
}

/**
 * A copy of a mesh and its children, or of a container, as they stand in the world now. Each material becomes a group with that
 * material's name. The origin is the mesh's position.
 */
export function fromMesh(model: AbstractMesh | AssetContainer): MeshGeometry {
  const isMesh = model instanceof AbstractMesh;
  const meshes = isMesh || Array.isArray(model?.meshes) ? meshesOf(model) : [];
  if (meshes.length === 0)
    throw invalidArgument("model", "a Mesh or an AssetContainer with triangles", model);
  const builder = new MeshBuilder(isMesh ? model.computeWorldMatrix(true).getTranslation() : undefined);
  for (const mesh of meshes) builder.append(partOf(mesh), mesh.computeWorldMatrix(true));
  return builder.build();
}
