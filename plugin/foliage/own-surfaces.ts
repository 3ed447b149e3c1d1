/** What the impostor baker needs to know of the game's own materials: their colours, and their textures' pixels. */
import { VertexBuffer } from "@babylonjs/core/Buffers/buffer.pure.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.pure.js";
import type { Color3 } from "@babylonjs/core/Maths/math.color.pure.js";
import type { SurfaceImage } from "../../src/recipes/impostor-image.js";
import type { Surface } from "../../src/recipes/impostor-raster.js";
import type { Part } from "./model.js";
import { frontOf, isLeafy } from "./own-models.js";

/** The names that Babylon's PBR and standard materials have for these. */
interface Paint {
  readonly albedoColor?: Color3;
  readonly baseColor?: Color3;
  readonly diffuseColor?: Color3;
  readonly albedoTexture?: BaseTexture | null;
  readonly baseTexture?: BaseTexture | null;
  readonly diffuseTexture?: BaseTexture | null;
  readonly opacityTexture?: BaseTexture | null;
  readonly alphaCutOff?: number;
  readonly twoSidedLighting?: boolean;
  readonly doubleSided?: boolean;
}

/** A larger texture is read at the first mip that is no larger. */
const MAX_SIDE = 512;

function colorTextureOf(paint: Paint): BaseTexture | undefined {
  return paint.albedoTexture ?? paint.baseTexture ?? paint.diffuseTexture ?? undefined;
}

export function texturesOf({ material }: Part): BaseTexture[] {
  return [colorTextureOf(material as Paint), (material as Paint).opacityTexture].filter(
    (texture) => !!texture,
  );
}

/** Undefined where the engine cannot read it back, as with a compressed texture, or without a GPU. */
export async function readImage(texture: BaseTexture): Promise<SurfaceImage | undefined> {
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
  for (let at = 0; texture.getAlphaFromRGB && at < texels.length; at += 4) texels[at + 3] = texels[at + 1];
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
  const texture = colorTextureOf(paint);
  const image = texture && images.get(texture);
  const maskTexture = paint.opacityTexture ?? (texture?.hasAlpha ? texture : undefined);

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
    cutoff: paint.alphaCutOff ?? 0.4,
    front: material.backFaceCulling ? (material.cullBackFaces ? front : -front) : undefined,
    isTwoSided: !material.backFaceCulling && (paint.twoSidedLighting ?? paint.doubleSided),
  };
}
