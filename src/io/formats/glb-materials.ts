/** The materials and textures of a glTF file. Each is written once, however many meshes use it. */
import { linearColor } from "../../base/portable.js";
import type { Progress } from "../../base/steps.js";
import { packSurface } from "../../generators/meshes/read-material.js";
import type { GlbBuffer } from "./glb-buffer.js";
import type { FileMaterial } from "./mesh.js";
import { writePng } from "./write-png.js";

const [LINEAR, TRILINEAR, CLAMP, REPEAT] = [9729, 9987, 33071, 10497];

type TextureInfo = { index: number } | undefined;

export class GlbMaterials {
  readonly lists = {
    materials: [] as object[],
    textures: [] as object[],
    images: [] as object[],
    samplers: [] as { magFilter: number; minFilter: number; wrapS: number; wrapT: number }[],
  };
  readonly #buffer: GlbBuffer;
  /** Of materials and of maps. It is weak, so that a large export can let go of those that are written. */
  readonly #numbers = new WeakMap<object, number>();

  constructor(buffer: GlbBuffer) {
    this.#buffer = buffer;
  }

  /** Returns the material's number. */
  *add(name: string, material: FileMaterial): Progress<number> {
    const known = this.#numbers.get(material);
    if (known !== undefined) return known;
    const { color, albedo, normal, roughness = 0.8, metallic = 0, occlusion, isCutOut, isBlended } = material;
    const baseColorTexture = yield* this.#addTexture(`${name} albedo`, material, albedo);
    const normalTexture = yield* this.#addTexture(`${name} normal`, material, normal);
    const surface = yield* this.#addTexture(`${name} surface`, material, packSurface(material));
    const written = {
      name,
      pbrMetallicRoughness: {
        baseColorFactor: color && [...linearColor(color).map((part) => Math.min(part, 1)), 1],
        baseColorTexture,
        metallicFactor: typeof metallic === "number" ? metallic : 1,
        roughnessFactor: typeof roughness === "number" ? roughness : 1,
        metallicRoughnessTexture: surface,
      },
      normalTexture,
      occlusionTexture: occlusion && surface,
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
    const { size: width = 1, rows: height = width } = material;
    let isOpaque = true;
    for (let at = 3; isOpaque && at < pixels.length; at += 4) isOpaque = pixels[at] === 255;
    const file = yield* writePng({ width, height, pixels }, isOpaque ? "rgb" : "rgba");
    const source = images.push({ name, mimeType: "image/png", bufferView: this.#buffer.addView(file) }) - 1;
    const wrap = material.isClamped ? CLAMP : REPEAT;
    if (!samplers.some(({ wrapS }) => wrapS === wrap))
      samplers.push({ magFilter: LINEAR, minFilter: TRILINEAR, wrapS: wrap, wrapT: wrap });
    this.#numbers.set(pixels, textures.length);
    return {
      index: textures.push({ source, sampler: samplers.findIndex(({ wrapS }) => wrapS === wrap) }) - 1,
    };
  }
}
