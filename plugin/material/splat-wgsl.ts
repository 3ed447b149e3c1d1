/** The splat plugin's code for WebGPU. It mirrors `splat-glsl.ts`, which has the comments. */
import { SPLAT_SIDE } from "../../src/meshing/chunk-layout.js";
import { GRAIN_PERIOD } from "./grain.js";

export const SPLAT_WGSL = {
  vertex: {
    CUSTOM_VERTEX_DEFINITIONS: `
attribute splatUv: vec2f;
attribute splatLow: vec4f;
attribute splatHigh: vec4f;
varying vSplat: vec3f;
varying vSplatLow: vec4f;
varying vSplatHigh: vec4f;`,
    CUSTOM_VERTEX_MAIN_END: `
vertexOutputs.vSplat = vec3f(vertexInputs.splatUv, positionUpdated.x);
vertexOutputs.vSplatLow = vertexInputs.splatLow;
vertexOutputs.vSplatHigh = vertexInputs.splatHigh;`,
  },
  fragment: {
    CUSTOM_FRAGMENT_DEFINITIONS: `
varying vSplat: vec3f;
varying vSplatLow: vec4f;
varying vSplatHigh: vec4f;
var splatMapSampler: sampler;
var splatMap: texture_2d<f32>;
var splatGrainSampler: sampler;
var splatGrain: texture_2d<f32>;
var<private> splatRoughness: f32;

fn splatBand(band: f32) -> vec4f {
#ifdef SPLAT_SECOND_GROUP
  let bands = 3.0;
#else
  let bands = 2.0;
#endif
  let uv = (clamp(fragmentInputs.vSplat.xy, vec2f(0.0), vec2f(1.0)) * ${SPLAT_SIDE - 1}.0 + 0.5) / ${SPLAT_SIDE}.0;
  return textureSample(splatMap, splatMapSampler, vec2f(uv.x, (uv.y + band) / bands));
}

fn splatMottle(position: vec3f, shares: vec3f, repeats: f32) -> vec4f {
  let at = position * (repeats / ${GRAIN_PERIOD}.0);
  let x = (textureSample(splatGrain, splatGrainSampler, at.zy).rgb - 0.5) * shares.x;
  let y = (textureSample(splatGrain, splatGrainSampler, at.xz).rgb - 0.5) * shares.y;
  let z = (textureSample(splatGrain, splatGrainSampler, at.xy).rgb - 0.5) * shares.z;
  return vec4f(y.g + z.g, x.b + z.b, x.g + y.b, x.r + y.r + z.r);
}`,
    CUSTOM_FRAGMENT_BEFORE_LIGHTS: `
let splatAll = uniforms.splatLayers;
let splatLow = clamp(fragmentInputs.vSplatLow, vec4f(0.0), vec4f(1.0));
let splatHigh = clamp(fragmentInputs.vSplatHigh, vec4f(0.0), vec4f(1.0));
let splatMapped = max(1.0 - dot(splatLow + splatHigh, vec4f(1.0)), 0.0);
var splatLayer = mat4x4f(splatAll[0], splatAll[1], splatAll[2], splatAll[3]) * (splatLow + splatMapped * splatBand(1.0));
#ifdef SPLAT_SECOND_GROUP
splatLayer += mat4x4f(splatAll[4], splatAll[5], splatAll[6], splatAll[7]) * (splatHigh + splatMapped * splatBand(2.0));
#endif
geometricNormalW = normalize(mix(normalize(fragmentInputs.vNormalW), normalize(splatBand(0.0).xyz - 128.0 / 255.0), splatMapped));

var splatShares = geometricNormalW * geometricNormalW;
splatShares = normalize(splatShares * splatShares);
let splatAt = fragmentInputs.vPositionW + uniforms.splatOrigin.xyz;
var splatNoise = 0.5 * splatMottle(splatAt, splatShares, 11.0);
splatNoise += 0.7 * splatMottle(splatAt + 9.0 * splatNoise.w, splatShares, 131.0);
splatNoise += splatMottle(splatAt + 1.2 * splatNoise.w, splatShares, 1291.0);

normalW = normalize(geometricNormalW - splatNoise.xyz * (0.9 - 0.65 * max(geometricNormalW.y, 0.0)));
surfaceAlbedo *= splatLayer.rgb * max(1.0 + splatNoise.w * 0.75 * (1.0 - 0.85 * splatLayer.g), 0.2);
splatRoughness = splatLayer.a;
#ifdef SPLAT_LEVELS
let splatLevel = log2(max(fragmentInputs.vSplat.z, 1e-6) / max(fragmentInputs.vSplat.x, 1e-6));
surfaceAlbedo = mix(surfaceAlbedo, 0.3 + 0.3 * cos(splatLevel * 2.4 + vec3f(0.0, 2.1, 4.2)), 0.7);
#endif`,
    CUSTOM_FRAGMENT_UPDATE_METALLICROUGHNESS: `
metallicRoughness.g *= splatRoughness;`,
  },
};
