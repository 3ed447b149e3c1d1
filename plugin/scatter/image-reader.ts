/** Reads a game's textures by drawing them, so any size or format will do, a compressed one too. */
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.pure.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.pure.js";
import { ConversionMode, CopyTextureToTexture } from "@babylonjs/core/Misc/copyTextureToTexture.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import type { SurfaceImage } from "../../src/generators/impostor-image.js";
import { isSrgbBuffer } from "../babylon-internals.js";
import { ALPHA, type Mask } from "./paint.js";

/** A larger texture is halved until it fits. */
const MAX_SIDE = 512;

export class ImageReader {
  readonly #scene: Scene;
  readonly #copier: CopyTextureToTexture;

  constructor(scene: Scene) {
    this.#scene = scene;
    this.#copier = new CopyTextureToTexture(scene.getEngine());
  }

  canRead(texture: BaseTexture): boolean {
    return this.#copier.isReady() && texture.isReady();
  }

  /** The mask's channel becomes the image's alpha. Undefined if the GPU gives no pixels. */
  async read({ texture, channel }: Mask): Promise<SurfaceImage | undefined> {
    const size = texture.getSize();
    const level = Math.max(Math.ceil(Math.log2(Math.max(size.width, size.height) / MAX_SIDE)), 0);
    const [width, height] = [Math.max(size.width >> level, 1), Math.max(size.height >> level, 1)];
    const target = new RenderTargetTexture("plant image", { width, height }, this.#scene, {
      generateDepthBuffer: false,
    });
    try {
      const conversion = isSrgbBuffer(texture) ? ConversionMode.ToGammaSpace : ConversionMode.None;
      this.#copier.copy(texture, target, conversion, level);
      const pixels = await target.readPixels();
      // A failed read gives zeros.
      if (!(pixels instanceof Uint8Array) || !pixels.some((byte) => byte > 0)) return undefined;
      const texels = pixels.slice(0, 4 * width * height);
      for (let at = 0; channel !== ALPHA && at < texels.length; at += 4)
        texels[at + ALPHA] = texels[at + channel];
      return { width, height, texels };
    } finally {
      target.dispose();
    }
  }

  dispose(): void {
    this.#copier.dispose();
  }
}
