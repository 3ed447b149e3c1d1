/** The noise that gives smoke a finer shape than its samples have. */
import type { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { mixHash } from "../../src/base/hash.js";
import { createFlatTexture } from "./atlas.js";

export const NOISE_SIDE = 128;
/** Each layer of the noise is the one before it, moved by so many texels. */
export const LAYER_SHIFT = [47, 29] as const;

/** Red is one layer of random values and green is the next, so one read blends all eight corners of a cell. */
export function createBillows(scene: Scene): RawTexture {
  const valueAt = (x: number, y: number): number => mixHash(x % NOISE_SIDE, y % NOISE_SIDE) >>> 24;
  const texels = new Uint8Array(4 * NOISE_SIDE * NOISE_SIDE);
  for (let y = 0, at = 0; y < NOISE_SIDE; y++) {
    for (let x = 0; x < NOISE_SIDE; x++, at += 4) {
      texels[at] = valueAt(x, y);
      texels[at + 1] = valueAt(x + LAYER_SHIFT[0], y + LAYER_SHIFT[1]);
    }
  }
  return createFlatTexture("smoke's billows", texels, NOISE_SIDE, scene);
}
