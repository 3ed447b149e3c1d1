/** A tuft of grass from a game's own images. */
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.pure.js";
import { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.pure.js";
import { Mesh } from "@babylonjs/core/Meshes/mesh.pure.js";
import { VertexData } from "@babylonjs/core/Meshes/mesh.vertexData.js";
import { checkNumber, checkOptions, invalidArgument } from "../../src/base/arguments.js";
import { registerBabylonParts } from "../register.js";

const CARDS = 3;
/** A card's top leans out by this share of its height, so that the tuft is seen from above too. */
const LEAN = 0.25;

/** The options of `createGrassModel`. */
export interface GrassModelOptions {
  /** A normal map. */
  normal?: BaseTexture;
  /** Occlusion in red, roughness in green, and in blue how thin a blade is, and so how much light it lets through. */
  mask?: BaseTexture;
  /** Of each card. Default 0.7. */
  width?: number;
  /** Default 0.5. */
  height?: number;
}

function createMaterial(albedo: BaseTexture, { normal, mask }: GrassModelOptions): PBRMaterial {
  const material = new PBRMaterial(albedo.name, albedo.getScene() ?? undefined);
  albedo.hasAlpha = true;
  // Otherwise the roots would show again as a line along the top.
  albedo.wrapV = Constants.TEXTURE_CLAMP_ADDRESSMODE;
  material.albedoTexture = albedo;
  material.transparencyMode = PBRMaterial.PBRMATERIAL_ALPHATEST;
  material.backFaceCulling = false;
  material.metallic = 0;
  material.roughness = 1;
  material.metallicF0Factor = 0.25;
  material.bumpTexture = normal ?? null;
  if (!mask) return material;
  material.metallicTexture = mask;
  material.useAmbientOcclusionFromMetallicTextureRed = true;
  material.useRoughnessFromMetallicTextureAlpha = false;
  material.useRoughnessFromMetallicTextureGreen = true;
  Object.assign(material.subSurface, {
    isTranslucencyEnabled: true,
    useAlbedoToTintTranslucency: true,
    useGltfStyleTextures: false,
    translucencyIntensityTexture: mask,
  });
  return material;
}

/** Crossed cards that show an image with an alpha channel, for the stream's `assets` option. It is disabled, so only its copies are seen. */
export function createGrassModel(albedo: BaseTexture, options: GrassModelOptions = {}): Mesh {
  checkOptions(options, { normal: true, mask: true, width: true, height: true });
  const { normal = albedo, mask = albedo, width = 0.7, height = 0.5 } = options;
  for (const [name, texture] of Object.entries({ albedo, "options.normal": normal, "options.mask": mask }))
    if (!(texture instanceof BaseTexture)) throw invalidArgument(name, "a texture", texture);
  checkNumber("options.width", width, 0.01, 200);
  checkNumber("options.height", height, 0.01, 200);
  const scene = albedo.getScene();
  if (!scene) throw invalidArgument("albedo", "a texture of a scene", albedo);
  registerBabylonParts(scene.getEngine());

  const [positions, normals, uvs, indices]: number[][] = [[], [], [], []];
  for (let card = 0; card < CARDS; card++) {
    const [cos, sin] = [Math.cos, Math.sin].map((part) => part((2 * Math.PI * card) / CARDS));
    indices.push(...[0, 1, 2, 2, 1, 3].map((corner) => 4 * card + corner));
    for (const up of [0, 1]) {
      for (const along of [0, 1]) {
        const [across, out] = [(along - 0.5) * width, up * LEAN * height];
        positions.push(across * cos - out * sin, up * height, across * sin + out * cos);
        // A meadow is lit as the ground under it is.
        normals.push(0, 1, 0);
        uvs.push(along, up);
      }
    }
  }
  const mesh = new Mesh(albedo.name, scene);
  Object.assign(new VertexData(), { positions, normals, uvs, indices }).applyToMesh(mesh);
  mesh.material = createMaterial(albedo, options);
  mesh.setEnabled(false);
  return mesh;
}
