/** The plant plugin's shader code, by Babylon's hooks. */
import { RANK_STEPS, SHELTER_STEPS } from "../../src/features/scatter/foliage/foliage-cell.js";
import { ALPHA_GAIN_PER_MIP } from "../../src/generators/impostor-image.js";
import { ambientHook, lightHooks, shelterVariables } from "../surface/shelter-code.js";
import { VARIATION_WGSL } from "../surface/variation.js";
import {
  END_BLEND,
  LEAST_PROP_SHARE,
  LOD_BLEND,
  MAX_COVER_GROWTH,
  MAX_EYES,
  PROP_FADE,
  ROLES,
  TALL_PROP,
} from "./fades.js";
import { IMPOSTOR_CODE } from "./impostor-code.js";
import { GUST_PERIOD } from "./foliage-view.js";
import { SHADINGS } from "./paint.js";
import { SEAT_CODE } from "./seat-code.js";

/** The shadows of impostors fade by these too. */
export const FADE_CODE = `
// The least and greatest dither value that is drawn, how much of a leaf it is, and a mesh's shelter. Varyings are scarce beside four cascades.
varying vPlant: vec4f;

// From the nearest eye, in ranges. The first is through space, and the second along the ground.
fn plantDistances(root: vec3f) -> vec2f {
  var least: vec2f = vec2f(1e5);
  for (var eye: i32 = 0; eye < ${MAX_EYES}; eye++) {
    let away: vec3f = root - uniforms.plantEyes[eye].xyz;
    least = min(least, vec2f(length(away), length(away.xz)) / uniforms.plantEyes[eye].w);
  }
  return least;
}

fn plantEnded(away: f32) -> f32 {
  return clamp((away - 1.0) / ${END_BLEND} + 1.0, 0.0, 1.0);
}

// What is left of a plant as it nears the distance at which its rank is thinned out.
fn plantKept(away: f32, rank: f32, thinning: vec2f, fade: f32) -> f32 {
  let reach: f32 = min(thinning.x * inverseSqrt(max(rank, 1e-6)), thinning.y);
  return 1.0 - smoothstep(1.0 - fade, 1.0, away / max(reach, 1e-3));
}`;

export const MESH_DEFINITIONS = `
// WebGPU binds neighbouring attributes of one buffer together, so their order matters.
#ifdef PLANT_INSTANCES
attribute plantTint: vec4f;
// Its level's inner and outer border, and its role.
attribute plantBand: vec3f;
#endif
// Bend, leaf, the model's height, and its ground tint.
attribute plantSway: vec4f;

#ifdef PLANT_INSTANCES
${VARIATION_WGSL}

fn plantPast(away: f32, border: f32) -> f32 {
  return clamp((away - border) / (abs(border) * ${2 * LOD_BLEND}) + 0.5, 0.0, 1.0);
}

// Gusts are waves that travel with the wind. Each plant swings in them at a pace that suits its height.
fn plantBlown(rise: f32, at: vec2f, height: f32, wind: vec4f, clock: f32) -> vec3f {
  let sway: vec4f = vertexInputs.plantSway;
  let rank: f32 = vertexInputs.plantTint.a;
  let wave: vec2f = (at - wind.zw) * ${(2 * Math.PI) / GUST_PERIOD};
  var gust: f32 = sin(dot(wave, vec2f(29.0, 13.0)) + 1.6 * sin(dot(wave, vec2f(-11.0, 23.0))));
  gust = 0.5 + 0.32 * gust + 0.18 * sin(dot(wave, vec2f(83.0, -101.0)) + 2.0 * gust);
  let phase: f32 = clock * floor(300.0 * pow(sway.z, -0.35)) * 0.01 + 400.0 * rank;
  var push: vec2f = wind.xy * (gust + (0.1 + 0.2 * gust) * sin(phase)) + vec2f(-wind.y, wind.x) * 0.12 * cos(phase + 1.0);
  push *= sway.x * 0.42 * pow(height, 0.4);
  var flutter: vec3f = sin(clock * vec3f(5.3, 6.7, 4.1) + dot(vertexInputs.position, vec3f(2.9, 2.3, 3.7)) + 90.0 * rank);
  flutter *= sway.y * length(wind.xy) * (0.3 + gust) * clamp(0.08 * rise, 0.0, 0.09);
  // What bends over comes down, as if it kept its length.
  return vec3f(push.x, -0.4 * dot(push, push) / height, push.y) + flutter;
}
#endif`;

