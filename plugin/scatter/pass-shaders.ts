/**
 * Shadow and depth maps, the geometry buffer, effect layers and light shafts draw every mesh with a shader of their own, and leave its
 * material's plugins out. Plants get a copy of that shader with their own code in it. Babylon binds the copy as it would the original.
 */
import type { DrawWrapper } from "@babylonjs/core/Materials/drawWrapper.js";
import type { Effect } from "@babylonjs/core/Materials/effect.js";
import type { WorldError } from "../../src/base/errors.js";
import { loadModule } from "../../src/base/load-module.js";
import { replaceEffects } from "../babylon-internals.js";
import type { FoliageMesh } from "./foliage-mesh.js";
import { bindImpostors } from "./impostors.js";
import { EffectUniforms } from "./foliage-view.js";
import { colorTextureOf, cutoffOf, maskOf, shadingOf, SHADINGS, type Mask } from "./paint.js";
import type * as PassCode from "./pass-code.js";
import { addShadowCode, PASS_UNIFORMS } from "./shadow-code.js";
import { SEAT_SAMPLER } from "./seat-code.js";

const SHADERS: readonly unknown[] = [
  "depth",
  "geometry",
  "glowMapGeneration",
  "selection",
  "volumetricLightScatteringPass",
];

const SHADOW_SHADER = "shadowMap";
/** Among these shaders, only the copies have this define. */
const COPY = "#define PLANT_INSTANCES";

/** How a copy differs from its original. */
interface Changes {
  readonly defines: readonly string[];
  readonly attributes: readonly string[];
  readonly addCode: (stage: string, code: string) => string;
  /** The copy waits for it. */
  readonly download?: Promise<unknown> | undefined;
}

let passCode: typeof PassCode | undefined;

function cutOutsOf(mesh: FoliageMesh): Mask | undefined {
  const { material } = mesh.template.surface;
  return material.needAlphaTestingForMesh(mesh) ? maskOf(material) : undefined;
}

export class PassShaders {
  /** Babylon would compile these again for each new mesh if nothing held them. */
  readonly #originals = new Set<Effect>();
  readonly #uniforms = new EffectUniforms();
  readonly #report: (error: WorldError) => void;
  #download: Promise<unknown> | undefined;

  constructor(report: (error: WorldError) => void) {
    this.#report = report;
  }

  add(mesh: FoliageMesh): void {
    const [subMesh] = mesh.subMeshes;
    replaceEffects(subMesh, (effect, draw) => {
      if (effect.defines.includes(COPY)) return effect;
      if (effect.name === SHADOW_SHADER) return this.#copyForShadows(effect, draw);
      return SHADERS.includes(effect.name) ? this.#copyForPass(effect, mesh) : effect;
    });
    mesh.onBeforeDrawObservable.add(() => {
      const { effect } = subMesh;
      if (effect?.name === SHADOW_SHADER) mesh.seat.bind(effect, mesh.position);
      else if (effect && SHADERS.includes(effect.name)) this.#bind(effect, mesh);
    });
  }

  dispose(): void {
    for (const effect of this.#originals) effect.dispose();
    this.#originals.clear();
  }

  #copyForShadows(original: Effect, draw: DrawWrapper): Effect {
    const copy = this.#copy(original, {
      defines: [original.defines],
      attributes: [],
      addCode: (stage, code) => addShadowCode(stage, code, original.shaderLanguage),
    });
    if (copy.isReady() || !original.isReady()) return copy;
    // This once, the generator asks the original whether it is ready, and would then draw with the copy.
    queueMicrotask(() => draw.effect === original && draw.setEffect(copy));
    return original;
  }

  #copyForPass(original: Effect, mesh: FoliageMesh): Effect {
    const { impostors } = mesh.template;
    const models = (impostors?.frames.length ?? 0) / 4;
    const mask = cutOutsOf(mesh);
    const uvSet = mask?.texture.coordinatesIndex === 1 && mesh.isVerticesDataPresent("uv2") ? 2 : 1;
    return this.#copy(original, {
      defines: [
        // The plants' code cuts them out. Light shafts would also read a texture that impostors do not have.
        mask || impostors ? original.defines.replace(/#define ALPHATEST$/m, "") : original.defines,
        `#define PLANT_IMPOSTORS ${models}`,
        `#define PLANT_MASK ${mask ? uvSet : 0}`,
        /#define VELOCITY/.test(original.defines) ? "#define PLANT_VELOCITY" : "",
      ],
      attributes: impostors ? ["color"] : ["plantTint", "plantBand", "plantSway", "uv", "uv2"],
      addCode: (stage, code) => passCode?.addPlantCode(stage, code, models, original.shaderLanguage) ?? code,
      download: passCode
        ? undefined
        : (this.#download ??= loadModule("plants in other passes", () => import("./pass-code.js")).then(
            (loaded) => (passCode = loaded),
            this.#report,
          )),
    });
  }

  /** The engine keeps effects by their defines, and counts their users. */
  #copy(original: Effect, { defines, attributes, addCode, download }: Changes): Effect {
    const engine = original.getEngine();
    const copy = engine.createEffect(
      original.name,
      {
        attributes: [...new Set([...original.getAttributesNames(), ...attributes])],
        uniformsNames: [...original.getUniformNames(), ...PASS_UNIFORMS],
        uniformBuffersNames: [...original.getUniformBuffersNames()],
        samplers: [...original.getSamplers(), "plantMask", "plantColors", "plantNormals", SEAT_SAMPLER],
        defines: [...defines, COPY].join("\n"),
        indexParameters: original.getIndexParameters() as unknown,
        shaderLanguage: original.shaderLanguage,
        processCodeAfterIncludes: addCode,
        // The original may still be importing the source of both.
        extraInitializationsAsync:
          original.isReady() && !download
            ? undefined
            : async () =>
                void (await Promise.all([
                  download,
                  new Promise((resolve) => original.executeWhenCompiled(resolve)),
                ])),
        fallbacks: null,
        onCompiled: null,
        onError: null,
      },
      engine,
    );
    if (this.#originals.has(original)) original.dispose();
    this.#originals.add(original);
    return copy;
  }

  #bind(effect: Effect, mesh: FoliageMesh): void {
    const { view, impostors, surface } = mesh.template;
    this.#uniforms.effect = effect;
    view.bind(this.#uniforms);
    mesh.seat.bind(effect, mesh.position);
    if (impostors) {
      bindImpostors(impostors, this.#uniforms);
      effect.setTexture("plantNormals", impostors.normals);
    }
    const mask = cutOutsOf(mesh);
    if (!mask) return;
    const { material } = surface;
    const { texture, channel } = mask;
    const gains = texture === colorTextureOf(material) && shadingOf(material) !== SHADINGS.standard;
    const isRead = (index: number): number => Number(channel === index);
    effect.setTexture("plantMask", texture);
    effect.setMatrix("plantMaskMatrix", texture.getTextureMatrix());
    effect.setFloat4("plantMaskChannel", isRead(0), isRead(1), isRead(2), isRead(3));
    effect.setFloat4("plantMaskTest", cutoffOf(material), Number(gains), 0, 0);
  }
}
