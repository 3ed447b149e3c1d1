/**
 * Draws impostors into a sun's shadow maps, facing the sun. It stands in for Babylon's `ShadowDepthWrapper`, which would
 * compile a program for each mesh.
 */
import type { ShadowGenerator } from "@babylonjs/core/Lights/Shadows/shadowGenerator.js";
import { DrawWrapper } from "@babylonjs/core/Materials/drawWrapper.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { Material } from "@babylonjs/core/Materials/material.pure.js";
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { ShadowDepthWrapper } from "@babylonjs/core/Materials/shadowDepthWrapper.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.pure.js";
import { MAX_EYES } from "./fades.js";
import { FoliageMesh } from "./foliage-mesh.js";
import { IMPOSTOR_CODE } from "./impostor-code.js";
import { bindImpostors, type Impostors } from "./impostors.js";
import { EffectUniforms, VIEW_VECTORS, viewsByMesh } from "./foliage-view.js";
import { FADE_CODE } from "./plant-code.js";
import { SEAT_CODE, SEAT_SAMPLER, SEAT_UNIFORMS } from "./seat-code.js";
import { translate } from "./translate.js";

/** The quad is set back by this share of the crown's radius, or it would shade half of the quad that the camera sees. */
const SET_BACK = 0.8;
/** Its depth is roughened by this share, or its shadow would end in a straight line on each quad that it crosses. */
const RELIEF = 0.4;
const ATTRIBUTES = ["color", "world0", "world1", "world2"];
const VECTORS = [...VIEW_VECTORS, "plantAtlas", "plantSun"];
const BABYLON_UNIFORMS = ["world", "viewProjection", "lightDataSM", "depthValuesSM", "biasAndScaleSM"];

function sourcesFor(
  models: number,
  language: ShaderLanguage,
): { vertexSource: string; fragmentSource: string } {
  const matrices =
    language === ShaderLanguage.WGSL
      ? "#include<sceneUboDeclaration>\n#include<meshUboDeclaration>"
      : "#include<__decl__shadowMapVertex>";
  // GLSL cannot write to a varying, but can hide it.
  const depth = language === ShaderLanguage.WGSL ? "fragmentInputs.zSM" : "float zSM";
  const vertex = `
${ATTRIBUTES.map((name) => `attribute ${name}: vec4f;`).join("\n")}
${matrices}
#include<shadowMapVertexExtraDeclaration>
uniform plantEyes: array<vec4f, ${MAX_EYES}>;
uniform plantFrames: array<vec4f, ${models}>;
${VECTORS.map((name) => `uniform ${name}: vec4f;`).join("\n")}
${FADE_CODE}
${SEAT_CODE}
${IMPOSTOR_CODE.vertexDefinitions}
@vertex
fn main(input: VertexInputs) -> FragmentInputs {
var worldPos: vec4f;
${IMPOSTOR_CODE.place}
worldPos -= vec4f(plantToward * plantFrame.x * ${SET_BACK}, 0.0);
vertexOutputs.vPlant.z = (scene.viewProjection * vec4f(plantToward * plantFrame.x * ${RELIEF}, 0.0)).z;
vertexOutputs.position = scene.viewProjection * worldPos;
#include<shadowMapVertexMetric>
}`;
  const fragment = `
#include<shadowMapFragmentExtraDeclaration>
uniform plantAtlas: vec4f;
varying vPlant: vec4f;
${IMPOSTOR_CODE.fragmentDefinitions}
@fragment
fn main(input: FragmentInputs) -> FragmentOutputs {
${IMPOSTOR_CODE.read}
#if defined(SM_DEPTHCLAMP) && SM_DEPTHCLAMP == 1
${depth} = fragmentInputs.zSM + fragmentInputs.vPlant.z * sin(40.0 * plantColor.g);
#endif
#include<shadowMapFragment>
}`;
  return { vertexSource: translate(vertex, language), fragmentSource: translate(fragment, language) };
}

type Wrapper = Pick<ShadowDepthWrapper, "standalone" | "isReadyForSubMesh" | "getEffect" | "dispose">;

