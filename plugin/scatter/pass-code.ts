/** Puts the plants' fades, wind and impostors into one of the shaders that Babylon draws a whole pass with. */
import type { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import { MAX_EYES } from "./fades.js";
import { IMPOSTOR_CODE } from "./impostor-code.js";
import { VIEW_VECTORS } from "./foliage-view.js";
import {
  ALPHA_GAIN_CODE,
  DITHER,
  FADE_CODE,
  MESH_DEFINITIONS,
  PLACE_MESH,
  PREVIOUS_INSTANCES,
} from "./plant-code.js";
import { FRAGMENT_VECTORS, MAIN, PLACING } from "./shadow-code.js";
import { SEAT_CODE } from "./seat-code.js";
import { translate } from "./translate.js";

const declareVectors = (names: readonly string[]): string =>
  names.map((name) => `uniform ${name}: vec4f;`).join("\n");

/** PLANT_MASK is the set of texture coordinates that the mask has, or 0 without one. */
const vertexDefinitions = (models: number): string => `
uniform plantEyes: array<vec4f, ${MAX_EYES}>;
${declareVectors(VIEW_VECTORS)}
${FADE_CODE}
${SEAT_CODE}
#if PLANT_IMPOSTORS > 0
attribute color: vec4f;
uniform plantFrames: array<vec4f, ${models}>;
${IMPOSTOR_CODE.vertexDefinitions}
#else
#if defined(UV1) || PLANT_MASK == 1
attribute uv: vec2f;
#endif
#if defined(UV2) || PLANT_MASK == 2
attribute uv2: vec2f;
#endif
#if PLANT_MASK > 0
uniform plantMaskMatrix: mat4x4f;
varying vPlantMask: vec2f;
#endif
${MESH_DEFINITIONS}
#endif`;

/** The vertex is moved to the origin of its matrix, and that to where the vertex belongs. The rest of the shader is none the wiser. */
const place = (): string => `
{
var worldPos: vec4f;
#if PLANT_IMPOSTORS > 0
${IMPOSTOR_CODE.place.replace("mesh.world", "uniforms.world").replace("scene.vEyePosition", "uniforms.plantCamera")}
finalWorld = mat4x4f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0);
#ifdef HAS_NORMAL_ATTRIBUTE
normalUpdated = plantToward;
#endif
#else
${PLACE_MESH}
#if PLANT_MASK == 1
vertexOutputs.vPlantMask = (uniforms.plantMaskMatrix * vec4f(vertexInputs.uv, 1.0, 0.0)).xy;
#elif PLANT_MASK == 2
vertexOutputs.vPlantMask = (uniforms.plantMaskMatrix * vec4f(vertexInputs.uv2, 1.0, 0.0)).xy;
#endif
#endif
positionUpdated = vec3f(0.0);
finalWorld[3] = worldPos;
#ifdef PLANT_VELOCITY
finalPreviousWorld[3] = plantBefore + (uniforms.previousWorld[3] - uniforms.world[3]);
#endif
}`;

const fragmentDefinitions = (): string => `
varying vPlant: vec4f;
${declareVectors(FRAGMENT_VECTORS)}
#if PLANT_IMPOSTORS > 0
${IMPOSTOR_CODE.fragmentDefinitions}
#elif PLANT_MASK > 0
varying vPlantMask: vec2f;
var plantMaskSampler: sampler;
var plantMask: texture_2d<f32>;
${ALPHA_GAIN_CODE}
#endif`;

const cutOut = (): string => `
#if PLANT_IMPOSTORS > 0
${IMPOSTOR_CODE.read}
#elif PLANT_MASK > 0
let plantGain: f32 = plantAlphaGain(fragmentInputs.vPlantMask * vec2f(textureDimensions(plantMask)));
let plantAlpha: f32 = dot(textureSample(plantMask, plantMaskSampler, fragmentInputs.vPlantMask), uniforms.plantMaskChannel);
if (plantAlpha * mix(1.0, plantGain, uniforms.plantMaskTest.y) < uniforms.plantMaskTest.x) { discard; }
#endif
${DITHER}`;

/** For the geometry buffer. */
const impostorNormal = (): string => `
#if PLANT_IMPOSTORS > 0
normalOutput = plantBakedNormal(normalOutput, plantNormal.xyz / max(plantColor.a, 1e-3));
#endif`;

const UV_ATTRIBUTES = /attribute (?:vec2 uv2?|uv2? ?: ?vec2f);/g;

/** `code` is the shader with its includes in place, and its conditions not yet resolved. */
export function addPlantCode(stage: string, code: string, models: number, language: ShaderLanguage): string {
  const spell = (wgsl: string): string => `${translate(wgsl, language)}\n`;
  if (stage !== "vertex") {
    return code
      .replace(MAIN, (main) => spell(fragmentDefinitions()) + main + spell(cutOut()))
      .replace("#ifdef ENCODE_NORMAL", (line) => spell(impostorNormal()) + line);
  }
  return PREVIOUS_INSTANCES.reduce(
    (text, [pattern, replacement]) => text.replace(new RegExp(pattern), replacement),
    code,
  )
    .replace(UV_ATTRIBUTES, "")
    .replace(PLACING, (statement) => spell(place()) + statement)
    .replace(MAIN, (main) => spell(vertexDefinitions(models)) + main);
}
