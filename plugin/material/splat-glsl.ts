/** The splat plugin's code for WebGL. `splat-wgsl.ts` mirrors it line by line. */
import { SPLAT_SIDE } from "../../src/meshing/chunk-layout.js";
import { GRAIN_PERIOD } from "./grain.js";

export const SPLAT_GLSL = {
  vertex: {
    CUSTOM_VERTEX_DEFINITIONS: `
attribute vec2 splatUv;
attribute vec4 splatLow;
attribute vec4 splatHigh;
varying vec3 vSplat;
varying vec4 vSplatLow;
varying vec4 vSplatHigh;`,
    // z over x is the chunk's side, which tells its level.
    CUSTOM_VERTEX_MAIN_END: `
vSplat = vec3(splatUv, position.x);
vSplatLow = splatLow;
vSplatHigh = splatHigh;`,
  },
  fragment: {
    CUSTOM_FRAGMENT_DEFINITIONS: `
varying vec3 vSplat;
varying vec4 vSplatLow;
varying vec4 vSplatHigh;
uniform sampler2D splatMap;
uniform sampler2D splatGrain;
float splatRoughness;

vec4 splatBand(float band) {
#ifdef SPLAT_SECOND_GROUP
  float bands = 3.0;
#else
  float bands = 2.0;
#endif
  // With multisampling a pixel's centre may lie outside the chunk, and must not reach into the next band.
  vec2 uv = (clamp(vSplat.xy, 0.0, 1.0) * ${SPLAT_SIDE - 1}.0 + 0.5) / ${SPLAT_SIDE}.0;
  return texture2D(splatMap, vec2(uv.x, (uv.y + band) / bands));
}

// Slope in xyz and brightness in w, projected along all three axes.
vec4 splatMottle(vec3 position, vec3 shares, float repeats) {
  vec3 at = position * (repeats / ${GRAIN_PERIOD}.0);
  vec3 x = (texture2D(splatGrain, at.zy).rgb - 0.5) * shares.x;
  vec3 y = (texture2D(splatGrain, at.xz).rgb - 0.5) * shares.y;
  vec3 z = (texture2D(splatGrain, at.xy).rgb - 0.5) * shares.z;
  return vec4(y.g + z.g, x.b + z.b, x.g + y.b, x.r + y.r + z.r);
}`,
    CUSTOM_FRAGMENT_BEFORE_LIGHTS: `
// A cut face brings its own weights and normal. The map, which is seen from above, supplies the rest.
vec4 splatLow = clamp(vSplatLow, 0.0, 1.0);
vec4 splatHigh = clamp(vSplatHigh, 0.0, 1.0);
float splatMapped = max(1.0 - dot(splatLow + splatHigh, vec4(1.0)), 0.0);
vec4 splatLayer = mat4(splatLayers[0], splatLayers[1], splatLayers[2], splatLayers[3]) * (splatLow + splatMapped * splatBand(1.0));
#ifdef SPLAT_SECOND_GROUP
splatLayer += mat4(splatLayers[4], splatLayers[5], splatLayers[6], splatLayers[7]) * (splatHigh + splatMapped * splatBand(2.0));
#endif
geometricNormalW = normalize(mix(normalize(vNormalW), normalize(splatBand(0.0).xyz - 128.0 / 255.0), splatMapped));

vec3 splatShares = geometricNormalW * geometricNormalW;
splatShares = normalize(splatShares * splatShares);
vec3 splatAt = vPositionW + splatOrigin.xyz;
// Each scale pushes the next finer one about, which hides its tiling.
vec4 splatNoise = 0.5 * splatMottle(splatAt, splatShares, 11.0);
splatNoise += 0.7 * splatMottle(splatAt + 9.0 * splatNoise.w, splatShares, 131.0);
splatNoise += splatMottle(splatAt + 1.2 * splatNoise.w, splatShares, 1291.0);

normalW = normalize(geometricNormalW - splatNoise.xyz * (0.9 - 0.65 * max(geometricNormalW.y, 0.0)));
surfaceAlbedo *= splatLayer.rgb * max(1.0 + splatNoise.w * 0.75 * (1.0 - 0.85 * splatLayer.g), 0.2);
splatRoughness = splatLayer.a;
#ifdef SPLAT_LEVELS
float splatLevel = log2(max(vSplat.z, 1e-6) / max(vSplat.x, 1e-6));
surfaceAlbedo = mix(surfaceAlbedo, 0.3 + 0.3 * cos(splatLevel * 2.4 + vec3(0.0, 2.1, 4.2)), 0.7);
#endif`,
    CUSTOM_FRAGMENT_UPDATE_METALLICROUGHNESS: `
metallicRoughness.g *= splatRoughness;`,
  },
};
