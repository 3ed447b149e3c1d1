/** A small seamless noise texture. It mottles the plain colours, so that the eye can judge distance and speed. */
import { Constants } from "@babylonjs/core/Engines/constants.js";
import { RawTexture } from "@babylonjs/core/Materials/Textures/rawTexture.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { hashToUnit, mixHash } from "../../src/math/hash.js";

const SIDE = 128;
const BLUR_PASSES = 4;

/** The shaders' grain repeats after this many metres, so positions can be wrapped to it without a seam. */
export const GRAIN_PERIOD = 4096;

function at(x: number, y: number): number {
  return (y & (SIDE - 1)) * SIDE + (x & (SIDE - 1));
}

/** White noise plus ever wider blurs of it, each weighted to about the same strength. */
function createField(): Float32Array {
  let layer = Float32Array.from({ length: SIDE * SIDE }, (_, index) => hashToUnit(mixHash(1, index)) - 0.5);
  const field = layer.map((value) => value * 0.2);
  for (let pass = 0; pass < BLUR_PASSES; pass++) {
    const reach = 1 << pass;
    for (const [dx, dy] of [
      [reach, 0],
      [0, reach],
    ]) {
      const source = layer;
      layer = source.map((value, index) => {
        const x = index % SIDE;
        const y = (index - x) / SIDE;
        return value / 2 + (source[at(x - dx, y - dy)] + source[at(x + dx, y + dy)]) / 4;
      });
    }
    for (let index = 0; index < field.length; index++) field[index] += layer[index] * 0.55 * reach;
  }
  return field;
}

/** Red is brightness; green and blue are its slope along u and v. All three average one half. */
export function createGrainTexture(scene: Scene): RawTexture {
  const field = createField();
  const texels = new Uint8ClampedArray(SIDE * SIDE * 4);
  for (let y = 0; y < SIDE; y++) {
    for (let x = 0; x < SIDE; x++) {
      const texel = at(x, y) * 4;
      texels[texel] = 127.5 + 190 * field[at(x, y)];
      texels[texel + 1] = 127.5 + 255 * (field[at(x + 1, y)] - field[at(x - 1, y)]);
      texels[texel + 2] = 127.5 + 255 * (field[at(x, y + 1)] - field[at(x, y - 1)]);
    }
  }
  const texture = RawTexture.CreateRGBATexture(new Uint8Array(texels.buffer), SIDE, SIDE, scene);
  texture.name = "terrain grain";
  texture.wrapU = texture.wrapV = Constants.TEXTURE_WRAP_ADDRESSMODE;
  return texture;
}
