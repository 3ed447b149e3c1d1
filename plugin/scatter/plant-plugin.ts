import type { AbstractEngine } from "@babylonjs/core/Engines/abstractEngine.pure.js";
import type { Material } from "@babylonjs/core/Materials/material.pure.js";
import type { MaterialDefines } from "@babylonjs/core/Materials/materialDefines.js";
import { MaterialPluginBase } from "@babylonjs/core/Materials/materialPluginBase.pure.js";
import type { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import type { UniformBuffer } from "@babylonjs/core/Materials/uniformBuffer.js";
import type { AbstractMesh } from "@babylonjs/core/Meshes/abstractMesh.pure.js";
import type { SubMesh } from "@babylonjs/core/Meshes/subMesh.pure.js";
import type { Scene } from "@babylonjs/core/scene.pure.js";
import { derivedVaryingHooks } from "../surface/varyings.js";
import { MAX_EYES } from "./fades.js";
import { FoliageMesh } from "./foliage-mesh.js";
import { bindImpostors, type Impostors } from "./impostors.js";
import { VIEW_VECTORS, viewsByMesh } from "./foliage-view.js";
import { shadingOf } from "./paint.js";
import { PLANT_CODE, PREVIOUS_INSTANCES } from "./plant-code.js";
import { SEAT_SAMPLER, SEAT_UNIFORMS } from "./seat-code.js";
import { translate } from "./translate.js";

const NAME = "WorldstreamPlant";
const DEFINES = {
  PLANT: false,
  PLANT_SHADING: 0,
  PLANT_INSTANCES: false,
  PLANT_IMPOSTORS: 0,
  PLANT_VELOCITY: false,
};
/** Where Babylon's PBR shader takes the diffuse light of a lamp or a sun. The light's number is captured. */
const DIFFUSE_LIGHT = String.raw`!info\.diffuse=computeDiffuseLighting\(preInfo,diffuse(\d+)\.rgb\);`;
const LEAF_LIGHT = `
#if defined(PLANT) && defined(SHADOWCSM$1)
#if PLANT_IMPOSTORS > 0
preInfo.attenuation*=plantUnshaded(preInfo.NdotLUnclamped,dot(preInfo.L,viewDirectionW));
#endif
#endif
$0
#ifdef PLANT
info.diffuse=plantLight(info.diffuse,preInfo.NdotLUnclamped,dot(preInfo.L,viewDirectionW),preInfo.attenuation*diffuse$1.rgb);
#endif`;
/** The same in its OpenPBR shader. */
const OPEN_DIFFUSE_LIGHT = String.raw`!slab_diffuse=computeDiffuseLighting\(preInfo(\d+),lightColor\d+\.rgb\);`;
const OPEN_LEAF_LIGHT = `$0
#ifdef PLANT
slab_diffuse=plantLight(slab_diffuse,preInfo$1.NdotLUnclamped,dot(preInfo$1.L,viewDirectionW),preInfo$1.attenuation*lightColor$1.rgb);
#endif`;

/** Babylon asks for all the code once for each hook of each shader. */
const translated = new Map<string, Record<string, string>>();

/** After a pattern's code comes its match. */
function codeFor(stage: string, language?: ShaderLanguage): Record<string, string> {
  const hooks = Object.entries(stage === "vertex" ? PLANT_CODE.vertex : PLANT_CODE.fragment).map(
    ([hook, text]) =>
      [
        hook,
        `\n#ifdef PLANT\n${translate(text, language)}\n#endif\n${hook.startsWith("!") ? "$0" : ""}`,
      ] as const,
  );
  const previous = PREVIOUS_INSTANCES.map(
    ([pattern, text]) => [`!${pattern}`, `\n#ifdef PLANT_INSTANCES\n${text}\n#else\n$0\n#endif`] as const,
  );
  return {
    ...Object.fromEntries(hooks),
    ...(stage === "vertex"
      ? Object.fromEntries(previous)
      : { [DIFFUSE_LIGHT]: LEAF_LIGHT, [OPEN_DIFFUSE_LIGHT]: OPEN_LEAF_LIGHT }),
    ...derivedVaryingHooks("PLANT", stage),
  };
}

/** Whether its shader has the hooks that plants fade and sway by. */
export function takesPlugin(material: Material): boolean {
  return shadingOf(material) > 0;
}

/** A material keeps its plugin for good, so a game's material gets one that belongs to no stream. */
export function addPlantPlugin(material: Material, impostors?: Impostors): void {
  if (takesPlugin(material) && !material.pluginManager?.getPlugin(NAME)) new PlantPlugin(material, impostors);
}

/** Fades, sways and lights plants. It leaves the game's own meshes as they were. */
class PlantPlugin extends MaterialPluginBase {
  readonly #impostors: Impostors | undefined;
  readonly #shading: number;

  constructor(material: Material, impostors?: Impostors) {
    super(material, NAME, 210, DEFINES);
    this.#impostors = impostors;
    this.#shading = shadingOf(material);
    this.doNotSerialize = true;
    this.registerForExtraEvents = true;
    this._enable(true);
  }

  override getClassName(): string {
    return "WorldstreamPlantPlugin";
  }

  override isCompatible(): boolean {
    return true;
  }

  override prepareDefines(defines: MaterialDefines, _scene: Scene, mesh: AbstractMesh): void {
    Object.assign(defines, {
      PLANT: viewsByMesh.has(mesh),
      PLANT_SHADING: this.#shading,
      PLANT_VELOCITY: Boolean(
        defines.PREPASS && (defines.PREPASS_VELOCITY || defines.PREPASS_VELOCITY_LINEAR),
      ),
      PLANT_INSTANCES: mesh instanceof FoliageMesh,
      PLANT_IMPOSTORS: (this.#impostors?.frames.length ?? 0) / 4,
    });
  }

  override getAttributes(attributes: string[], _scene: Scene, mesh: AbstractMesh): void {
    if (!viewsByMesh.has(mesh) || this.#impostors) return;
    if (mesh instanceof FoliageMesh) attributes.push("plantTint", "plantBand");
    attributes.push("plantSway");
  }

  override getSamplers(samplers: string[]): void {
    samplers.push(SEAT_SAMPLER);
    if (this.#impostors) samplers.push("plantColors", "plantNormals");
  }

  override getUniforms(): ReturnType<MaterialPluginBase["getUniforms"]> {
    const all: { name: string; arraySize?: number }[] = [
      { name: "plantEyes", arraySize: MAX_EYES },
      ...VIEW_VECTORS.map((name) => ({ name })),
    ];
    if (this.#impostors)
      all.push({ name: "plantAtlas" }, { name: "plantFrames", arraySize: this.#impostors.frames.length / 4 });
    const plain = all
      .map(({ name, arraySize }) => `uniform vec4 ${name}${arraySize ? `[${arraySize}]` : ""};`)
      .join("\n");
    return {
      ubo: all.map((uniform) => ({ ...uniform, size: 4, type: "vec4" })),
      // These change from draw to draw, so they lie outside the material's uniform buffer.
      externalUniforms: SEAT_UNIFORMS,
      vertex: plain,
      fragment: plain,
    };
  }

  /** Called for every draw, since two streams may share a game's material. */
  override hardBindForSubMesh(
    uniforms: UniformBuffer,
    _scene: Scene,
    _engine: AbstractEngine,
    subMesh: SubMesh,
  ): void {
    const mesh = subMesh.getMesh();
    viewsByMesh.get(mesh)?.bind(uniforms);
    if (mesh instanceof FoliageMesh && subMesh.effect) mesh.seat.bind(subMesh.effect, mesh.position);
  }

  override bindForSubMesh(uniforms: UniformBuffer): void {
    if (!this.#impostors) return;
    bindImpostors(this.#impostors, uniforms);
    uniforms.setTexture("plantNormals", this.#impostors.normals);
  }

  /** The base constructor calls this to learn the hooks' names, so it must not touch this class's fields. */
  override getCustomCode(shaderType: string, language?: ShaderLanguage): Record<string, string> {
    const key = `${shaderType} ${language}`;
    if (!translated.has(key)) translated.set(key, codeFor(shaderType, language));
    return translated.get(key) as Record<string, string>;
  }
}
