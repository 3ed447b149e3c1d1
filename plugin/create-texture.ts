/** The textures of plants and structures. */
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import type { SurfaceImage } from "../src/generators/impostor-image.js";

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
