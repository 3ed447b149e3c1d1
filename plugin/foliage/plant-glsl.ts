/** The plant plugin's code for WebGL2. `plant-wgsl.ts` mirrors it. */
import { ALPHA_GAIN_PER_MIP } from "../../src/recipes/impostor-image.js";
import { VARIATION_GLSL } from "../material/variation.js";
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
import { IMPOSTOR_GLSL } from "./impostor-glsl.js";
import { GUST_PERIOD } from "./outlook.js";

/** The shadows of impostors fade by these too. */
export const FADES_GLSL = `
// From the nearest eye, in ranges: in space, and along the ground.
vec2 plantDistances(vec3 root) {
  vec2 least = vec2(1e5);
  for (int eye = 0; eye < ${MAX_EYES}; eye++) {
    vec3 away = root - plantEyes[eye].xyz;
    least = min(least, vec2(length(away), length(away.xz)) / plantEyes[eye].w);
  }
  return least;
}

float plantEnded(float away) {
  return clamp((away - 1.0) / ${END_BLEND} + 1.0, 0.0, 1.0);
}

// What is left of a plant as it nears the distance at which its rank is thinned out.
float plantKept(float away, float rank, vec2 thinning, float fade) {
  float reach = min(thinning.x * inversesqrt(max(rank, 1e-6)), thinning.y);
  return 1.0 - smoothstep(1.0 - fade, 1.0, away / max(reach, 1e-3));
}`;

const vertex = {
  // plantSway: bend, leaf, the model's height, and its ground tint. plantBand: inner, outer and role.
  // vPlant: the least and greatest dither value that is drawn, and leaf. Varyings are scarce beside four cascades.
  CUSTOM_VERTEX_DEFINITIONS: `
varying vec4 vPlant;

${FADES_GLSL}

#if PLANT_IMPOSTORS > 0
${IMPOSTOR_GLSL.vertexDefinitions}
#else
attribute vec4 plantSway;
#ifdef PLANT_INSTANCES
attribute vec3 plantBand;
attribute vec4 plantTint;
${VARIATION_GLSL}

float plantPast(float away, float border) {
  return clamp((away - border) / (abs(border) * ${2 * LOD_BLEND}) + 0.5, 0.0, 1.0);
}

vec3 plantBlown(vec3 offset, vec2 at, float height) {
  vec2 wave = (at - plantWind.zw) * ${(2 * Math.PI) / GUST_PERIOD};
  float gust = sin(dot(wave, vec2(29.0, 13.0)) + 1.6 * sin(dot(wave, vec2(-11.0, 23.0))));
  gust = 0.5 + 0.32 * gust + 0.18 * sin(dot(wave, vec2(83.0, -101.0)) + 2.0 * gust);
  float clock = plantWeather.z;
  float phase = clock * floor(300.0 * pow(plantSway.z, -0.35)) * 0.01 + 400.0 * plantTint.a;
  vec2 push = plantWind.xy * (gust + (0.1 + 0.2 * gust) * sin(phase)) + vec2(-plantWind.y, plantWind.x) * 0.12 * cos(phase + 1.0);
  push *= plantSway.x * 0.42 * pow(height, 0.4);
  vec3 flutter = sin(clock * vec3(5.3, 6.7, 4.1) + dot(position, vec3(2.9, 2.3, 3.7)) + 90.0 * plantTint.a);
  flutter *= plantSway.y * length(plantWind.xy) * (0.3 + gust) * min(0.08 * max(offset.y, 0.0), 0.09);
  // What bends over comes down, as if it kept its length.
  return vec3(push.x, -0.4 * dot(push, push) / height, push.y) + flutter;
}
#endif
#endif`,
  CUSTOM_VERTEX_UPDATE_WORLDPOS: `
#if PLANT_IMPOSTORS > 0
${IMPOSTOR_GLSL.place}
${IMPOSTOR_GLSL.dress}
#else
vPlant = vec4(0.0, 1.0, plantSway.y, 0.0);
#ifdef PLANT_INSTANCES
vec3 plantRoot = finalWorld[3].xyz;
vec3 plantOffset = mat3(finalWorld) * positionUpdated;
vec2 plantAt = plantRoot.xz + plantOrigin.xy;
float plantHeight = plantSway.z * length(finalWorld[1].xyz);
if (plantBand.z > ${ROLES.cover}.0 - 0.5) {
  float away = distance(plantRoot.xz, plantCamera.xz);
  float kept = plantKept(away, plantTint.a, plantThinning.xy, 0.35) * (1.0 - smoothstep(0.15, 0.75, plantWeather.x));
  float growth = clamp(pow(away / max(plantThinning.x, 1e-3), 0.6), 1.0, ${MAX_COVER_GROWTH});
  plantOffset = (plantOffset * vec3(growth, 1.0, growth) + plantBlown(plantOffset, plantAt, plantHeight)) * vec3(sqrt(kept), kept, sqrt(kept));
} else {
  vec2 away = plantDistances(plantRoot);
  if (plantBand.z > ${ROLES.prop}.0 - 0.5) away = away.xx / clamp(plantHeight / ${TALL_PROP}, ${LEAST_PROP_SHARE}, 1.0);
  vPlant.xy = vec2(max(plantPast(away.x, plantBand.y), plantEnded(away.y)), plantPast(away.x, plantBand.x));
  // Impostors stand still, so the wind dies down toward them.
  plantOffset += plantBlown(plantOffset, plantAt, plantHeight) * (1.0 - smoothstep(0.6, 0.95, away.y));
  if (vPlant.x >= vPlant.y) plantOffset = vec3(0.0);
}
worldPos = vec4(plantRoot + plantOffset, 1.0);
#ifdef VERTEXCOLOR
vec3 plantColor = plantTint.rgb;
if (plantSway.w > 0.0) plantColor *= mix(vec3(1.0), groundVariation(plantAt), plantSway.w);
#ifndef PLANT_PBR
plantColor = pow(plantColor, vec3(0.4545));
#endif
colorUpdated.rgb *= plantColor;
#endif
#endif
#endif
vPositionW = worldPos.xyz;
#if defined(PREPASS) && defined(PLANT_INSTANCES)
#ifdef PREPASS_DEPTH
vViewPos = (view * worldPos).xyz;
#endif
#if defined(PREPASS_VELOCITY) || defined(PREPASS_VELOCITY_LINEAR)
vCurrentPosition = viewProjection * worldPos;
vPreviousPosition = previousViewProjection * worldPos;
#endif
#endif`,
};

