/** The materials and textures of recipe plants and impostors. */
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.pure.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import type { SurfaceImage } from "../../src/generators/impostor-image.js";
import { prepareStreamedMaterial } from "../streamed-mesh.js";
import type { Impostors } from "./impostors.js";
import { addPlantPlugin } from "./plant-plugin.js";

export const ALPHA_CUTOFF = 0.5;

/** Babylon keeps the texels, and restores the texture from them. */
export function createTexture(
  name: string,
  { width, height, texels }: SurfaceImage,
  scene: Scene,
): RawTexture {
  const sampling = Constants.TEXTURE_TRILINEAR_SAMPLINGMODE;
  const texture = RawTexture.CreateRGBATexture(texels, width, height, scene, true, false, sampling);
  texture.name = name;
  // NullEngine alone leaves a raw texture unready for good, and with it every shader that reads it.
  Object.assign(texture.getInternalTexture() ?? {}, { isReady: true });
  return texture;
}

/** Meshes and impostors share all that decides how they take the light. */
function createMaterial(name: string, scene: Scene): PBRMaterial {
  const material = new PBRMaterial(name, scene);
  material.metallic = 0;
  material.roughness = 0.85;
  // Normals follow the crown and not the leaf, so a full glint would lie over a tree like varnish.
  material.metallicF0Factor = 0.12;
  material.forceIrradianceInFragment = true;
  material.backFaceCulling = false;
  material.transparencyMode = PBRMaterial.PBRMATERIAL_ALPHATEST;
  material.alphaCutOff = ALPHA_CUTOFF;
  prepareStreamedMaterial(material);
  return material;
}

export function createPlantMaterial(atlas: RawTexture, scene: Scene): PBRMaterial {
  atlas.hasAlpha = true;
  atlas.wrapV = Constants.TEXTURE_WRAP_ADDRESSMODE;
  const material = createMaterial("plants", scene);
  material.albedoTexture = atlas;
  addPlantPlugin(material);
  return material;
}

export function createImpostorMaterial(impostors: Impostors, scene: Scene): PBRMaterial {
  const material = createMaterial("impostors", scene);
  addPlantPlugin(material, impostors);
  return material;
}
