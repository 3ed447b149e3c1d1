import { Constants } from "@babylonjs/core/Engines/constants.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { checkObject, invalidArgument } from "../../src/base/arguments.js";
import type { MeshMaterial } from "../../src/base/mesh-geometry.js";
import { linearColor } from "../../src/base/portable.js";
import { packSurface, readMaterial } from "../../src/generators/meshes/read-material.js";
import { createTexture } from "../create-texture.js";
import { registerBabylonParts } from "../register.js";

export function checkScene(scene: Scene): void {
  if (!checkObject("scene", scene, "a Babylon Scene").onBeforeRenderObservable)
    throw invalidArgument("scene", "a Babylon Scene", scene);
}

/** A PBR material with textures that repeat. It is the caller's to dispose, with `dispose(false, true)`. */
export function toMaterial(maps: MeshMaterial, scene: Scene, name = "material"): PBRMaterial {
  const { color, size, albedo, normal, roughness, metallic, occlusion, isCutOut, isTwoSided } =
    readMaterial(maps);
  checkScene(scene);
  registerBabylonParts(scene.getEngine());
  const material = new PBRMaterial(name, scene);
  const textureOf = (role: string, texels?: Uint8Array) => {
    if (!texels) return null;
    const texture = createTexture(`${name} ${role}`, { width: size, height: size, texels }, scene);
    texture.wrapU = texture.wrapV = Constants.TEXTURE_WRAP_ADDRESSMODE;
    texture.gammaSpace = role === "albedo";
    texture.hasAlpha = role === "albedo" && isCutOut;
    return texture;
  };
  material.albedoColor.fromArray(linearColor(color));
  material.albedoTexture = textureOf("albedo", albedo);
  material.bumpTexture = textureOf("normal", normal);
  // As Babylon's glTF loader sets them.
  material.invertNormalMapX = !scene.useRightHandedSystem;
  material.invertNormalMapY = scene.useRightHandedSystem;
  material.metallicTexture = textureOf("surface", packSurface(maps));
  material.useRoughnessFromMetallicTextureAlpha = false;
  material.useRoughnessFromMetallicTextureGreen = material.useMetallnessFromMetallicTextureBlue = true;
  material.useAmbientOcclusionFromMetallicTextureRed = occlusion !== undefined;
  material.roughness = typeof roughness === "number" ? roughness : 1;
  material.metallic = typeof metallic === "number" ? metallic : 1;
  material.backFaceCulling = !isTwoSided;
  if (isCutOut) material.transparencyMode = PBRMaterial.PBRMATERIAL_ALPHATEST;
  material.alphaCutOff = 0.5;
  return material;
}
