/** What the impostor baker needs to know of the game's own materials: their colours, and their textures' pixels. */
import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.pure.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.pure.js";
import type { Color3 } from "@babylonjs/core/Maths/math.color.pure.js";
import type { SurfaceImage } from "../../src/recipes/impostor-image.js";
import type { Surface } from "../../src/recipes/impostor-raster.js";
import type { Part } from "./model.js";
import { frontOf, isLeafy } from "./own-models.js";
import { ALPHA, colorTextureOf, cutoffOf, maskOf, type Mask, type Paint } from "./paint.js";

/** A larger texture is read at the first mip that is no larger. */
const MAX_SIDE = 512;

/** Each with the channel that holds its opacity. */
export function texturesOf({ material }: Part): Mask[] {
  const [color, mask] = [colorTextureOf(material), maskOf(material)];
  return [mask, color && { texture: color, channel: ALPHA }].filter((entry) => !!entry);
}

/** Undefined where the engine cannot read it back, as with a compressed texture, or without a GPU. */
export async function readImage({ texture, channel }: Mask): Promise<SurfaceImage | undefined> {
  const size = texture.getSize();
  const hasMips = texture.getInternalTexture()?.generateMipMaps;
  const excess = Math.ceil(Math.log2(Math.max(size.width, size.height) / MAX_SIDE));
  // Babylon rounds the size of a mip up and the GPU rounds it down, so only exact halves are asked for.
  let level = hasMips ? Math.max(excess, 0) : 0;
  while (size.width % 2 ** level > 0 || size.height % 2 ** level > 0) level--;
  const [width, height] = [size.width >> level, size.height >> level];
  const pixels = await texture.readPixels(0, level)?.catch(() => undefined);
  if (!(pixels instanceof Uint8Array) || pixels.length < 4 * width * height) return undefined;
  // A failed read gives zeros.
  if (!pixels.some((byte) => byte > 0)) return undefined;
  const texels = pixels.slice(0, 4 * width * height);
  for (let at = 0; channel !== ALPHA && at < texels.length; at += 4)
    texels[at + ALPHA] = texels[at + channel];
  return { width, height, texels };
}

/** A texture whose pixels are unknown counts as `standIn`, a linear colour. */
export function surfaceOf(
  part: Part,
  images: ReadonlyMap<BaseTexture, SurfaceImage | undefined>,
  standIn: Color3,
): Surface {
  const { material, positions, normals, sway, indices } = part;
  const paint = material as Paint;
  const texture = colorTextureOf(material);
  const image = texture && images.get(texture);
  const maskTexture = maskOf(material)?.texture;

  // A standard material's colours are in gamma space.
  const power = paint.diffuseColor ? 2.2 : 1;
  const factors =
    (paint.albedoColor ?? paint.baseColor ?? paint.diffuseColor)?.asArray() ?? standIn.asArray();
  const unknown = texture && !image ? standIn.asArray() : [1, 1, 1];
  const colors = part.colors.map((value, at) =>
    at % 4 === 3 ? 1 : (value * factors[at % 4]) ** power * unknown[at % 4],
  );

  const front = frontOf(material.sideOrientation ?? part.sideOrientation, material.getScene());
  const mapped = texture ?? maskTexture;
  const uvs = (mapped?.coordinatesIndex === 1 && part.extras?.[VertexBuffer.UV2Kind]) || part.uvs;
  const m = mapped?.getTextureMatrix().m;
  return {
    positions,
    normals,
    sway,
    indices,
    colors,
    uvs: m
      ? uvs.map((_, at) => uvs[at & ~1] * m[at & 1] + uvs[at | 1] * m[4 + (at & 1)] + m[8 + (at & 1)])
      : uvs,
    image,
    mask: isLeafy(material) && maskTexture ? images.get(maskTexture) : undefined,
    cutoff: cutoffOf(material),
    front: material.backFaceCulling ? (material.cullBackFaces ? front : -front) : undefined,
    isTwoSided: !material.backFaceCulling && (paint.twoSidedLighting ?? paint.doubleSided),
  };
}
