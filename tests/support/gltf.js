import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { ImportMeshAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Scene } from "@babylonjs/core/scene.js";
import "@babylonjs/loaders/glTF/2.0/glTFLoader.js";
import { validateBytes } from "gltf-validator";
import { PNG } from "pngjs";
import { expect, onTestFinished } from "vitest";

/** Fails on any error or warning of the Khronos validator. Returns the file's JSON, and a reader of its textures. */
export async function openValidGlb(bytes) {
  const { issues } = await validateBytes(bytes);
  expect(issues.messages.filter(({ severity }) => severity < 2)).toEqual([]);
  const length = new DataView(bytes.buffer).getUint32(12, true);
  const json = JSON.parse(new TextDecoder().decode(bytes.subarray(20, 20 + length)));
  const imageOf = ({ index }) => {
    const { byteOffset, byteLength } = json.bufferViews[json.images[json.textures[index].source].bufferView];
    return PNG.sync.read(Buffer.from(bytes.buffer, 28 + length + byteOffset, byteLength));
  };
  return { json, imageOf };
}

/** The meshes that Babylon's loader makes of a file, without their materials. */
export async function loadInBabylon(bytes, useRightHandedSystem = false) {
  const engine = new NullEngine();
  onTestFinished(() => engine.dispose());
  const scene = Object.assign(new Scene(engine), { useRightHandedSystem });
  const options = { pluginExtension: ".glb", pluginOptions: { gltf: { skipMaterials: true } } };
  const { meshes } = await ImportMeshAsync(bytes, scene, options);
  for (const mesh of meshes) mesh.computeWorldMatrix(true);
  return meshes.filter((mesh) => mesh.getTotalVertices() > 0);
}
