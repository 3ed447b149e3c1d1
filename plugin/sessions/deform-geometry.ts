/** Carries a Babylon mesh's vertices to a `Deformer` and back. The private names of Babylon's geometry that it takes are all here. */
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { SubMesh } from "@babylonjs/core/Meshes/subMesh.pure.js";
import type { Vector3 } from "@babylonjs/core/Maths/math.vector.pure.js";
import { RegisterEngineDynamicBuffer } from "@babylonjs/core/Engines/Extensions/engine.dynamicBuffer.pure.js";
import type { Deformer } from "../../src/generators/deform/deformer.js";
import type { MeshArraysInput } from "../../src/generators/deform/mesh-arrays.js";
import { forgetCollisionPoints, pickedPointsOf } from "../babylon-internals.js";
import { replaceSubMeshes } from "../draw-lists.js";

/** Changed vertices with fewer than this many between them go to the GPU in one call. */
const UPLOAD_GAP = 1024;

type Arrays = Deformer["mesh"];

export function readArrays(mesh: Mesh): MeshArraysInput {
  const kinds = mesh.getVerticesDataKinds().filter((kind) => !mesh.getVertexBuffer(kind)?.getIsInstanced());
  const lists = Object.fromEntries(kinds.map((kind) => [kind, mesh.getVerticesData(kind) ?? []]));
  const { position: positions, normal: normals, tangent, ...attributes } = lists;
  // Babylon also takes tangents without a sign. Those are kept as they are.
  const hasSigns = 3 * (tangent?.length ?? 0) === 4 * positions.length;
  return {
    positions,
    normals,
    indices: hasIndices(mesh) ? mesh.getIndices() : null,
    tangents: hasSigns ? tangent : null,
    attributes: tangent && !hasSigns ? { ...attributes, tangent } : attributes,
  };
}

function hasIndices(mesh: Mesh): boolean {
  return !mesh.isUnIndexed && mesh.getTotalIndices() > 0;
}

function movingLists({ positions, normals, tangents }: Arrays): [string, Float32Array][] {
  const lists = Object.entries({ position: positions, normal: normals, tangent: tangents });
  return lists.filter((entry): entry is [string, Float32Array] => entry[1] !== undefined);
}

/** Gives the mesh a geometry of its own, which draws from these very arrays. */
export function adoptArrays(mesh: Mesh, arrays: Arrays): void {
  RegisterEngineDynamicBuffer();
  const { positions, indices, attributes, firstTriangles } = arrays;
  const count = positions.length / 3;
  const indexOf = (corner: number): number =>
    firstTriangles ? 3 * firstTriangles[Math.floor(corner / 3)] : corner;
  const old = [...(mesh.subMeshes ?? [])];
  const parts = old.map((part) => {
    const [start, length] = hasIndices(mesh)
      ? [part.indexStart, part.indexCount]
      : [part.verticesStart, part.verticesCount];
    return { material: part.materialIndex, start: indexOf(start), end: indexOf(start + length) };
  });

  mesh.makeGeometryUnique();
  mesh.isUnIndexed = false;
  if (mesh.geometry) mesh.geometry.useBoundingInfoFromGeometry = false;
  for (const [kind, list] of movingLists(arrays)) mesh.setVerticesData(kind, list, true, list.length / count);
  if (firstTriangles) {
    for (const [kind, list] of Object.entries(attributes)) {
      mesh.setVerticesData(kind, list, mesh.isVertexBufferUpdatable(kind), list.length / count);
    }
  }
  mesh.setIndices(indices, count);
  if (parts.length > 0) mesh.releaseSubMeshes();
  for (const { material, start, end } of parts) new SubMesh(material, 0, count, start, end - start, mesh);
  replaceSubMeshes(mesh, old);
  mesh.synchronizeInstances();
}

/** A clone shares its source's geometry. It gets a copy here, so that later dents leave it alone. */
export function releaseClones(mesh: Mesh): void {
  const users = mesh.geometry?.meshes;
  if (users && users.length > 1) for (const user of [...users]) if (user !== mesh) user.makeGeometryUnique();
}

/** Shows the vertices that changed to the GPU, to picking and to Babylon's own collisions. Bounds only grow. */
export function showVertices(mesh: Mesh, arrays: Arrays, vertices: Uint32Array): void {
  const { geometry } = mesh;
  if (!geometry) return;
  const { positions } = arrays;
  for (const [kind, list] of movingLists(arrays)) {
    upload(mesh, kind, list, (3 * list.length) / positions.length, vertices);
  }
  const picked = pickedPointsOf(geometry);
  if (picked) for (const vertex of vertices) picked[vertex].fromArray(positions, 3 * vertex);

  const grow = ({ minimum, maximum }: { minimum: Vector3; maximum: Vector3 }): void => {
    for (const vertex of vertices) {
      const [x, y, z] = [positions[3 * vertex], positions[3 * vertex + 1], positions[3 * vertex + 2]];
      minimum.minimizeInPlaceFromFloats(x, y, z);
      maximum.maximizeInPlaceFromFloats(x, y, z);
    }
  };
  grow(geometry.extend);
  for (const user of usersOf(mesh)) {
    const parts = user.subMeshes ?? [];
    for (const bounds of new Set([user, ...parts].map((owner) => owner.getBoundingInfo()))) {
      grow(bounds);
      bounds.reConstruct(bounds.minimum, bounds.maximum, user.getWorldMatrix());
    }
    for (const part of parts) forgetCollisionPoints(part);
  }
}

/** Shrinks the bounds to the vertices, which takes a look at all of them. */
export function fitBounds(mesh: Mesh): void {
  for (const user of usersOf(mesh)) user.refreshBoundingInfo({});
}

function usersOf(mesh: Mesh): AbstractMesh[] {
  return [mesh, ...mesh.instances];
}

/** The buffer's own partial update would drop its array, which picking and a restored context both need. */
function upload(mesh: Mesh, kind: string, list: Float32Array, size: number, vertices: Uint32Array): void {
  const buffer = mesh.getVertexBuffer(kind)?.getBuffer();
  for (let from = 0, to = 0; buffer && from < vertices.length; from = ++to) {
    while (to + 1 < vertices.length && vertices[to + 1] - vertices[to] < UPLOAD_GAP) to++;
    const run = list.subarray(vertices[from] * size, (vertices[to] + 1) * size);
    mesh.getEngine().updateDynamicVertexBuffer(buffer, run, run.byteOffset);
  }
}
