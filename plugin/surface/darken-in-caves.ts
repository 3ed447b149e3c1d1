/** Dims a game's own meshes as the walls of a cave are dimmed. */
import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.pure.js";
import { Material } from "@babylonjs/core/Materials/material.pure.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.pure.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { invalidArgument } from "../../src/base/arguments.js";
import type { Vec3 } from "../../src/base/geometry.js";
import type { Ground } from "../../src/ground/ground.js";
import { shelterAt } from "../../src/ground/shelter.js";
import { groundOf, type World } from "../../src/world/world.js";
import { declare, guardHooks, translate } from "./dialect.js";
import { ambientHook, lightHooks, shelterVariables } from "./shelter-code.js";

const NAME = "CaveShelter";
/** A mesh keeps its shelter until it has moved this many metres. */
const STILL = 0.05;

const hooksFor = /* @__PURE__ */ guardHooks("CAVE_SHELTER", (stage, isWgsl) =>
  stage === "vertex"
    ? {}
    : {
        CUSTOM_FRAGMENT_DEFINITIONS: declare(isWgsl, "uniform", "vec4f", ["caveShelter"]),
        CUSTOM_FRAGMENT_BEFORE_LIGHTS: translate(isWgsl, shelterVariables("cave", "uniforms.caveShelter.x")),
        ...lightHooks("cave"),
        ...ambientHook("cave"),
      },
);

interface Reading extends Vec3 {
  readonly ground: Ground;
  readonly shelter: number;
}

class ShelterPlugin extends MaterialPluginBase {
  world: World;
  readonly #readings = new WeakMap<SubMesh, Reading>();

  constructor(material: Material, world: World) {
    super(material, NAME, 200, { CAVE_SHELTER: false });
    this.world = world;
    this.doNotSerialize = true;
    // For `hardBindForSubMesh`. It is read when the plugin is enabled.
    this.registerForExtraEvents = true;
    this._enable(true);
  }

  override getClassName(): string {
    return `${NAME}Plugin`;
  }

  override isCompatible(): boolean {
    return true;
  }

  override prepareDefines(defines: MaterialDefines): void {
    Object.assign(defines, { CAVE_SHELTER: true });
  }

  override getUniforms(): ReturnType<MaterialPluginBase["getUniforms"]> {
    return { externalUniforms: ["caveShelter"] };
  }

  override hardBindForSubMesh(
    _uniforms: UniformBuffer,
    _scene: Scene,
    _engine: AbstractEngine,
    subMesh: SubMesh,
  ): void {
    // The stream's plants may share the material, and each of those has its own shelter.
    if (subMesh.getRenderingMesh().forcedInstanceCount > 0)
      return void subMesh.effect?.setFloat4("caveShelter", 0, 0, 0, 0);
    const { x, y, z } = subMesh.getMesh().getBoundingInfo().boundingBox.centerWorld;
    const ground = groundOf(this.world);
    let last = this.#readings.get(subMesh);
    if (last?.ground !== ground || Math.hypot(x - last.x, y - last.y, z - last.z) > STILL)
      this.#readings.set(subMesh, (last = { x, y, z, ground, shelter: shelterAt(ground, { x, y, z }) }));
    subMesh.effect?.setFloat4("caveShelter", last.shelter, 0, 0, 0);
  }

  override getCustomCode(shaderType: string, language?: ShaderLanguage): Record<string, string> {
    return hooksFor(shaderType, language === ShaderLanguage.WGSL);
  }
}

/**
 * Makes each mesh of a `PBRMaterial` or a `StandardMaterial` as dark as the walls around its middle, wherever it goes. Lamps still light it.
 * Call it before the material is first drawn.
 */
export function darkenInCaves(world: World, material: Material): void {
  groundOf(world);
  if (!(material instanceof Material) || !/^(PBR|Standard)/.test(material.getClassName()))
    throw invalidArgument("material", "a PBRMaterial or a StandardMaterial", material);
  const plugin = material.pluginManager?.getPlugin<ShelterPlugin>(NAME) ?? new ShelterPlugin(material, world);
  plugin.world = world;
}
