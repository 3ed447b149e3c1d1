/** One texture with a tile for each brick of smoke that is drawn. A tile holds 10³ texels, as ten squares side by side. */
import { Constants } from "@babylonjs/core/Engines/constants.js";
import type { ThinEngine } from "@babylonjs/core/Engines/thinEngine.pure.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { BRICK_SIDE } from "../../src/ground/brick.js";

/** A brick's samples, and one more on each side to blend toward. */
export const TILE_SIDE = BRICK_SIDE + 2;
export const TILE_WIDTH = TILE_SIDE * TILE_SIDE;
export const TILE_TEXELS = TILE_WIDTH * TILE_SIDE;
export const TILES_ACROSS = 16;
export const ATLAS_WIDTH = TILES_ACROSS * TILE_WIDTH;
/** It doubles whenever it is full. */
const FIRST_TILES = 256;

/** Each coordinate runs from 0 to 9. */
export function texelIndex(x: number, y: number, z: number): number {
  return y * TILE_WIDTH + z * TILE_SIDE + x;
}

/** It is filtered, has no mipmaps, and repeats. Babylon keeps the texels, and restores the texture from them. */
export function createFlatTexture(name: string, texels: Uint8Array, width: number, scene: Scene): RawTexture {
  const [height, sampling] = [texels.length / 4 / width, Constants.TEXTURE_BILINEAR_SAMPLINGMODE];
  const texture = RawTexture.CreateRGBATexture(texels, width, height, scene, false, false, sampling);
  texture.name = name;
  texture.wrapU = texture.wrapV = Constants.TEXTURE_WRAP_ADDRESSMODE;
  return texture;
}

export class SmokeAtlas {
  /** It is replaced when the atlas grows. */
  texture: RawTexture;
  readonly #scene: Scene;
  readonly #free: number[] = [];
  #texels = new Uint8Array(4 * FIRST_TILES * TILE_TEXELS);
  #used = 0;

  constructor(scene: Scene) {
    this.#scene = scene;
    this.texture = createFlatTexture("smoke", this.#texels, ATLAS_WIDTH, scene);
  }

  take(): number {
    if (this.#free.length === 0 && 4 * this.#used * TILE_TEXELS === this.#texels.length) {
      const larger = new Uint8Array(2 * this.#texels.length);
      larger.set(this.#texels);
      this.texture.dispose();
      this.texture = createFlatTexture("smoke", (this.#texels = larger), ATLAS_WIDTH, this.#scene);
    }
    return this.#free.pop() ?? this.#used++;
  }

  giveBack(tile: number): void {
    this.#free.push(tile);
  }

  /** Not during a draw: WebGL would lose a texture that is bound for it. */
  write(tile: number, texels: Uint8Array): void {
    const [left, top] = [(tile % TILES_ACROSS) * TILE_WIDTH, Math.floor(tile / TILES_ACROSS) * TILE_SIDE];
    for (let row = 0; row < TILE_SIDE; row++) {
      const line = texels.subarray(4 * row * TILE_WIDTH, 4 * (row + 1) * TILE_WIDTH);
      this.#texels.set(line, 4 * ((top + row) * ATLAS_WIDTH + left));
    }
    const texture = this.texture.getInternalTexture();
    // The WebGPU engine has this method too.
    const engine = this.#scene.getEngine() as ThinEngine;
    if (texture) engine.updateTextureData(texture, texels, left, top, TILE_WIDTH, TILE_SIDE);
  }

  dispose(): void {
    this.texture.dispose();
  }
}
