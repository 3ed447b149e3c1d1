/** The plant plugin's code for WebGPU. It mirrors `plant-glsl.ts`, which has the comments. */
import { ALPHA_GAIN_PER_MIP } from "../../src/recipes/impostor-image.js";
import { VARIATION_WGSL } from "../material/variation.js";
import { DEPTH_FORMATS } from "./babylon-internals.js";
import {
  END_BLEND,
  LEAST_PROP_SHARE,
  LOD_BLEND,
  MAX_COVER_GROWTH,
  MAX_EYES,
  ROLES,
  TALL_PROP,
} from "./fades.js";
import { IMPOSTOR_WGSL } from "./impostor-wgsl.js";
import { GUST_PERIOD } from "./outlook.js";

/** The shadows of impostors fade by these too. */
export const FADES_WGSL = `
fn plantDistances(root: vec3f) -> vec2f {
  var least = vec2f(1e5);
  for (var eye = 0; eye < ${MAX_EYES}; eye++) {
    let away = root - uniforms.plantEyes[eye].xyz;
    least = min(least, vec2f(length(away), length(away.xz)) / uniforms.plantEyes[eye].w);
  }
  return least;
}

fn plantEnded(away: f32) -> f32 {
  return clamp((away - 1.0) / ${END_BLEND} + 1.0, 0.0, 1.0);
}

fn plantKept(away: f32, rank: f32, thinning: vec2f, fade: f32) -> f32 {
  let reach = min(thinning.x * inverseSqrt(max(rank, 1e-6)), thinning.y);
  return 1.0 - smoothstep(1.0 - fade, 1.0, away / max(reach, 1e-3));
}`;

const vertex = {
  CUSTOM_VERTEX_DEFINITIONS: `
varying vPlant: vec4f;

${FADES_WGSL}

#if PLANT_IMPOSTORS > 0
${IMPOSTOR_WGSL.vertexDefinitions}
#else
#ifdef PLANT_INSTANCES
attribute plantTint: vec4f;
attribute plantBand: vec3f;
#endif
attribute plantSway: vec4f;
#ifdef PLANT_INSTANCES
${VARIATION_WGSL}

fn plantPast(away: f32, border: f32) -> f32 {
  return clamp((away - border) / (abs(border) * ${2 * LOD_BLEND}) + 0.5, 0.0, 1.0);
}

fn plantBlown(offset: vec3f, at: vec2f, height: f32) -> vec3f {
  let wind = uniforms.plantWind;
  let sway = vertexInputs.plantSway;
  let rank = vertexInputs.plantTint.a;
  let wave = (at - wind.zw) * ${(2 * Math.PI) / GUST_PERIOD};
  var gust = sin(dot(wave, vec2f(29.0, 13.0)) + 1.6 * sin(dot(wave, vec2f(-11.0, 23.0))));
  gust = 0.5 + 0.32 * gust + 0.18 * sin(dot(wave, vec2f(83.0, -101.0)) + 2.0 * gust);
  let clock = uniforms.plantWeather.z;
  let phase = clock * floor(300.0 * pow(sway.z, -0.35)) * 0.01 + 400.0 * rank;
  var push = wind.xy * (gust + (0.1 + 0.2 * gust) * sin(phase)) + vec2f(-wind.y, wind.x) * 0.12 * cos(phase + 1.0);
  push *= sway.x * 0.42 * pow(height, 0.4);
  var flutter = sin(clock * vec3f(5.3, 6.7, 4.1) + dot(vertexInputs.position, vec3f(2.9, 2.3, 3.7)) + 90.0 * rank);
  flutter *= sway.y * length(wind.xy) * (0.3 + gust) * min(0.08 * max(offset.y, 0.0), 0.09);
  return vec3f(push.x, -0.4 * dot(push, push) / height, push.y) + flutter;
}
#endif
#endif`,
  CUSTOM_VERTEX_UPDATE_WORLDPOS: `
#if PLANT_IMPOSTORS > 0
${IMPOSTOR_WGSL.place}
${IMPOSTOR_WGSL.dress}
#else
let plantSway = vertexInputs.plantSway;
var plantDrawn = vec2f(0.0, 1.0);
#ifdef PLANT_INSTANCES
let plantBand = vertexInputs.plantBand;
let plantRoot = finalWorld[3].xyz;
var plantOffset = (finalWorld * vec4f(positionUpdated, 0.0)).xyz;
let plantAt = plantRoot.xz + uniforms.plantOrigin.xy;
let plantHeight = plantSway.z * length(finalWorld[1].xyz);
if (plantBand.z > ${ROLES.cover}.0 - 0.5) {
  let away = distance(plantRoot.xz, uniforms.plantCamera.xz);
  let kept = plantKept(away, vertexInputs.plantTint.a, uniforms.plantThinning.xy, 0.35) * (1.0 - smoothstep(0.15, 0.75, uniforms.plantWeather.x));
  let growth = clamp(pow(away / max(uniforms.plantThinning.x, 1e-3), 0.6), 1.0, ${MAX_COVER_GROWTH});
  plantOffset = (plantOffset * vec3f(growth, 1.0, growth) + plantBlown(plantOffset, plantAt, plantHeight)) * vec3f(sqrt(kept), kept, sqrt(kept));
} else {
  var away = plantDistances(plantRoot);
  if (plantBand.z > ${ROLES.prop}.0 - 0.5) { away = away.xx / clamp(plantHeight / ${TALL_PROP}, ${LEAST_PROP_SHARE}, 1.0); }
  plantDrawn = vec2f(max(plantPast(away.x, plantBand.y), plantEnded(away.y)), plantPast(away.x, plantBand.x));
  plantOffset += plantBlown(plantOffset, plantAt, plantHeight) * (1.0 - smoothstep(0.6, 0.95, away.y));
  if (plantDrawn.x >= plantDrawn.y) { plantOffset = vec3f(0.0); }
}
worldPos = vec4f(plantRoot + plantOffset, 1.0);
#ifdef VERTEXCOLOR
var plantColor = vertexInputs.plantTint.rgb;
if (plantSway.w > 0.0) { plantColor *= mix(vec3f(1.0), groundVariation(plantAt), plantSway.w); }
#ifndef PLANT_PBR
plantColor = pow(plantColor, vec3f(0.4545));
#endif
colorUpdated = vec4f(colorUpdated.rgb * plantColor, colorUpdated.a);
#endif
#endif
vertexOutputs.vPlant = vec4f(plantDrawn, plantSway.y, 0.0);
#endif
vertexOutputs.vPositionW = worldPos.xyz;
#if defined(PREPASS) && defined(PLANT_INSTANCES)
#ifdef PREPASS_DEPTH
vertexOutputs.vViewPos = (scene.view * worldPos).xyz;
#endif
#if defined(PREPASS_VELOCITY) || defined(PREPASS_VELOCITY_LINEAR)
vertexOutputs.vCurrentPosition = scene.viewProjection * worldPos;
vertexOutputs.vPreviousPosition = uniforms.previousViewProjection * worldPos;
#endif
#endif`,
};

