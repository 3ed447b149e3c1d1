/** What the impostor baker needs to know of the game's own materials: their colours, and their textures' pixels. */
import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.pure.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.pure.js";
import type { Color3 } from "@babylonjs/core/Maths/math.color.pure.js";
import type { SurfaceImage } from "../../src/generators/impostor-image.js";
import type { Surface } from "../../src/generators/impostor-raster.js";
import type { Part } from "./model.js";
import { frontOf, isLeafy } from "./own-models.js";
import { ALPHA, colorTextureOf, cutoffOf, maskOf, type Mask, type Paint } from "./paint.js";

/** Each with the channel that holds its opacity. */
export function texturesOf({ material }: Part): Mask[] {
  const [color, mask] = [colorTextureOf(material), maskOf(material)];
  return [mask, color && { texture: color, channel: ALPHA }].filter((entry) => !!entry);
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
