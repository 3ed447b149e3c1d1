/** Turns a game's textures into a layer like a recipe's. The GPU reads them, so any size or format will do. */
import { EffectRenderer, EffectWrapper } from "@babylonjs/core/Materials/effectRenderer.pure.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.pure.js";
import { RenderTargetTexture } from "@babylonjs/core/Materials/Textures/renderTargetTexture.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { messageOf, WorldError } from "../../src/base/errors.js";
import type { GroundLayer } from "../../src/generators/textures/layer.js";
import { isSrgbBuffer } from "../babylon-internals.js";
import type { LookParts } from "../look.js";
import { Timeout } from "../timeout.js";
import { toGlsl, withoutComments } from "./dialect.js";
import { OWN_SIDE, TEXTURE_KEYS, type OwnMaterial } from "./own-materials.js";

/** A texture that has not come by then is reported and done without. */
const TIMEOUT_MS = 20_000;
const POLL_MS = 20;

export interface OwnLayer extends GroundLayer {
  /** Of the albedo's bytes, from 0 to 1. Left out where the material's colour is to show. */
  readonly mean: readonly [number, number, number] | undefined;
  readonly hasOwnRoughness: boolean;
}

/**
 * `given` says which of albedo, bump, roughness and occlusion there are, and `powers` how each is decoded. `extra` holds which
 * of a layer's two images this is, the same two facts for the height, and the spacing of the reads.
 */
const PACK = `
fn packed(uv: vec2f) -> vec4f {
  if (uniforms.extra.x < 0.5) {
    var root: vec3f = vec3f(0.5);
    if (uniforms.given.x > 0.5) {
      root = pow(max(READ(albedoTexture).rgb, vec3f(1e-6)), vec3f(uniforms.powers.x));
    }
    var height: f32 = 0.25 + 0.5 * dot(root, vec3f(0.3, 0.5, 0.2));
    if (uniforms.extra.y > 0.5) {
      height = pow(max(READ(heightTexture).r, 1e-6), uniforms.extra.z);
    }
    return vec4f(root, height);
  }
  var tilt: vec2f = vec2f(0.0);
  var finish: vec2f = vec2f(1.0);
  if (uniforms.given.y > 0.5) {
    let stored: vec3f = pow(max(READ(bumpTexture).rgb, vec3f(1e-6)), vec3f(uniforms.powers.y));
    tilt = normalize((2.0 * stored - vec3f(1.0)) * vec3f(uniforms.strength, 1.0)).xy;
  }
  if (uniforms.given.z > 0.5) {
    finish.x = pow(max(READ(roughnessTexture).g, 1e-6), uniforms.powers.z);
  }
  if (uniforms.given.w > 0.5) {
    finish.y = pow(max(READ(occlusionTexture).r, 1e-6), uniforms.powers.w);
  }
  return vec4f((tilt * 127.0 + vec2f(128.0)) / 255.0, finish);
}

// Sixteen reads to a texel shrink a large texture smoothly, even if it has no mipmaps.
fn averaged(uv: vec2f) -> vec4f {
  if (uniforms.extra.w == 0.0) {
    return packed(uv);
  }
  var sum: vec4f = vec4f(0.0);
  for (var tap: i32 = 0; tap < 16; tap++) {
    sum += packed(uv + (vec2f(f32(tap % 4), f32(tap / 4)) - vec2f(1.5)) * uniforms.extra.w);
  }
  return sum / 16.0;
}`;

function createPacker(scene: Scene): EffectWrapper {
  const engine = scene.getEngine();
  const uniforms =
    "uniform given: vec4f;\nuniform powers: vec4f;\nuniform extra: vec4f;\nuniform strength: vec2f;";
  const wgsl = {
    vertexShader: `attribute position: vec2f;\nvarying vUv: vec2f;\n@vertex\nfn main(input: VertexInputs) -> FragmentInputs {
vertexOutputs.vUv = 0.5 * vertexInputs.position + 0.5;\nvertexOutputs.position = vec4f(vertexInputs.position, 0.0, 1.0);\n}`,
    fragmentShader: `varying vUv: vec2f;\n${uniforms}
${TEXTURE_KEYS.map((key) => `var ${key}Sampler: sampler;\nvar ${key}: texture_2d<f32>;`).join("\n")}
${withoutComments(PACK).replace(/READ\((\w+)\)/g, "textureSampleLevel($1, $1Sampler, uv, 0.0)")}
@fragment\nfn main(input: FragmentInputs) -> FragmentOutputs {\nfragmentOutputs.color = averaged(fragmentInputs.vUv);\n}`,
  };
  const glsl = {
    vertexShader: `attribute vec2 position;\nvarying vec2 vUv;
void main(void) {\nvUv = 0.5 * position + 0.5;\ngl_Position = vec4(position, 0.0, 1.0);\n}`,
    fragmentShader: `varying vec2 vUv;\n${toGlsl(uniforms)}
${TEXTURE_KEYS.map((key) => `uniform sampler2D ${key};`).join("\n")}
${toGlsl(PACK).replace(/READ\((\w+)\)/g, "textureLod($1, uv, 0.0)")}
void main(void) {\ngl_FragColor = averaged(vUv);\n}`,
  };
  return new EffectWrapper({
    name: "terrain layer packer",
    engine,
    ...(engine.isWebGPU ? wgsl : glsl),
    shaderLanguage: engine.isWebGPU ? ShaderLanguage.WGSL : ShaderLanguage.GLSL,
    uniformNames: ["given", "powers", "extra", "strength"],
    samplerNames: [...TEXTURE_KEYS],
  });
}

/** The power that undoes the GPU's decoding of an sRGB buffer, for a texture that holds no colour. */
function dataPower(texture: BaseTexture | undefined): number {
  return isSrgbBuffer(texture) ? 1 / 2.2 : 1;
}

