/** Reads one Babylon mesh in its own space. */
import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.pure.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { Material } from "@babylonjs/core/Materials/material.pure.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.pure.js";
import type { MeshGeometry, MeshGroup } from "../../src/base/mesh-geometry.js";
import { readMesh } from "../../src/generators/meshes/read-mesh.js";

export function sourceOf(mesh: AbstractMesh): Mesh {
  return "sourceMesh" in mesh ? (mesh.sourceMesh as Mesh) : (mesh as Mesh);
}

/** Null where Babylon would draw with its default material. */
export function materialOf(part: SubMesh): Material | null {
  return part.getMesh().material && part.getMaterial(false);
}

/** Babylon takes the other side as the front where the orientation differs from that of the scene's own meshes, as a glTF file's does. */
export function isWoundBackward(part: SubMesh): boolean {
  const mesh = sourceOf(part.getMesh());
  const orientation = materialOf(part)?.sideOrientation ?? mesh.sideOrientation;
  return (
    (orientation === Constants.MATERIAL_ClockWiseSideOrientation) !== mesh.getScene().useRightHandedSystem
  );
}

/** Lines and points have none. */
function trianglesIn(part: SubMesh, all: ArrayLike<number> | null): Uint32Array {
  const mode = materialOf(part)?.fillMode;
  const isFan = mode === Constants.MATERIAL_TriangleFanDrawMode;
  const isStrip = mode === Constants.MATERIAL_TriangleStripDrawMode;
  const isList = !(mode !== undefined && mode >= Constants.MATERIAL_PointListDrawMode);
  if (part.getMesh().getClassName().endsWith("LinesMesh") || !(isList || isFan || isStrip))
    return new Uint32Array(0);
  const [start, length] = all ? [part.indexStart, part.indexCount] : [part.verticesStart, part.verticesCount];
  const indices = new Uint32Array(3 * (isList ? Math.floor(length / 3) : Math.max(length - 2, 0)));
  const isBackward = isWoundBackward(part);
  if (all && isList && !isBackward) {
    for (let at = 0; at < indices.length; at++) indices[at] = all[start + at];
    return indices;
  }
  for (let at = 0; at < indices.length; at++) {
    const triangle = Math.floor(at / 3);
    const corner = isBackward !== (isStrip && triangle % 2 === 1) ? (3 - (at % 3)) % 3 : at % 3;
    const place = start + (isList ? 3 * triangle + corner : isFan && corner === 0 ? 0 : triangle + corner);
    indices[at] = all ? all[place] : place;
  }
  return indices;
}

function colorsOf(mesh: AbstractMesh): ArrayLike<number> | null {
  const colors = mesh.useVertexColors ? mesh.getVerticesData(VertexBuffer.ColorKind) : null;
  const count = mesh.getTotalVertices();
  if (colors?.length !== 3 * count) return colors;
  return new Float32Array(4 * count).map((_, at) => (at % 4 === 3 ? 1 : colors[3 * (at >> 2) + (at % 4)]));
}

/** It has the mesh's vertices in their order, and is wound as every `MeshGeometry` is. `nameOf` gives each submesh's group. */
export function localGeometryOf(
  given: AbstractMesh,
  nameOf: (part: SubMesh, index: number) => string,
): MeshGeometry {
  const mesh = sourceOf(given);
  const all = mesh.getTotalIndices() > 0 && !mesh.isUnIndexed ? mesh.getIndices() : null;
  const lists = mesh.subMeshes.map((part) => trianglesIn(part, all));
  const indices = new Uint32Array(lists.reduce((sum, { length }) => sum + length, 0));
  const groups: MeshGroup[] = [];
  let start = 0;
  lists.forEach((list, index) => {
    if (list.length > 0)
      groups.push({ name: nameOf(mesh.subMeshes[index], index), start, count: list.length });
    indices.set(list, start);
    start += list.length;
  });
  const arrays = {
    positions: mesh.getVerticesData(VertexBuffer.PositionKind),
    normals: mesh.getVerticesData(VertexBuffer.NormalKind),
    uvs: mesh.getVerticesData(VertexBuffer.UVKind),
    colors: colorsOf(mesh),
  };
  return readMesh({ ...arrays, indices, groups }, `The mesh "${given.name}"`);
}
