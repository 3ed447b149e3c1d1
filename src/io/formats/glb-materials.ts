/** The materials and textures of a glTF file. Each is written once, however many meshes use it. */
import { linearColor } from "../../base/portable.js";
import { asPart, type Progress } from "../../base/steps.js";
import { packSurface } from "../../generators/meshes/read-material.js";
import type { GlbBuffer } from "./glb-buffer.js";
import type { FileMaterial } from "./mesh.js";
import { writeJpeg } from "./write-jpeg.js";
import { writePng } from "./write-png.js";

const [LINEAR, TRILINEAR, CLAMP, REPEAT] = [9729, 9987, 33071, 10497];

export interface TextureSettings {
  /** Of the textures that have no alpha. Default "png". */
  readonly textureFormat?: "png" | "jpeg";
  /** Keeps textures out of the file. They are put here, by their pixels, and a texture that is here already is not written again. */
  readonly outside?: Map<Uint8Array, { readonly name: string; readonly bytes: Uint8Array<ArrayBuffer> }>;
}

type TextureInfo = { index: number } | undefined;

export class GlbMaterials {
  readonly lists = {
    materials: [] as object[],
    textures: [] as object[],
    images: [] as object[],
    samplers: [] as { magFilter: number; minFilter: number; wrapS: number; wrapT: number }[],
  };
  readonly #buffer: GlbBuffer;
  readonly #settings: TextureSettings;
  /** Of materials and of maps. It is weak, so that a large export can let go of those that are written. */
  readonly #numbers = new WeakMap<object, number>();

  constructor(buffer: GlbBuffer, settings: TextureSettings) {
    this.#settings = settings;
    this.#buffer = buffer;
  }

  /** Returns the material's number. */
  *add(name: string, material: FileMaterial): Progress<number> {
    const known = this.#numbers.get(material);
    if (known !== undefined) return known;
    const {
      color = "#ffffff",
      tint = [1, 1, 1],
      roughness = 0.8,
      metallic = 0,
      isCutOut,
      isBlended,
    } = material;
    const packed = material.surface ?? packSurface(material);
    const baseColorTexture = yield* asPart(
      this.#addTexture(`${name}-albedo`, material, material.albedo),
      0,
      3,
    );
    const normalTexture = yield* asPart(this.#addTexture(`${name}-normal`, material, material.normal), 1, 3);
    const surface = yield* asPart(this.#addTexture(`${name}-surface`, material, packed), 2, 3);
    const factor = linearColor(color).map((part, channel) => Math.min(part * tint[channel], 1));
    const written = {
      name,
      pbrMetallicRoughness: {
        baseColorFactor: factor.some((part) => part < 1) ? [...factor, 1] : undefined,
        baseColorTexture,
        metallicFactor: typeof metallic === "number" ? metallic : 1,
        roughnessFactor: typeof roughness === "number" ? roughness : 1,
        metallicRoughnessTexture: surface,
      },
      normalTexture,
      occlusionTexture: (material.occlusion ?? material.surface) && surface,
      alphaMode: isCutOut ? "MASK" : isBlended ? "BLEND" : undefined,
      doubleSided: material.isTwoSided ? true : undefined,
    };
    this.#numbers.set(material, this.lists.materials.length);
    return this.lists.materials.push(written) - 1;
  }

  *#addTexture(name: string, material: FileMaterial, pixels?: Uint8Array): Progress<TextureInfo> {
    if (!pixels) return undefined;
    const known = this.#numbers.get(pixels);
    if (known !== undefined) return { index: known };
    const { textures, images, samplers } = this.lists;
    const source = images.push({ name, ...(yield* this.#store(name, material, pixels)) }) - 1;
    const wrap = material.isClamped ? CLAMP : REPEAT;
    if (!samplers.some(({ wrapS }) => wrapS === wrap))
      samplers.push({ magFilter: LINEAR, minFilter: TRILINEAR, wrapS: wrap, wrapT: wrap });
    this.#numbers.set(pixels, textures.length);
    return {
      index: textures.push({ source, sampler: samplers.findIndex(({ wrapS }) => wrapS === wrap) }) - 1,
    };
  }

  /** Returns where the image is. */
  *#store(
    name: string,
    { size: width = 1, rows: height = width }: FileMaterial,
    pixels: Uint8Array,
  ): Progress<object> {
    const { textureFormat, outside } = this.#settings;
    if (outside?.has(pixels)) return { uri: outside.get(pixels)?.name };
    let isOpaque = true;
    for (let at = 3; isOpaque && at < pixels.length; at += 4) isOpaque = pixels[at] === 255;
    const isJpeg = isOpaque && textureFormat === "jpeg";
    const image = { width, height, pixels };
    const bytes = yield* isJpeg ? writeJpeg(image) : writePng(image, isOpaque ? "rgb" : "rgba");
    if (!outside)
      return { mimeType: isJpeg ? "image/jpeg" : "image/png", bufferView: this.#buffer.addView(bytes) };
    const uri = `${name}.${isJpeg ? "jpg" : "png"}`;
    outside.set(pixels, { name: uri, bytes });
    return { uri };
  }
}
