/** A difference beside Babylon's CSG2, which uses the same library: from arrays to arrays, and from a Babylon mesh to one. */
import {
  CreateBox,
  CreateSphere,
  CSG2,
  InitializeCSG2Async,
  IsCSG2Ready,
  NullEngine,
  Scene,
  VertexData,
} from "@babylonjs/core";
import loadManifold from "manifold-3d";
import { fromMesh } from "../../../plugin/meshes/from-mesh.ts";
import { toMesh } from "../../../plugin/meshes/to-mesh.ts";
import { booleanMesh } from "../../../src/generators/booleans/boolean-mesh.ts";
import { bestOf } from "../best-of.js";

function subtract(a, b, finish) {
  const result = a.subtract(b);
  finish(result);
  for (const part of [a, b, result]) part.dispose();
}

export async function measure() {
  if (!IsCSG2Ready()) {
    const manifold = await loadManifold();
    manifold.setup();
    await InitializeCSG2Async({ manifoldInstance: manifold.Manifold, manifoldMeshInstance: manifold.Mesh });
  }
  const scene = new Scene(new NullEngine());
  const materials = { default: scene.defaultMaterial, cut: scene.defaultMaterial };
  const rows = {};
  for (const [segments, rounds, isBox] of [
    [16, 40, true],
    [32, 20],
    [106, 5],
  ]) {
    const a = isBox ? CreateBox("a", {}, scene) : CreateSphere("a", { segments }, scene);
    const b = CreateSphere("b", { segments }, scene);
    b.position.set(0.4, 0.3, 0.2);
    b.bakeCurrentTransformIntoVertices();
    const [first, second] = [a, b].map((mesh) => VertexData.ExtractFromMesh(mesh));
    const [arraysMs, csgArraysMs, meshMs, csgMeshMs, sharedMs] = await bestOf(
      rounds,
      () => booleanMesh(first, second, "difference"),
      () => subtract(CSG2.FromVertexData(first), CSG2.FromVertexData(second), (csg) => csg.toVertexData()),
      async () =>
        (await toMesh(await booleanMesh(fromMesh(a), fromMesh(b), "difference"), scene)).dispose(false, true),
      () => subtract(CSG2.FromMesh(a), CSG2.FromMesh(b), (csg) => csg.toMesh("result", scene).dispose()),
      // CSG2 makes no materials, and `toMesh` makes one for each group unless it is given them.
      async () =>
        toMesh(await booleanMesh(fromMesh(a), fromMesh(b), "difference"), scene, { materials }).dispose(),
    );
    const [arraysTimes, meshTimes] = [csgArraysMs / arraysMs, csgMeshMs / meshMs].map(
      (times) => +times.toFixed(1),
    );
    const triangles = (first.indices.length + second.indices.length) / 3;
    rows[`${isBox ? "box" : "sphere"} − sphere, ${triangles} triangles`] = {
      arraysMs,
      csgArraysMs,
      arraysTimes,
      meshMs,
      csgMeshMs,
      meshTimes,
      sharedMaterialTimes: +(csgMeshMs / sharedMs).toFixed(1),
    };
  }
  scene.getEngine().dispose();
  return rows;
}