/** With PLANT_VELOCITY, `plantBefore` is where the vertex was in the last frame. */
export const PLACE_MESH = `
var plantDrawn: vec2f = vec2f(0.0, 1.0);
var plantShelter: f32 = 0.0;
#ifdef PLANT_INSTANCES
let plantLevel: vec3f = vertexInputs.plantBand;
let plantRoot: vec3f = finalWorld[3].xyz;
let plantAt: vec2f = plantRoot.xz + uniforms.plantOrigin.xy;
let plantHeight: f32 = max(vertexInputs.plantSway.z * length(finalWorld[1].xyz), 1e-3);
var plantSize: vec3f = vec3f(1.0);
var plantStir: f32 = 1.0;
if (plantLevel.z > ${ROLES.cover}.0 - 0.5) {
  let away: f32 = distance(plantRoot, uniforms.plantCamera.xyz);
  plantStir = plantKept(away, vertexInputs.plantTint.a, uniforms.plantThinning.xy, 0.35);
  plantStir *= 1.0 - smoothstep(0.15, 0.75, uniforms.plantWeather.x);
  let width: f32 = sqrt(plantStir) * clamp(pow(away / max(uniforms.plantThinning.x, 1e-3), 0.6), 1.0, ${MAX_COVER_GROWTH});
  plantSize = vec3f(width, plantStir, width);
} else {
  var away: vec2f = plantDistances(plantRoot);
  if (plantLevel.z > ${ROLES.prop}.0 - 0.5) {
    away = vec2f(away.x / clamp(plantHeight / ${TALL_PROP}, ${LEAST_PROP_SHARE}, 1.0), 0.0);
    plantStir = 1.0 - smoothstep(${1 - PROP_FADE}, 1.0, away.x);
    plantSize = vec3f(sqrt(plantStir), plantStir, sqrt(plantStir));
  }
  // Impostors stand still, so the wind dies down toward them.
  plantStir *= 1.0 - smoothstep(0.6, 0.95, away.y);
  plantDrawn = vec2f(max(plantPast(away.x, plantLevel.y), plantEnded(away.y)), plantPast(away.x, plantLevel.x));
  if (plantDrawn.x >= plantDrawn.y) {
    plantSize = vec3f(0.0);
    plantStir = 0.0;
  }
}
var plantSeat: vec2f = vec2f(0.0);
#ifdef INSTANCES
if (plantSize.y > 0.0) { plantSeat = plantSeatOf(vertexInputs.world3.xyz); }
if (vertexInputs.world0.w > 0.0) {
  plantSeat.x = 0.0;
  plantShelter = (fract(vertexInputs.plantTint.a * ${RANK_STEPS / SHELTER_STEPS}.0) * ${SHELTER_STEPS}.0 - 1.0) / ${SHELTER_STEPS - 2}.0;
}
#endif
plantStir *= plantSeat.y * (1.0 - plantShelter);
worldPos = finalWorld * vec4f(positionUpdated * plantSize * plantSeat.y, 1.0) + vec4f(0.0, plantSeat.x, 0.0, 0.0);
#ifdef PLANT_VELOCITY
let plantBefore: vec4f = worldPos + vec4f(plantStir * plantBlown(positionUpdated.y, plantAt, plantHeight, uniforms.plantWindBefore, uniforms.plantWeather.w), 0.0);
#endif
worldPos += vec4f(plantStir * plantBlown(positionUpdated.y, plantAt, plantHeight, uniforms.plantWind, uniforms.plantWeather.z), 0.0);

#ifdef VERTEXCOLOR
var plantColor: vec3f = vertexInputs.plantTint.rgb;
if (vertexInputs.plantSway.w > 0.0) { plantColor *= mix(vec3f(1.0), groundVariation(plantAt), vertexInputs.plantSway.w); }
#if PLANT_SHADING == ${SHADINGS.standard}
plantColor = pow(plantColor, vec3f(0.4545));
#endif
colorUpdated *= vec4f(plantColor, 1.0);
#endif
#endif
vertexOutputs.vPlant = vec4f(plantDrawn, vertexInputs.plantSway.y, plantShelter);`;

/**
 * Patterns and their replacements. No plant moves, so Babylon's four attributes for an instance's previous matrix are taken out.
 * They have no buffer, and a model with tangents has no room for them.
 */
export const PREVIOUS_INSTANCES = [
  [String.raw`(?:attribute [^;]*previousWorld\d[^;]*;)+`, ""],
  [String.raw`(var|mat4) finalPreviousWorld=mat4[^;]*;`, "$1 finalPreviousWorld=finalWorld;"],
] as const;

/** Leaves keep their share of a card as its mips blur them. */
export const ALPHA_GAIN_CODE = `
fn plantAlphaGain(texels: vec2f) -> f32 {
  return 1.0 + ${ALPHA_GAIN_PER_MIP / 2} * log2(max(length(dpdx(texels)) * length(dpdy(texels)), 1.0));
}`;

/** That of Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare", 2014. */
export const DITHER = `
let plantDither: f32 = 0.002 + 0.996 * fract(52.9829189 * fract(dot(fragmentInputs.position.xy, vec2f(0.06711056, 0.00583715))));
if (plantDither < fragmentInputs.vPlant.x || plantDither >= fragmentInputs.vPlant.y) { discard; }`;

