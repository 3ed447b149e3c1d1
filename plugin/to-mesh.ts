import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.pure.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { checkObject, checkVector, invalidArgument } from "../src/base/arguments.js";
import type { MeshGeometry } from "../src/base/mesh-geometry.js";
import { finish } from "../src/base/steps.js";
import { registerBabylonParts } from "./register.js";
import { toVector3 } from "./to-vector3.js";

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

/** An ordinary mesh that stands at the geometry's origin and shares its arrays. It is the caller's to dispose. */
export function toMesh(geometry: MeshGeometry, scene: Scene, name = "geometry"): Mesh {
  checkVector("geometry.origin", checkObject("geometry", geometry, "a MeshGeometry").origin);
  const count = geometry.positions?.length / 3;
  for (const [key, size] of [
    ["positions", 3],
    ["normals", 3],
    ["uvs", 2],
    ["colors", 4],
  ] as const) {
    const list = geometry[key];
    if (
      list instanceof Float32Array
        ? list.length % size === 0 && list.length === size * count
        : key === "colors" && !list
    )
      continue;
    throw invalidArgument(`geometry.${key}`, `a Float32Array with ${size} numbers for each vertex`, list);
  }
  if (!(geometry.indices instanceof Uint32Array))
    throw invalidArgument("geometry.indices", "a Uint32Array", geometry.indices);
  if (!checkObject("scene", scene, "a Babylon Scene").onBeforeRenderObservable)
    throw invalidArgument("scene", "a Babylon Scene", scene);
  registerBabylonParts(scene.getEngine());
  // A mesh in a right-handed scene takes the other side of the screen's winding as its front, so one winding serves both.
  const mesh = new Mesh(name, scene);
  finish(fillMesh(mesh, geometry));
  return mesh;
}
