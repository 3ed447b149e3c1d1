import { NullEngine } from "@babylonjs/core/Engines/nullEngine.js";
import { ImportMeshAsync } from "@babylonjs/core/Loading/sceneLoader.js";
import { Scene } from "@babylonjs/core/scene.js";
import "@babylonjs/loaders/glTF/2.0/glTFLoader.js";
import { validateBytes } from "gltf-validator";
import { PNG } from "pngjs";
import { Raycaster, Vector3 } from "three";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";
import { expect, onTestFinished } from "vitest";

/** Fails on any error or warning of the Khronos validator. Returns the file's JSON, and a reader of its textures. */
export async function openValidGlb(bytes, externalResourceFunction) {
  const { issues } = await validateBytes(bytes, { externalResourceFunction });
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

/** The scene that three's loader makes of a file. Node cannot decode its textures, so they are left out. */
export async function loadInThree(bytes) {
  const loader = new GLTFLoader().register(() => ({ name: "no textures", loadTexture: async () => null }));
  const { scene } = await loader.parseAsync(bytes.buffer, "");
  scene.updateMatrixWorld(true);
  return scene;
}

/** The first front face on a ray, both in the world's axes, in a file whose x is the world's -x. */
export function castInThree(object, { x, y, z }, direction = { x: 0, y: -1, z: 0 }) {
  const toward = new Vector3(-direction.x, direction.y, direction.z).normalize();
  return new Raycaster(new Vector3(-x, y, z), toward).intersectObject(object)[0];
}