function meanOf(albedo: Uint8Array): [number, number, number] {
  const sums: [number, number, number] = [0, 0, 0];
  let count = 0;
  // A prime stride does not fall in step with a pattern.
  for (let at = 0; at < albedo.length; at += 4 * 61, count++)
    for (let part = 0; part < 3; part++) sums[part] += albedo[at + part];
  return sums.map((sum) => Math.max(sum / count, 1) / 255) as typeof sums;
}

/** Makes the layers of one stream, one after another. */
export class OwnLayerMaker {
  readonly #parts: LookParts;
  readonly #timeout = new Timeout(TIMEOUT_MS);
  #tools: { packer: EffectWrapper; renderer: EffectRenderer; target: RenderTargetTexture } | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #isDisposed = false;

  constructor(parts: LookParts) {
    this.#parts = parts;
  }

  /** Never rejects. What goes wrong is reported, and gives a layer without that texture, or none. */
  async make(name: string, own: OwnMaterial): Promise<OwnLayer | undefined> {
    const given = TEXTURE_KEYS.filter((key) => own[key]);
    await this.#until(
      () => given.every((key) => own[key]?.isReady() || own[key]?.loadingError),
      this.#timeout,
    );
    const make = async (): Promise<OwnLayer | undefined> => {
      const loaded = { ...own };
      // One that has failed may be ready too, with Babylon's chequered stand-in.
      for (const key of given.filter((key) => own[key]?.loadingError || !own[key]?.isReady())) {
        const cause = own[key]?.loadingError
          ? "failed to load"
          : `was disposed, or has not loaded after ${TIMEOUT_MS / 1000} s`;
        this.#report(
          "invalid-file",
          `materials.${name}.${key} ("${own[key]?.name}") ${cause}. The ground is drawn without it.`,
        );
        loaded[key] = undefined;
      }
      return given.some((key) => loaded[key]) ? this.#pack(loaded) : undefined;
    };
    const layer = this.#queue.then(make).catch((cause: unknown) => {
      this.#report("job-failed", `The textures of materials.${name} could not be read: ${messageOf(cause)}`);
      return undefined;
    });
    this.#queue = layer;
    return layer;
  }

  dispose(): void {
    this.#isDisposed = true;
    for (const tool of Object.values(this.#tools ?? {})) tool.dispose();
    this.#tools = undefined;
  }

  async #until(isMet: () => boolean, timeout: Timeout): Promise<void> {
    while (!this.#isDisposed && !isMet() && !timeout.hasExpired())
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }

  /** The listener's own errors must not stop the other layers. */
  #report(code: WorldError["code"], message: string): void {
    queueMicrotask(() => this.#isDisposed || this.#parts.report(new WorldError(code, message)));
  }

  async #pack(own: OwnMaterial): Promise<OwnLayer> {
    const albedo = await this.#draw(own, 0);
    return {
      albedo,
      surface: await this.#draw(own, 1),
      mean: own.albedoTexture && meanOf(albedo),
      hasOwnRoughness: own.roughnessTexture !== undefined,
    };
  }

  async #draw(own: OwnMaterial, image: number): Promise<Uint8Array> {
    if (this.#isDisposed) throw new Error("The stream has been disposed.");
    const { scene } = this.#parts;
    const { packer, renderer, target } = (this.#tools ??= {
      packer: createPacker(scene),
      renderer: new EffectRenderer(scene.getEngine()),
      target: new RenderTargetTexture("terrain layer", OWN_SIDE, scene, { generateDepthBuffer: false }),
    });
    const { effect } = packer;
    await this.#until(() => effect.isReady() || effect.getCompilationError() !== "", new Timeout(TIMEOUT_MS));
    if (this.#isDisposed || !effect.isReady())
      throw new Error(`Their shader did not compile. ${effect.getCompilationError()}`);

    packer.onApplyObservable.addOnce(() => {
      const { albedoTexture, bumpTexture, roughnessTexture, occlusionTexture, heightTexture } = own;
      // Babylon reads both of a normal map's axes the other way round in a left-handed scene.
      const level = (bumpTexture?.level ?? 1) * (scene.useRightHandedSystem ? 1 : -1);
      const has = (texture: BaseTexture | undefined): number => (texture ? 1 : 0);
      effect.setFloat4(
        "given",
        has(albedoTexture),
        has(bumpTexture),
        has(roughnessTexture),
        has(occlusionTexture),
      );
      const albedoPower = albedoTexture?.gammaSpace ? 1.1 : 0.5;
      effect.setFloat4(
        "powers",
        albedoPower,
        dataPower(bumpTexture),
        dataPower(roughnessTexture),
        dataPower(occlusionTexture),
      );
      const sides = TEXTURE_KEYS.flatMap((key) => Object.values<number>({ ...own[key]?.getSize() }));
      const tapSpacing = Math.max(...sides) > OWN_SIDE ? 1 / (4 * OWN_SIDE) : 0;
      effect.setFloat4("extra", image, has(heightTexture), dataPower(heightTexture), tapSpacing);
      effect.setFloat2(
        "strength",
        own.invertNormalMapX ? -level : level,
        own.invertNormalMapY ? -level : level,
      );
      // WebGPU wants something in every binding.
      const any = TEXTURE_KEYS.map((key) => own[key]).find(Boolean);
      for (const key of TEXTURE_KEYS) effect.setTexture(key, own[key] ?? any ?? null);
    });
    renderer.render(packer, target);
    const pixels = await target.readPixels();
    if (!pixels) throw new Error("The GPU returned no pixels.");
    return new Uint8Array(pixels.buffer, pixels.byteOffset, pixels.byteLength);
  }
}
