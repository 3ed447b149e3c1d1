import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.pure.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.pure.js";
import type { PBRMaterial } from "@babylonjs/core/Materials/PBR/pbrMaterial.pure.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { BaseTexture } from "@babylonjs/core/Materials/Textures/baseTexture.pure.js";
import type { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import { Color3 } from "@babylonjs/core/Maths/math.color.pure.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { MATERIALS_PER_TEXEL, MAX_MATERIALS, type ResolvedMaterial } from "../../src/terrain/materials.js";
import { PALETTE_SIZE } from "../../src/meshing/palette.js";
import { ChunkMesh, SPLAT_UV, SPLAT_WEIGHTS } from "../chunk-mesh.js";
import { GRAIN_PERIOD } from "./grain.js";
import { SPLAT_GLSL } from "./splat-glsl.js";
import { SPLAT_WGSL } from "./splat-wgsl.js";

const DEFINES = { SPLAT: false, SPLAT_SECOND_GROUP: false, SPLAT_LEVELS: false };

/** Takes a PBR material's colour, roughness and normal from the splat map of the chunk being drawn. */
export class SplatPlugin extends MaterialPluginBase {
  /** Linear red, green and blue, then roughness, for each material. */
  readonly #layers = new Float32Array(MAX_MATERIALS * 4);
  readonly #hasSecondGroup: boolean;
  readonly #grain: BaseTexture;
  #showsLevels = false;

  constructor(material: PBRMaterial, materials: readonly ResolvedMaterial[], grain: BaseTexture) {
    super(material, "TerrainSplat", 200, DEFINES);
    materials.forEach(({ color, roughness }, index) => {
      this.#layers.set([...Color3.FromHexString(color).toLinearSpace().asArray(), roughness], index * 4);
    });
    this.#hasSecondGroup = materials.length > MATERIALS_PER_TEXEL;
    this.#grain = grain;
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
      SPLAT_SECOND_GROUP: this.#hasSecondGroup,
      SPLAT_LEVELS: this.#showsLevels,
    });
  }

  override getAttributes(attributes: string[]): void {
    attributes.push(SPLAT_UV, ...SPLAT_WEIGHTS);
  }

  override getSamplers(samplers: string[]): void {
    samplers.push("splatMap", "splatGrain");
  }

  override getUniforms(): ReturnType<MaterialPluginBase["getUniforms"]> {
    return {
      ubo: [
        { name: "splatLayers", size: 4, type: "vec4", arraySize: PALETTE_SIZE },
        { name: "splatOrigin", size: 4, type: "vec4" },
      ],
      fragment: `uniform vec4 splatLayers[${PALETTE_SIZE}];\nuniform vec4 splatOrigin;`,
    };
  }

  /** Called only when the material changes between draws. */
  override bindForSubMesh(uniforms: UniformBuffer, scene: Scene): void {
    // With large-world rendering the shader's positions are relative to the eye. This puts the grain back in place.
    const { x, y, z } = scene.floatingOriginOffset;
    uniforms.updateFloat4("splatOrigin", x % GRAIN_PERIOD, y % GRAIN_PERIOD, z % GRAIN_PERIOD, 0);
    uniforms.setTexture("splatGrain", this.#grain);
  }

  /** Called for every draw. */
  override hardBindForSubMesh(
    uniforms: UniformBuffer,
    _scene: Scene,
    _engine: AbstractEngine,
    subMesh: SubMesh,
  ): void {
    const mesh = subMesh.getMesh();
    if (!(mesh instanceof ChunkMesh)) return;
    uniforms.setTexture("splatMap", mesh.splatMap ?? null);
    const layers = new Float32Array(PALETTE_SIZE * 4);
    mesh.palette.forEach((index, slot) =>
      layers.set(this.#layers.subarray(4 * index, 4 * index + 4), 4 * slot),
    );
    uniforms.updateFloatArray("splatLayers", layers);
    uniforms.update();
  }

  /** The base constructor calls this to learn the hooks' names, so it must not touch this class's fields. */
  override getCustomCode(shaderType: string, language?: ShaderLanguage): Record<string, string> {
    const code = language === ShaderLanguage.WGSL ? SPLAT_WGSL : SPLAT_GLSL;
    const hooks = Object.entries(shaderType === "vertex" ? code.vertex : code.fragment);
    return Object.fromEntries(hooks.map(([hook, text]) => [hook, `#ifdef SPLAT\n${text}\n#endif`]));
  }
}
