/** An array of floats that shaders can read, in a texture. It is handed out, and uploaded, in slots of one size. */
import type { ThinEngine } from "@babylonjs/core/Engines/thinEngine.pure.js";
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";

/** Three rows hold a chunk's 65 × 65 heights. Whole rows lie together in the array, so an upload needs no copy. */
export const ATLAS_WIDTH = 1409;
const SLOT_ROWS = 3;
export const SLOT_FLOATS = ATLAS_WIDTH * SLOT_ROWS;
/** Growing uploads everything again, so there is room for a usual view from the start. */
const FIRST_SLOTS = 512;
/** The index of each float must itself be exact as a float. */
const MAX_SLOTS = Math.floor(2 ** 24 / SLOT_FLOATS);

export class FloatAtlas {
  /** Babylon restores the texture from it after a lost context. It is replaced when the atlas grows. */
  data = new Float32Array(0);
  /** Undefined before the first upload, and in an engine that draws nothing. */
  texture: RawTexture | undefined;
  readonly #scene: Scene;
  readonly #free: number[] = [];
  readonly #changed = new Set<number>();
  #used = 0;

  constructor(scene: Scene) {
    this.#scene = scene;
  }

  /** Undefined when the largest texture is full. */
  take(): number | undefined {
    if (this.#free.length > 0) return this.#free.pop();
    if (this.#used * SLOT_FLOATS === this.data.length) {
      const { maxTextureSize } = this.#scene.getEngine().getCaps();
      const slots = Math.min(
        2 * this.#used || FIRST_SLOTS,
        MAX_SLOTS,
        Math.floor(maxTextureSize / SLOT_ROWS),
      );
      if (slots === this.#used) return undefined;
      const larger = new Float32Array(slots * SLOT_FLOATS);
      larger.set(this.data);
      this.data = larger;
    }
    return this.#used++;
  }

  giveBack(slot: number): void {
    this.#free.push(slot);
  }

  /** Call after writing to the slot's part of `data`. */
  markChanged(slot: number): void {
    this.#changed.add(slot);
  }

  /** Not during a draw: WebGL would lose a texture that is bound for it. */
  upload(): void {
    const engine = this.#scene.getEngine();
    // NullEngine says that it is WebGL 1.
    if (!engine.isWebGPU && engine.version < 2) return;
    const rows = Math.max(this.data.length / ATLAS_WIDTH, 1);
    const texture = this.texture?.getInternalTexture();
    if (texture?.height !== rows) this.#createTexture(rows);
    else {
      for (const slot of this.#changed) {
        const floats = this.data.subarray(slot * SLOT_FLOATS, (slot + 1) * SLOT_FLOATS);
        // The WebGPU engine has this method too.
        (engine as ThinEngine).updateTextureData(
          texture,
          floats,
          0,
          slot * SLOT_ROWS,
          ATLAS_WIDTH,
          SLOT_ROWS,
        );
      }
    }
    if (this.#changed.size > 0) this.#changed.clear();
  }

  dispose(): void {
    this.texture?.dispose();
    this.texture = undefined;
    this.data = new Float32Array(0);
  }

  #createTexture(rows: number): void {
    this.texture?.dispose();
    this.texture = RawTexture.CreateRTexture(
      this.data.length > 0 ? this.data : null,
      ATLAS_WIDTH,
      rows,
      this.#scene,
      false,
      false,
      Constants.TEXTURE_NEAREST_SAMPLINGMODE,
      Constants.TEXTURETYPE_FLOAT,
    );
    this.texture.name = "ground under plants";
  }
}