const fragment = {
  CUSTOM_FRAGMENT_DEFINITIONS: `
varying vec4 vPlant;
float plantLeaf;
#if PLANT_DEPTH > 0
uniform vec2 depthValues;
#endif
#if PLANT_IMPOSTORS > 0
${IMPOSTOR_GLSL.fragmentDefinitions}
#endif

// A mass of leaves is lit round its sides, and glows against the light.
vec3 plantLight(vec3 direct, float facing, float backlit, vec3 light) {
  float wrapped = max(facing + 0.6, 0.0) / 1.6 - max(facing, 0.0);
  float through = 0.1 + 0.55 * pow(max(-backlit, 0.0), 3.0);
  return direct + plantLeaf * light * (0.5 * wrapped + through * clamp(0.8 - facing, 0.0, 1.0) * vec3(1.1, 1.1, 0.6)) / 3.1416;
}`,
  CUSTOM_FRAGMENT_UPDATE_ALBEDO: `
#if defined(ALBEDO) && defined(ALPHATEST)
vec2 plantTexels = vAlbedoUV * vec2(textureSize(albedoSampler, 0));
float plantFootprint = length(dFdx(plantTexels)) * length(dFdy(plantTexels));
alpha *= 1.0 + ${ALPHA_GAIN_PER_MIP / 2} * log2(max(plantFootprint, 1.0));
#endif`,
  // The dither is that of Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare", 2014.
  CUSTOM_FRAGMENT_BEFORE_LIGHTS: `
plantLeaf = vPlant.z;
#if PLANT_IMPOSTORS > 0
${IMPOSTOR_GLSL.read}
${IMPOSTOR_GLSL.shade}
#endif
float plantDither = 0.002 + 0.996 * fract(52.9829189 * fract(dot(gl_FragCoord.xy, vec2(0.06711056, 0.00583715))));
if (plantDither < vPlant.x || plantDither >= vPlant.y) discard;
float plantSnow = smoothstep(0.0, 0.3, normalW.y - 1.0 + 0.95 * plantWeather.x) * min(4.0 * plantWeather.x, 0.9);
plantLeaf *= 1.0 - plantSnow;
#ifdef PLANT_PBR
surfaceAlbedo = mix(surfaceAlbedo * (1.0 - 0.3 * plantWeather.y), vec3(0.8, 0.83, 0.87), plantSnow);
#else
baseColor.rgb = mix(baseColor.rgb * (1.0 - 0.15 * plantWeather.y), vec3(0.9, 0.92, 0.94), plantSnow);
diffuseColor = mix(diffuseColor, vec3(1.0), plantSnow);
#endif`,
  CUSTOM_FRAGMENT_UPDATE_METALLICROUGHNESS: `
metallicRoughness.g *= 1.0 - 0.45 * plantWeather.y;`,
  // What Babylon's depth renderer would write. The compiler drops the lighting that this makes useless.
  CUSTOM_FRAGMENT_MAIN_END: `
#if PLANT_DEPTH == ${DEPTH_FORMATS.linear}
float plantClipZ = (2.0 * gl_FragCoord.z - 1.0) / gl_FragCoord.w;
#ifdef USE_REVERSE_DEPTHBUFFER
plantClipZ = -plantClipZ;
#endif
gl_FragColor = vec4((plantClipZ + depthValues.x) / depthValues.y, 0.0, 0.0, 1.0);
#elif PLANT_DEPTH == ${DEPTH_FORMATS.nonLinear}
gl_FragColor = vec4(gl_FragCoord.z, 0.0, 0.0, 0.0);
#elif PLANT_DEPTH == ${DEPTH_FORMATS.viewZ}
gl_FragColor = vec4(1.0 / gl_FragCoord.w, 0.0, 0.0, 1.0);
#elif PLANT_DEPTH == ${DEPTH_FORMATS.negativeViewZ}
gl_FragColor = vec4(-1.0 / gl_FragCoord.w, 0.0, 0.0, 1.0);
#endif`,
};

export const PLANT_GLSL = { vertex, fragment };