const fragment = {
  CUSTOM_FRAGMENT_DEFINITIONS: `
varying vPlant: vec4f;
var<private> plantLeaf: f32;
#if PLANT_DEPTH > 0
uniform depthValues: vec2f;
#endif
#if PLANT_IMPOSTORS > 0
${IMPOSTOR_WGSL.fragmentDefinitions}
#endif

fn plantLight(direct: vec3f, facing: f32, backlit: f32, light: vec3f) -> vec3f {
  let wrapped = max(facing + 0.6, 0.0) / 1.6 - max(facing, 0.0);
  let through = 0.1 + 0.55 * pow(max(-backlit, 0.0), 3.0);
  return direct + plantLeaf * light * (0.5 * wrapped + through * clamp(0.8 - facing, 0.0, 1.0) * vec3f(1.1, 1.1, 0.6)) / 3.1416;
}`,
  CUSTOM_FRAGMENT_UPDATE_ALBEDO: `
#if defined(ALBEDO) && defined(ALPHATEST)
let plantTexels = fragmentInputs.vAlbedoUV * vec2f(textureDimensions(albedoSampler));
let plantFootprint = length(dpdx(plantTexels)) * length(dpdy(plantTexels));
alpha *= 1.0 + ${ALPHA_GAIN_PER_MIP / 2} * log2(max(plantFootprint, 1.0));
#endif`,
  CUSTOM_FRAGMENT_BEFORE_LIGHTS: `
plantLeaf = fragmentInputs.vPlant.z;
#if PLANT_IMPOSTORS > 0
${IMPOSTOR_WGSL.read}
${IMPOSTOR_WGSL.shade}
#endif
let plantDither = 0.002 + 0.996 * fract(52.9829189 * fract(dot(fragmentInputs.position.xy, vec2f(0.06711056, 0.00583715))));
if (plantDither < fragmentInputs.vPlant.x || plantDither >= fragmentInputs.vPlant.y) { discard; }
let plantWeather = uniforms.plantWeather;
let plantSnow = smoothstep(0.0, 0.3, normalW.y - 1.0 + 0.95 * plantWeather.x) * min(4.0 * plantWeather.x, 0.9);
plantLeaf *= 1.0 - plantSnow;
#ifdef PLANT_PBR
surfaceAlbedo = mix(surfaceAlbedo * (1.0 - 0.3 * plantWeather.y), vec3f(0.8, 0.83, 0.87), plantSnow);
#else
baseColor = vec4f(mix(baseColor.rgb * (1.0 - 0.15 * plantWeather.y), vec3f(0.9, 0.92, 0.94), plantSnow), baseColor.a);
diffuseColor = mix(diffuseColor, vec3f(1.0), plantSnow);
#endif`,
  CUSTOM_FRAGMENT_UPDATE_METALLICROUGHNESS: `
metallicRoughness.g *= 1.0 - 0.45 * uniforms.plantWeather.y;`,
  CUSTOM_FRAGMENT_MAIN_END: `
#if PLANT_DEPTH == ${DEPTH_FORMATS.linear}
var plantClipZ = fragmentInputs.position.z / fragmentInputs.position.w;
#ifdef USE_REVERSE_DEPTHBUFFER
plantClipZ = -plantClipZ;
#endif
fragmentOutputs.color = vec4f((plantClipZ + uniforms.depthValues.x) / uniforms.depthValues.y, 0.0, 0.0, 1.0);
#elif PLANT_DEPTH == ${DEPTH_FORMATS.nonLinear}
fragmentOutputs.color = vec4f(fragmentInputs.position.z, 0.0, 0.0, 0.0);
#elif PLANT_DEPTH == ${DEPTH_FORMATS.viewZ}
fragmentOutputs.color = vec4f(1.0 / fragmentInputs.position.w, 0.0, 0.0, 1.0);
#elif PLANT_DEPTH == ${DEPTH_FORMATS.negativeViewZ}
fragmentOutputs.color = vec4f(-1.0 / fragmentInputs.position.w, 0.0, 0.0, 1.0);
#endif`,
};

export const PLANT_WGSL = { vertex, fragment };
