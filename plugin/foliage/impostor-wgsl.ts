/** The part of the plant plugin's code for WebGPU that draws impostors. It mirrors `impostor-glsl.ts`, which has the comments. */
import { AZIMUTHS, ELEVATION_STEP, ELEVATIONS } from "../../src/recipes/impostor.js";
import { MAX_TREE_GROWTH } from "./fades.js";

export const IMPOSTOR_WGSL = {
  vertexDefinitions: `
varying vImpostor: vec4f;

fn plantTurn(turn: vec4f, v: vec3f) -> vec3f {
  return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v);
}`,
  place: `
let plantRotation = vertexInputs.world1;
let plantTint = vertexInputs.world2;
let plantRoot = (mesh.world * vec4f(vertexInputs.world0.xyz, 1.0)).xyz;
var plantFrame = uniforms.plantFrames[i32(plantTint.w)];
let plantAway = distance(plantRoot.xz, uniforms.plantCamera.xz);
let plantShown = plantEnded(plantDistances(plantRoot).y);
let plantSize = vertexInputs.world0.w * plantKept(plantAway, fract(plantTint.w), uniforms.plantThinning.zw, 0.2) * step(1e-4, plantShown);
let plantGrowth = clamp(pow(plantAway / max(uniforms.plantThinning.z, 1e-3), 0.8), 1.0, ${MAX_TREE_GROWTH}.0);
plantFrame *= vec4f(plantSize * vec3f(plantGrowth, vec2f(pow(plantGrowth, 0.4))), 1.0);

let plantMiddle = plantRoot + plantTurn(plantRotation, vec3f(0.0, plantFrame.y, 0.0));
#ifdef PLANT_SHADOW
var plantToward = uniforms.plantSun.xyz;
#else
var plantToward = scene.vEyePosition.xyz - plantMiddle;
#endif
plantToward = normalize(plantToward + vec3f(1e-4, 0.0, 0.0));
let plantView = plantTurn(vec4f(-plantRotation.xyz, plantRotation.w), plantToward);
let plantLevel = max(length(plantView.xz), 1e-5);
let plantRight = vec3f(plantView.z, 0.0, -plantView.x) / plantLevel;
let plantTall = plantFrame.z * plantLevel + plantFrame.x * max(plantView.y, 0.0);
let plantCorner = plantRight * vertexInputs.color.x * plantFrame.x + cross(plantView, plantRight) * vertexInputs.color.y * plantTall;
worldPos = vec4f(plantMiddle + plantTurn(plantRotation, plantCorner), 1.0);
vertexOutputs.vPlant = vec4f(0.0, plantShown, 0.0, plantFrame.w * ${AZIMUTHS * ELEVATIONS}.0);
vertexOutputs.vImpostor = vec4f(
  vertexInputs.color.xy * 0.5 + 0.5,
  atan2(plantView.x, plantView.z) * ${AZIMUTHS / (2 * Math.PI)} + ${AZIMUTHS}.0,
  clamp(atan2(plantView.y, plantLevel) / ${ELEVATION_STEP}, 0.0, ${ELEVATIONS - 1}.0));`,
  dress: `
vertexOutputs.vNormalW = plantToward;
colorUpdated = vec4f(plantTint.rgb, 1.0);`,
  fragmentDefinitions: `
varying vImpostor: vec4f;
var plantColorsSampler: sampler;
var plantColors: texture_2d<f32>;
#ifndef PLANT_SHADOW
var plantNormalsSampler: sampler;
var plantNormals: texture_2d<f32>;
#endif`,
  read: `
let plantTile = fragmentInputs.vImpostor;
let plantAtlas = uniforms.plantAtlas;
let plantSpan = vec2f(length(dpdx(plantTile.xy)), length(dpdy(plantTile.xy))) * plantAtlas.z;
let plantMip = clamp(0.5 * log2(plantSpan.x * plantSpan.y + 1e-6), 0.0, log2(plantAtlas.z) - 3.0);
let plantInset = vec2f(0.5 * exp2(ceil(plantMip)) / plantAtlas.z);
let plantUv = clamp(plantTile.xy, plantInset, 1.0 - plantInset);
let plantBlend = smoothstep(vec2f(0.25), vec2f(0.75), fract(plantTile.zw));
var plantColor = vec4f(0.0);
var plantNormal = vec4f(0.0);
for (var corner = 0; corner < 4; corner++) {
  let next = vec2f(f32(corner & 1), f32(corner >> 1));
  let shares = mix(1.0 - plantBlend, plantBlend, next);
  if (shares.x * shares.y <= 0.0) { continue; }
  let seen = vec2i(floor(plantTile.zw) + next);
  let tile = i32(fragmentInputs.vPlant.w + 0.5) + seen.y * ${AZIMUTHS} + seen.x % ${AZIMUTHS};
  let perRow = i32(plantAtlas.x);
  let at = (vec2f(f32(tile % perRow), f32(tile / perRow)) + plantUv) / plantAtlas.xy;
  plantColor += shares.x * shares.y * textureSampleLevel(plantColors, plantColorsSampler, at, plantMip);
#ifndef PLANT_SHADOW
  plantNormal += shares.x * shares.y * textureSampleLevel(plantNormals, plantNormalsSampler, at, plantMip);
#endif
}
if (plantColor.a < 0.48 - 0.04 * plantMip) { discard; }`,
  shade: `
plantNormal /= max(plantColor.a, 1e-3);
plantColor /= max(plantColor.a, 1e-3);
surfaceAlbedo *= plantColor.rgb * plantColor.rgb;
plantLeaf = min(plantNormal.a, 1.0);
let plantRight = normalize(vec3f(normalW.z + 1e-5, 0.0, -normalW.x));
normalW = normalize(mat3x3f(plantRight, cross(normalW, plantRight), normalW) * (plantNormal.xyz - 0.499));
geometricNormalW = normalW;`,
};