const vertex = {
  CUSTOM_VERTEX_DEFINITIONS: `${FADE_CODE}
#ifdef PLANT_INSTANCES
${SEAT_CODE}
#endif
#if PLANT_IMPOSTORS > 0
${IMPOSTOR_CODE.vertexDefinitions}
#else
${MESH_DEFINITIONS}
#endif`,

  CUSTOM_VERTEX_UPDATE_WORLDPOS: `
#if PLANT_IMPOSTORS > 0
${IMPOSTOR_CODE.place}
${IMPOSTOR_CODE.dress}
#else
${PLACE_MESH}
#endif
vertexOutputs.vPositionW = worldPos.xyz;
#if defined(PREPASS) && defined(PLANT_INSTANCES)
#ifdef PREPASS_DEPTH
vertexOutputs.vViewPos = (scene.view * worldPos).xyz;
#endif
#ifdef PREPASS_NORMALIZED_VIEW_DEPTH
vertexOutputs.vNormViewDepth = ((scene.view * worldPos).z - uniforms.cameraInfo.x) / (uniforms.cameraInfo.y - uniforms.cameraInfo.x);
#endif
#ifdef PLANT_VELOCITY
vertexOutputs.vCurrentPosition = scene.viewProjection * worldPos;
// Large-world rendering takes the camera's position out of this frame's matrices, but not out of the previous ones.
vertexOutputs.vPreviousPosition = scene.previousViewProjection * (plantBefore + (uniforms.previousWorld[3] - mesh.world[3]));
#endif
#endif`,
};

const fragment = {
  CUSTOM_FRAGMENT_DEFINITIONS: `
varying vPlant: vec4f;
var<private> plantLeaf: f32;
${ALPHA_GAIN_CODE}
#if PLANT_IMPOSTORS > 0
${IMPOSTOR_CODE.fragmentDefinitions}

// Under cascades a mesh shades itself and its impostor does not. This is about what the mesh keeps of the sun.
fn plantUnshaded(facing: f32, backlit: f32) -> f32 {
  return mix(0.28, 0.92, smoothstep(0.1, 0.55, facing - 0.12 * backlit)) * (0.7 + 0.3 * plantLeaf);
}
#endif

// A mass of leaves is lit round its sides, and glows against the light.
fn plantLight(direct: vec3f, facing: f32, backlit: f32, light: vec3f) -> vec3f {
  let wrapped: f32 = max(facing + 0.6, 0.0) / 1.6 - max(facing, 0.0);
  let through: f32 = (0.1 + 0.55 * pow(max(-backlit, 0.0), 3.0)) * clamp(0.8 - facing, 0.0, 1.0);
  return direct + plantLeaf * light * (0.5 * wrapped + through * vec3f(1.1, 1.1, 0.6)) / 3.1416;
}`,

  CUSTOM_FRAGMENT_UPDATE_ALBEDO: `
#if defined(ALBEDO) && defined(ALPHATEST)
alpha *= plantAlphaGain(fragmentInputs.vAlbedoUV * vec2f(textureDimensions(albedoSampler)));
#endif`,

  [String.raw`!alpha\*=baseColorFromTexture\.a;`]: `
#ifdef ALPHATEST
alpha *= plantAlphaGain(fragmentInputs.vBaseColorUV * vec2f(textureDimensions(baseColorSampler)));
#endif`,

  CUSTOM_FRAGMENT_BEFORE_LIGHTS: `
plantLeaf = fragmentInputs.vPlant.z;
#if PLANT_IMPOSTORS > 0
${IMPOSTOR_CODE.read}
${IMPOSTOR_CODE.shade}
let plantShelter: f32 = 0.0;
#else
let plantShelter: f32 = fragmentInputs.vPlant.w;
#endif
${DITHER}
${shelterVariables("plantCave", "plantShelter")}
let plantWet: f32 = uniforms.plantWeather.y * plantCaveSun;
let plantSnow: f32 = plantCaveSun * smoothstep(0.0, 0.3, normalW.y - 1.0 + 0.95 * uniforms.plantWeather.x) * min(4.0 * uniforms.plantWeather.x, 0.9);
plantLeaf *= 1.0 - plantSnow;
#if PLANT_SHADING == ${SHADINGS.pbr}
surfaceAlbedo = mix(surfaceAlbedo * (1.0 - 0.3 * plantWet), vec3f(0.8, 0.83, 0.87), plantSnow);
#elif PLANT_SHADING == ${SHADINGS.openPbr}
base_color = mix(base_color * (1.0 - 0.3 * plantWet), vec3f(0.8, 0.83, 0.87), plantSnow);
specular_roughness *= 1.0 - 0.45 * plantWet;
#else
baseColor = vec4f(mix(baseColor.rgb * (1.0 - 0.15 * plantWet), vec3f(0.9, 0.92, 0.94), plantSnow), baseColor.a);
diffuseColor = mix(diffuseColor, vec3f(1.0), plantSnow);
#endif`,

  CUSTOM_FRAGMENT_UPDATE_METALLICROUGHNESS: `
metallicRoughness.g *= 1.0 - 0.45 * uniforms.plantWeather.y;`,

  ...lightHooks("plantCave"),
  ...ambientHook("plantCave", "PLANT_SHADING == 2"),
};

export const PLANT_CODE = { vertex, fragment };
