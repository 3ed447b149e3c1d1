/** The part of the plant plugin's code for WebGL2 that draws impostors. `impostor-wgsl.ts` mirrors it. */
import { AZIMUTHS, ELEVATION_STEP, ELEVATIONS } from "../../src/recipes/impostor.js";
import { MAX_TREE_GROWTH } from "./fades.js";

export const IMPOSTOR_GLSL = {
  // vPlant.w: the model's first tile. vImpostor: the place in a tile, and the azimuth and elevation in tiles.
  vertexDefinitions: `
varying vec4 vImpostor;

vec3 plantTurn(vec4 turn, vec3 v) {
  return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v);
}`,
  place: `
vec3 plantRoot = (world * vec4(world0.xyz, 1.0)).xyz;
vec4 plantFrame = plantFrames[int(world2.w)];
float plantAway = distance(plantRoot.xz, plantCamera.xz);
float plantShown = plantEnded(plantDistances(plantRoot).y);
float plantSize = world0.w * plantKept(plantAway, fract(world2.w), plantThinning.zw, 0.2) * step(1e-4, plantShown);
// Those that are left close the gaps of those that are thinned out.
float plantGrowth = clamp(pow(plantAway / max(plantThinning.z, 1e-3), 0.8), 1.0, ${MAX_TREE_GROWTH}.0);
plantFrame.xyz *= plantSize * vec3(plantGrowth, vec2(pow(plantGrowth, 0.4)));

vec3 plantMiddle = plantRoot + plantTurn(world1, vec3(0.0, plantFrame.y, 0.0));
#ifdef PLANT_SHADOW
vec3 plantToward = plantSun.xyz;
#else
vec3 plantToward = vEyePosition.xyz - plantMiddle;
#endif
plantToward = normalize(plantToward + vec3(1e-4, 0.0, 0.0));
vec3 plantView = plantTurn(vec4(-world1.xyz, world1.w), plantToward);
float plantLevel = max(length(plantView.xz), 1e-5);
vec3 plantRight = vec3(plantView.z, 0.0, -plantView.x) / plantLevel;
float plantTall = plantFrame.z * plantLevel + plantFrame.x * max(plantView.y, 0.0);
vec3 plantCorner = plantRight * color.x * plantFrame.x + cross(plantView, plantRight) * color.y * plantTall;
worldPos = vec4(plantMiddle + plantTurn(world1, plantCorner), 1.0);
vPlant = vec4(0.0, plantShown, 0.0, plantFrame.w * ${AZIMUTHS * ELEVATIONS}.0);
vImpostor = vec4(
  color.xy * 0.5 + 0.5,
  atan(plantView.x, plantView.z) * ${AZIMUTHS / (2 * Math.PI)} + ${AZIMUTHS}.0,
  clamp(atan(plantView.y, plantLevel) / ${ELEVATION_STEP}, 0.0, ${ELEVATIONS - 1}.0));`,
  dress: `
vNormalW = plantToward;
colorUpdated = vec4(world2.rgb, 1.0);`,
  fragmentDefinitions: `
varying vec4 vImpostor;
uniform sampler2D plantColors;
uniform sampler2D plantNormals;`,
  // Up to four views are blended, but each is shown alone for much of its span.
  read: `
vec2 plantSpan = vec2(length(dFdx(vImpostor.xy)), length(dFdy(vImpostor.xy))) * plantAtlas.z;
float plantMip = clamp(0.5 * log2(plantSpan.x * plantSpan.y + 1e-6), 0.0, log2(plantAtlas.z) - 3.0);
vec2 plantInset = vec2(0.5 * exp2(ceil(plantMip)) / plantAtlas.z);
vec2 plantUv = clamp(vImpostor.xy, plantInset, 1.0 - plantInset);
vec2 plantBlend = smoothstep(0.25, 0.75, fract(vImpostor.zw));
vec4 plantColor = vec4(0.0);
vec4 plantNormal = vec4(0.0);
for (int corner = 0; corner < 4; corner++) {
  vec2 next = vec2(float(corner & 1), float(corner >> 1));
  vec2 shares = mix(1.0 - plantBlend, plantBlend, next);
  if (shares.x * shares.y <= 0.0) continue;
  ivec2 seen = ivec2(floor(vImpostor.zw) + next);
  int tile = int(vPlant.w + 0.5) + seen.y * ${AZIMUTHS} + seen.x % ${AZIMUTHS};
  int perRow = int(plantAtlas.x);
  vec2 at = (vec2(float(tile % perRow), float(tile / perRow)) + plantUv) / plantAtlas.xy;
  plantColor += shares.x * shares.y * textureLod(plantColors, at, plantMip);
#ifndef PLANT_SHADOW
  plantNormal += shares.x * shares.y * textureLod(plantNormals, at, plantMip);
#endif
}
if (plantColor.a < 0.48 - 0.04 * plantMip) discard;`,
  shade: `
plantNormal /= plantColor.a;
plantColor /= plantColor.a;
surfaceAlbedo *= plantColor.rgb * plantColor.rgb;
plantLeaf = min(plantNormal.a, 1.0);
vec3 plantRight = normalize(vec3(normalW.z + 1e-5, 0.0, -normalW.x));
normalW = normalize(mat3(plantRight, cross(normalW, plantRight), normalW) * (plantNormal.xyz - 0.499));
geometricNormalW = normalW;`,
};
