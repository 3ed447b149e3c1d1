import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.pure.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.pure.js";
import type { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.pure.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.pure.js";
import type { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { linearColor } from "../../src/base/portable.js";
import type { LookParts } from "../look.js";
import { guardHooks } from "../surface/dialect.js";
import type { GroundTextures } from "../surface/ground-textures.js";
import { wrapToPeriod } from "../surface/variation.js";
import { WATER_STATE, WaterMesh } from "./water-mesh.js";
import { WATER_PERIOD, WATER_UNIFORMS, waterHooks } from "./water-shader.js";

const FOG_MODE_NONE = 0;
const hooksFor = /* @__PURE__ */ guardHooks("WATER", waterHooks);

/** The land, as water at one level mirrors it in one render pass. It is upside down, and clear where the sky is. */
export interface MirrorImage {
  readonly texture: BaseTexture;
  readonly pass: number;
  readonly level: number;
  /** From 0 to 1. */
  readonly strength: number;
}

/** Gives a PBR material the colour, the ripples and the opacity of water. */
export class WaterPlugin extends MaterialPluginBase {
  readonly #parts: LookParts;
  readonly #textures: GroundTextures;
  readonly #images: { mirror?: MirrorImage | undefined };
  #colors: { readonly water: object; readonly deep: number[]; readonly shallow: number[] } | undefined;
  #clock = 0;

  constructor(
    material: PBRMaterial,
    parts: LookParts,
    textures: GroundTextures,
    images: { mirror?: MirrorImage | undefined },
  ) {
    super(material, "TerrainWater", 200, { WATER: false });
    this.#parts = parts;
    this.#textures = textures;
    this.#images = images;
    this.doNotSerialize = true;
    // For `hardBindForSubMesh`. It is read when the plugin is enabled.
    this.registerForExtraEvents = true;
    this._enable(true);
  }

  onFrame(): void {
    this.#clock = (this.#clock + Math.min(this.#parts.scene.getAnimationRatio() / 60, 0.25)) % WATER_PERIOD;
  }

  override getClassName(): string {
    return "TerrainWaterPlugin";
  }

  override isCompatible(): boolean {
    return true;
  }

  override prepareDefines(defines: MaterialDefines, _scene: Scene, mesh: AbstractMesh): void {
    Object.assign(defines, { WATER: mesh instanceof WaterMesh });
  }

  override getAttributes(attributes: string[]): void {
    attributes.push(WATER_STATE);
  }

  override getSamplers(samplers: string[]): void {
    samplers.push("waterMottle", "waterLand");
  }

  override getUniforms(): ReturnType<MaterialPluginBase["getUniforms"]> {
    return { externalUniforms: WATER_UNIFORMS };
  }

  override hardBindForSubMesh(
    _uniforms: UniformBuffer,
    scene: Scene,
    engine: AbstractEngine,
    subMesh: SubMesh,
  ): void {
    const mesh = subMesh.getMesh();
    const { effect } = subMesh;
    if (!effect || !(mesh instanceof WaterMesh)) return;
    const { wind } = this.#parts.settings;
    const chop = Math.min(0.03 + 0.045 * Math.hypot(wind.x, wind.z), 0.7);
    // Without an environment texture, this is all that a scene tells of its sky.
    const { r, g, b } = scene.fogMode === FOG_MODE_NONE ? scene.clearColor : scene.fogColor;
    effect.setFloat4(
      "waterOrigin",
      wrapToPeriod(mesh.position.x),
      wrapToPeriod(mesh.position.z),
      this.#clock,
      chop,
    );
    const { mirror } = this.#images;
    const land = mirror?.pass === engine.currentRenderPassId ? mirror : undefined;
    effect.setFloat4("waterHaze", r ** 2.2, g ** 2.2, b ** 2.2, land?.strength ?? 0);
    const { water } = this.#parts.definition;
    if (this.#colors?.water !== water)
      this.#colors = { water, deep: linearColor(water.color), shallow: linearColor(water.shallowColor) };
    const { deep, shallow } = this.#colors;
    effect.setFloat4("waterDeep", deep[0], deep[1], deep[2], water.clarity);
    effect.setFloat4(
      "waterShallow",
      shallow[0],
      shallow[1],
      shallow[2],
      (land?.level ?? 0) - scene.floatingOriginOffset.y,
    );
    effect.setTexture("waterMottle", this.#textures.mottle ?? null);
    effect.setTexture("waterLand", land?.texture ?? this.#textures.mottle ?? null);
  }

  /** The base constructor calls this to learn the hooks' names, so it must not touch this class's fields. */
  override getCustomCode(shaderType: string, language?: ShaderLanguage): Record<string, string> {
    return hooksFor(shaderType, language === ShaderLanguage.WGSL);
  }
}
