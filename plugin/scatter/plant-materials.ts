/** The materials of recipe plants and impostors. */
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.pure.js";
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { prepareStreamedMaterial } from "../streamed-mesh.js";
import type { Impostors } from "./impostors.js";
import { addPlantPlugin } from "./plant-plugin.js";

export const ALPHA_CUTOFF = 0.5;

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
