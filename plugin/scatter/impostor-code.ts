/** The shader code that draws impostors, for the camera and, with PLANT_SHADOW, for the sun. */
import { RANK_STEPS } from "../../src/features/scatter/foliage/foliage-cell.js";
import { AZIMUTHS, ELEVATION_STEP, ELEVATIONS } from "../../src/generators/impostor-views.js";
import { MAX_TREE_GROWTH } from "./fades.js";

export const IMPOSTOR_CODE = {
  vertexDefinitions: `
// The place in a tile, and the view's azimuth and elevation in tiles. vPlant.w is the model's first tile.
varying vImpostor: vec4f;

fn plantTurn(turn: vec4f, v: vec3f) -> vec3f {
  return v + 2.0 * cross(turn.xyz, cross(turn.xyz, v) + turn.w * v);
}`,

  place: `
let plantRotation: vec4f = normalize(vertexInputs.world1);
let plantWidth: f32 = dot(vertexInputs.world1, vertexInputs.world1);
let plantTint: vec4f = vertexInputs.world2;
var plantSeat: vec2f = plantSeatOf(vertexInputs.world0.xyz);
if (fract(plantTint.w * ${RANK_STEPS}.0) == 0.0) { plantSeat.x = 0.0; }
let plantRoot: vec3f = (mesh.world * vec4f(vertexInputs.world0.xyz, 1.0)).xyz + vec3f(0.0, plantSeat.x, 0.0);
let plantAway: f32 = distance(plantRoot.xz, uniforms.plantCamera.xz);
let plantShown: f32 = plantEnded(plantDistances(plantRoot).y);
let plantSize: f32 = vertexInputs.world0.w * plantSeat.y * step(1e-4, plantShown) * plantKept(plantAway, fract(plantTint.w), uniforms.plantThinning.zw, 0.2);
// Those that are left close the gaps of those that are thinned out.
let plantGrowth: f32 = clamp(pow(plantAway / max(uniforms.plantThinning.z, 1e-3), 0.8), 1.0, ${MAX_TREE_GROWTH}.0);
let plantFrame: vec4f = uniforms.plantFrames[i32(plantTint.w)] * vec4f(plantSize * vec3f(plantGrowth * plantWidth, vec2f(pow(plantGrowth, 0.4))), 1.0);

let plantMiddle: vec3f = plantRoot + plantTurn(plantRotation, vec3f(0.0, plantFrame.y, 0.0));
#ifdef PLANT_SHADOW
var plantToward: vec3f = uniforms.plantSun.xyz;
#else
var plantToward: vec3f = scene.vEyePosition.xyz - plantMiddle;
// An orthographic camera sees every plant from the same side.
if (uniforms.plantGaze.w > 0.5) { plantToward = uniforms.plantGaze.xyz; }
#endif
plantToward = normalize(plantToward + vec3f(1e-4, 0.0, 0.0));
let plantView: vec3f = plantTurn(vec4f(-plantRotation.xyz, plantRotation.w), plantToward);
let plantLevel: f32 = max(length(plantView.xz), 1e-9);
let plantRight: vec3f = vec3f(plantView.z, 0.0, -plantView.x) / plantLevel;
let plantCorner: vec2f = vertexInputs.color.xy * vec2f(plantFrame.x, plantFrame.z * plantLevel + plantFrame.x * max(plantView.y, 0.0));
worldPos = vec4f(plantMiddle + plantTurn(plantRotation, plantRight * plantCorner.x + cross(plantView, plantRight) * plantCorner.y), 1.0);
#ifdef PLANT_VELOCITY
let plantBefore: vec4f = worldPos;
#endif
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

// A baked normal is relative to the quad, which faces the eye.
fn plantBakedNormal(facing: vec3f, baked: vec3f) -> vec3f {
  let right: vec3f = normalize(vec3f(facing.z + 1e-5, 0.0, -facing.x));
  return normalize(mat3x3f(right, cross(facing, right), facing) * (baked - 0.499));
}
#endif`,

  read: `
let plantTile: vec4f = fragmentInputs.vImpostor;
// Tiles across and down, and a tile's side.
let plantTiles: vec3f = uniforms.plantAtlas.xyz;
let plantFootprint: f32 = length(dpdx(plantTile.xy)) * length(dpdy(plantTile.xy)) * plantTiles.z * plantTiles.z;
let plantMip: f32 = clamp(0.5 * log2(plantFootprint + 1e-6), 0.0, floor(log2(plantTiles.z) + 0.01) - 3.0);
let plantInset: vec2f = vec2f(0.5 * exp2(ceil(plantMip)) / plantTiles.z);
let plantUv: vec2f = clamp(plantTile.xy, plantInset, 1.0 - plantInset);
// Up to four views are blended, but each is shown alone for half of its span.
let plantBlend: vec2f = smoothstep(vec2f(0.25), vec2f(0.75), fract(plantTile.zw));
var plantColor: vec4f = vec4f(0.0);
var plantNormal: vec4f = vec4f(0.0);
for (var corner: i32 = 0; corner < 4; corner++) {
  let next: vec2f = vec2f(f32(corner % 2), f32(corner / 2));
  let shares: vec2f = mix(1.0 - plantBlend, plantBlend, next);
  if (shares.x * shares.y <= 0.0) { continue; }
  let seen: vec2f = floor(plantTile.zw) + next;
  let tile: i32 = i32(fragmentInputs.vPlant.w + 0.5) + i32(seen.y) * ${AZIMUTHS} + i32(seen.x) % ${AZIMUTHS};
  let at: vec2f = (vec2f(f32(tile % i32(plantTiles.x)), f32(tile / i32(plantTiles.x))) + plantUv) / plantTiles.xy;
  plantColor += shares.x * shares.y * textureSampleLevel(plantColors, plantColorsSampler, at, plantMip);
#ifndef PLANT_SHADOW
  plantNormal += shares.x * shares.y * textureSampleLevel(plantNormals, plantNormalsSampler, at, plantMip);
#endif
}
if (plantColor.a < 0.5 - 0.025 * plantMip) { discard; }`,

  shade: `
plantNormal /= max(plantColor.a, 1e-3);
plantColor /= max(plantColor.a, 1e-3);
surfaceAlbedo *= plantColor.rgb * plantColor.rgb;
plantLeaf = min(plantNormal.a, 1.0);
normalW = plantBakedNormal(normalW, plantNormal.xyz);
geometricNormalW = normalW;`,
};