export class ImpostorShadows implements Wrapper {
  readonly standalone = true;
  readonly #material: Material;
  readonly #impostors: Impostors;
  /** By their defines. */
  readonly #effects = new Map<string, Effect>();
  /** By render pass. WebGPU keeps a draw's buffers in its wrapper. */
  readonly #draws = new Map<SubMesh, Map<number, DrawWrapper>>();
  #generator: ShadowGenerator | undefined;
  readonly #uniforms = new EffectUniforms();

  constructor(material: Material, impostors: Impostors) {
    this.#material = material;
    this.#impostors = impostors;
    material.shadowDepthWrapper = this as unknown as ShadowDepthWrapper;
  }

  /** The generator has this bind the uniforms, just after it has asked for the effect. */
  get baseMaterial(): this {
    return this;
  }

  isReadyForSubMesh(
    subMesh: SubMesh,
    defines: string[],
    _generator: ShadowGenerator,
    _useInstances: boolean,
    pass: number,
  ): boolean {
    const effect = this.#effectFor(defines.join("\n"));
    const draw = this.#drawOf(subMesh, pass);
    if (draw.effect !== effect) draw.setEffect(effect);
    return effect.isReady();
  }

  getEffect(subMesh: SubMesh, generator: ShadowGenerator, pass: number): DrawWrapper {
    const draw = this.#drawOf(subMesh, pass);
    this.#generator = generator;
    this.#uniforms.effect = draw.effect ?? undefined;
    return draw;
  }

  bindForSubMesh(_world: unknown, mesh: AbstractMesh): void {
    const sunlight = this.#generator?.getLight().direction;
    if (sunlight) this.#uniforms.updateFloat4("plantSun", -sunlight.x, -sunlight.y, -sunlight.z, 0);
    viewsByMesh.get(mesh)?.bind(this.#uniforms);
    bindImpostors(this.#impostors, this.#uniforms);
    const { effect } = this.#uniforms;
    if (effect && mesh instanceof FoliageMesh) mesh.seat.bind(effect, mesh.position);
  }

  /** Babylon calls this when a mesh gets new buffers. */
  _invalidateVertexBuffers(subMesh: SubMesh): void {
    for (const draw of this.#draws.get(subMesh)?.values() ?? []) draw.drawContext?.reset();
  }

  dispose(): void {
    for (const subMesh of this.#draws.keys()) this.#forget(subMesh);
    for (const effect of this.#effects.values()) effect.dispose();
    this.#effects.clear();
  }

  #effectFor(defines: string): Effect {
    let effect = this.#effects.get(defines);
    if (effect) return effect;
    const engine = this.#material.getScene().getEngine();
    const models = this.#impostors.frames.length / 4;
    const token = `impostorShadows${models}`;
    const shaderLanguage = engine.isWebGPU ? ShaderLanguage.WGSL : ShaderLanguage.GLSL;
    const source = { ...sourcesFor(models, shaderLanguage), vertexToken: token, fragmentToken: token };
    const options = {
      attributes: [...ATTRIBUTES],
      uniformsNames: [...BABYLON_UNIFORMS, ...VECTORS, ...SEAT_UNIFORMS, "plantEyes", "plantFrames"],
      uniformBuffersNames: ["Scene", "Mesh"],
      samplers: ["plantColors", SEAT_SAMPLER],
      defines: `${defines}\n#define PLANT_SHADOW\n`,
      fallbacks: null,
      onCompiled: null,
      onError: null,
      shaderLanguage,
    };
    this.#effects.set(defines, (effect = engine.createEffect(source, options, engine)));
    return effect;
  }

  #drawOf(subMesh: SubMesh, pass: number): DrawWrapper {
    let draws = this.#draws.get(subMesh);
    if (!draws) {
      this.#draws.set(subMesh, (draws = new Map<number, DrawWrapper>()));
      subMesh.getMesh().onDisposeObservable.add(() => this.#forget(subMesh));
    }
    let draw = draws.get(pass);
    if (!draw) draws.set(pass, (draw = new DrawWrapper(this.#material.getScene().getEngine())));
    return draw;
  }

  #forget(subMesh: SubMesh): void {
    for (const draw of this.#draws.get(subMesh)?.values() ?? []) draw.drawContext?.dispose();
    this.#draws.delete(subMesh);
  }
}
