import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.pure.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import { BindMorphTargetParameters } from "@babylonjs/core/Materials/materialHelper.functions.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.pure.js";
import type { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.pure.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { drawingCameraOf } from "../cameras.js";
import { ChunkMesh, SPLAT_SHELTER, SPLAT_WEIGHTS } from "./chunk-mesh.js";
import type { LookParts } from "../look.js";
import { guardHooks } from "./dialect.js";
import type { GroundTextures } from "./ground-textures.js";
import { fragmentHooks, vertexHooks } from "./splat-hooks.js";
import { wrapToPeriod } from "./variation.js";

const DEFINES = { SPLAT: false, SPLAT_SECOND_GROUP: false, SPLAT_LEVELS: false };
const SAMPLERS = ["splatMap", "splatParentMap", "splatMottle", "splatAlbedos", "splatSurfaces"];
/** The shader divides by the detail distance. */
const LEAST_DETAIL_DISTANCE = 1e-3;

const hooksFor = /* @__PURE__ */ guardHooks("SPLAT", (stage, isWgsl) =>
  (stage === "vertex" ? vertexHooks : fragmentHooks)(isWgsl),
);

/** Takes a PBR material's colour, roughness, normal and occlusion from the chunk being drawn. */
export class SplatPlugin extends MaterialPluginBase {
  readonly #parts: LookParts;
  readonly #textures: GroundTextures;
  #showsLevels = false;

  constructor(material: PBRMaterial, parts: LookParts, textures: GroundTextures) {
    super(material, "TerrainSplat", 200, DEFINES);
    this.#parts = parts;
    this.#textures = textures;
    this.doNotSerialize = true;
    // For `hardBindForSubMesh`. It is read when the plugin is enabled.
    this.registerForExtraEvents = true;
    this._enable(true);
  }

  get showsLevels(): boolean {
    return this.#showsLevels;
  }

  set showsLevels(showsLevels: boolean) {
    if (showsLevels === this.#showsLevels) return;
    this.#showsLevels = showsLevels;
    this.markAllDefinesAsDirty();
  }

  override getClassName(): string {
    return "TerrainSplatPlugin";
  }

  override isCompatible(): boolean {
    return true;
  }

  override prepareDefines(defines: MaterialDefines, _scene: Scene, mesh: AbstractMesh): void {
    Object.assign(defines, {
      SPLAT: mesh instanceof ChunkMesh,
      SPLAT_SECOND_GROUP: mesh instanceof ChunkMesh && mesh.hasSecondGroup,
      SPLAT_LEVELS: this.#showsLevels,
    });
  }

  override getAttributes(attributes: string[]): void {
    attributes.push(SPLAT_SHELTER, ...SPLAT_WEIGHTS);
  }

  override getSamplers(samplers: string[]): void {
    samplers.push(...SAMPLERS);
  }

  /** They change from draw to draw, so they lie outside the material's uniform buffer. */
  override getUniforms(): ReturnType<MaterialPluginBase["getUniforms"]> {
    return {
      externalUniforms: [
        "splatOrigin",
        "splatCorner",
        "splatWeather",
        "splatView",
        "splatMorph",
        "splatSlots",
      ],
    };
  }

  /** Called for every draw, even when the material is frozen. */
  override hardBindForSubMesh(
    _uniforms: UniformBuffer,
    scene: Scene,
    _engine: AbstractEngine,
    subMesh: SubMesh,
  ): void {
    const mesh = subMesh.getMesh();
    const { effect } = subMesh;
    if (!effect || !(mesh instanceof ChunkMesh)) return;
    const { wetness, snowCover, detailDistance } = this.#parts.settings;
    const { mottle, albedos, surfaces, cragLayer, hasLayers } = this.#textures;
    const reach = Math.max(hasLayers ? detailDistance : 0, LEAST_DETAIL_DISTANCE);
    const { x, y, z } = mesh.position;
    const { home, turn } = mesh;
    effect.setFloat4(
      "splatOrigin",
      wrapToPeriod(home.x),
      wrapToPeriod(home.y),
      wrapToPeriod(home.z),
      mesh.drawn.size,
    );
    effect.setFloat4("splatWeather", wetness, snowCover, reach, Number(hasLayers));
    const camera = drawingCameraOf(scene);
    effect.setFloat4(
      "splatView",
      (camera && this.#parts.viewpointOf(camera).frame?.range) ?? 0,
      turn.x,
      turn.y,
      turn.z,
    );
    const eye = scene.floatingOriginOffset;
    effect.setFloat4("splatCorner", x - eye.x, y - eye.y, z - eye.z, cragLayer);
    const slots = this.#textures.slotsFor(mesh.palette);
    effect.setFloatArray4("splatSlots", slots);
    const { drawn, morphParent: parent = mesh } = mesh;
    // Weights can be blended only if they mean the same materials.
    const isAlike = parent === mesh || this.#textures.slotsFor(parent.palette) === slots;
    effect.setFloat4(
      "splatMorph",
      drawn.morphShare,
      isAlike ? drawn.morphShare : 0,
      drawn.x & 1,
      drawn.z & 1,
    );
    // Babylon would leave the last mesh's influence in place.
    if (mesh.material?.isFrozen) BindMorphTargetParameters(mesh, effect);
    effect.setTexture("splatParentMap", parent.splatMap ?? null);
    effect.setTexture("splatMap", mesh.splatMap ?? null);
    effect.setTexture("splatMottle", mottle ?? null);
    effect.setTexture("splatAlbedos", albedos ?? null);
    effect.setTexture("splatSurfaces", surfaces ?? null);
  }

  /** The base constructor calls this to learn the hooks' names, so it must not touch this class's fields. */
  override getCustomCode(shaderType: string, language?: ShaderLanguage): Record<string, string> {
    return hooksFor(shaderType, language === ShaderLanguage.WGSL);
  }
}
