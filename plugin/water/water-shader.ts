/** The water's part of Babylon's PBR shader, in both languages. */
import { declare, declareTexture, translate } from "../surface/dialect.js";
import { lightHooks, shelterVariables } from "../surface/shelter-code.js";

const varyings = (isWgsl: boolean): string =>
  `${declare(isWgsl, "varying", "vec4f", ["vWaterState"])}\n${declare(isWgsl, "varying", "vec2f", ["vWaterLocal"])}`;

/** Its clock starts again after this many seconds. Every drift below is a whole number of tiles in that time. */
export const WATER_PERIOD = 1024;

const DEFINITIONS = `
// The noise's value, and its slopes along x and z. Tiles are powers of two, so wrapped origins leave no seam.
fn waterNoise(place: vec2f, tile: f32, shift: vec2f, dx: vec2f, dy: vec2f) -> vec3f {
  let texel: vec4f = READ(waterMottle, place / tile + shift, dx / tile, dy / tile);
  return 2.0 * texel.xzw - vec3f(1.0);
}

// Two sets of ripples cross each other, so that neither is seen to slide.
fn waterRipples(place: vec2f, dx: vec2f, dy: vec2f) -> vec3f {
  let turns: f32 = uniforms.waterOrigin.z / ${WATER_PERIOD}.0;
  let broad: vec3f = waterNoise(place, 32.0, fract(turns * vec2f(9.0, 5.0)), dx, dy);
  let fine: vec3f = waterNoise(place.yx, 8.0, fract(turns * vec2f(-23.0, 14.0)), dx.yx, dy.yx);
  return 0.6 * broad + 0.5 * fine.xzy;
}`;

/** The flow map is that of Vlachos, "Water Flow in Portal 2" (2010): two copies drift, and each fades out before it starts again. */
const beforeLights = (): string => `
let waterPlace: vec2f = fragmentInputs.vWaterLocal + uniforms.waterOrigin.xy;
let waterDx: vec2f = dpdx(fragmentInputs.vWaterLocal);
let waterDy: vec2f = dpdy(fragmentInputs.vWaterLocal);
let waterDepth: f32 = max(fragmentInputs.vWaterState.x, 0.0);
let waterFlow: vec2f = fragmentInputs.vWaterState.yz;
let waterSpeed: f32 = length(waterFlow);
let waterSwell: vec3f = waterNoise(waterPlace, 256.0, fract(uniforms.waterOrigin.z / ${WATER_PERIOD}.0 * vec2f(2.0, -1.0)), waterDx, waterDy);
var waterWaves: vec3f = waterRipples(waterPlace, waterDx, waterDy);
if (waterSpeed > 0.0) {
  let phase: f32 = fract(0.5 * uniforms.waterOrigin.z + waterSwell.x);
  let first: vec3f = waterRipples(waterPlace - waterFlow * (2.0 * phase - 1.0), waterDx, waterDy);
  let second: vec3f = waterRipples(waterPlace - waterFlow * (2.0 * fract(phase + 0.5) - 1.0) + vec2f(3.7, 1.9), waterDx, waterDy);
  waterWaves = mix(waterWaves, mix(first, second, abs(2.0 * phase - 1.0)), min(4.0 * waterSpeed, 1.0));
}
// Gusts leave calm patches, and shallows are calmer still.
let waterChop: f32 = uniforms.waterOrigin.w * clamp(1.0 + 1.2 * waterSwell.x, 0.25, 1.6) * min(0.4 + waterDepth, 1.0) + 0.12 * waterSpeed;
let waterTilt: vec2f = waterChop * waterWaves.yz + 0.25 * uniforms.waterOrigin.w * waterSwell.yz;
// A fall is seen from the side. Its ripples are drawn out into streaks.
let waterLevelness: f32 = abs(normalize(cross(dpdx(fragmentInputs.vPositionW), dpdy(fragmentInputs.vPositionW))).y);
let waterFall: f32 = 1.0 - smoothstep(0.6, 0.95, waterLevelness);
let waterSide: f32 = sign(viewDirectionW.y + 0.15 * waterSpeed + 2.0 * waterFall + 0.0001);
normalW = normalize(vec3f(-waterTilt.x, 1.0, -waterTilt.y));
geometricNormalW = vec3f(0.0, 1.0, 0.0);
let waterAbove: f32 = step(0.0, waterSide);

// Light goes down to the bed and comes back along the refracted ray. From below, the sky shows only within 49 degrees of straight up.
let waterFacing: f32 = clamp(waterSide * dot(normalW, viewDirectionW), 0.0, 1.0);
let waterPath: f32 = waterDepth * (1.0 + 1.0 / sqrt(0.44 + 0.56 * waterFacing * waterFacing));
let waterMurk: f32 = mix(0.97 - 0.75 * smoothstep(0.55, 0.75, waterFacing), 1.0 - exp(-waterPath / uniforms.waterDeep.w), waterAbove);
let waterMirror: f32 = (0.02 + 0.8 * pow(1.0 - waterFacing, 5.0)) * waterAbove * (1.0 - waterFall);
var waterStreaks: f32 = 0.0;
if (waterFall > 0.0) {
  let drop: vec2f = vec2f(waterPlace.x + waterPlace.y, fragmentInputs.vPositionW.y + 4.0 * uniforms.waterOrigin.z);
  let ropes: f32 = waterNoise(drop * vec2f(2.0, 0.5), 8.0, vec2f(0.0), 2.0 * waterDx, 2.0 * waterDy).x;
  let spray: f32 = waterNoise(vec2f(waterPlace.x - waterPlace.y, drop.y) * vec2f(8.0, 2.0), 8.0, vec2f(0.0), 8.0 * waterDx, 8.0 * waterDy).x;
  waterStreaks = 0.6 * ropes + 0.6 * spray;
}
let waterPour: f32 = waterFall * min(2.0 * waterSpeed, 1.0);
let waterLap: f32 = 0.5 + 0.5 * sin(6.2831853 * fract(uniforms.waterOrigin.z * 0.25 + 2.0 * waterSwell.x) + 14.0 * waterDepth);
let waterFroth: f32 = max(smoothstep(1.4, 3.2, waterSpeed), 0.5 * waterLap * min(5.0 * uniforms.waterOrigin.w, 1.0) * (1.0 - smoothstep(0.03, 0.3, waterDepth)));
let waterFoam: f32 = mix(waterFroth * smoothstep(-0.25, 0.35, waterWaves.x + 0.4 * waterFroth - 0.25), clamp(0.8 + waterStreaks, 0.4, 1.0), waterPour);
let waterBody: f32 = (1.0 - waterMirror) * waterMurk * (1.0 - waterFoam);
let waterSheen: f32 = waterMirror * (1.0 - waterFoam);
let waterCover: f32 = waterBody + waterSheen + waterFoam;
// Where it is too thin to be seen, it darkens its bank. Flowing water has its shelter on top of its opacity.
let waterOpacity: f32 = min(fragmentInputs.vWaterState.w, 1.0);
// A fall tears into strands, which also frays its outline.
let waterWhole: f32 = mix(1.0, 0.25 + 0.75 * smoothstep(-0.4, 0.3, waterStreaks), waterPour * (1.0 - 0.3 * waterLevelness));
let waterEdge: f32 = smoothstep(0.02, 0.14, waterDepth * (1.0 + 3.0 * waterSpeed)) * waterOpacity * waterWhole;
let waterDamp: f32 = 0.25 * smoothstep(0.0, 0.02, waterDepth) * (1.0 - smoothstep(0.1, 0.5, waterDepth)) * waterOpacity;
${shelterVariables("water", "(fragmentInputs.vWaterState.w - waterOpacity)")}
let waterClip: vec4f = scene.viewProjection * vec4f(fragmentInputs.vPositionW, 1.0);
let waterImage: vec4f = READ(waterLand, vec2f(0.5) + vec2f(0.5, -0.5) * waterClip.xy / waterClip.w + vec2f(0.1, 0.2) * waterTilt * min(0.3 * waterDepth, 1.0), vec2f(0.0), vec2f(0.0));
let waterLandShare: f32 = uniforms.waterHaze.w * (1.0 - smoothstep(0.5, 2.0, abs(fragmentInputs.vPositionW.y - uniforms.waterShallow.w)));
let waterOpen: f32 = 1.0 - waterLandShare * min(waterImage.w, 1.0);
let waterTint: vec3f = mix(uniforms.waterShallow.xyz, uniforms.waterDeep.xyz, waterAbove * (1.0 - exp(-0.4 * waterPath / uniforms.waterDeep.w)));
surfaceAlbedo *= waterTint * waterBody * mix(0.9 + waterWaves.x, 1.0, waterAbove) + vec3f(0.8, 0.88, 0.92) * waterFoam;`;

/** All that is lit has been weighed by its share already, and blending multiplies by the alpha again. */
const BEFORE_FOG = `
#ifndef REFLECTION
let waterRise: f32 = clamp(reflect(-viewDirectionW, normalW).y, 0.0, 1.0);
finalColor += vec4f(waterSheen * waterSky * waterOpen * uniforms.waterHaze.xyz * mix(vec3f(0.72, 0.88, 1.0), vec3f(0.3, 0.46, 0.72), min(3.0 * waterRise, 1.0)), 0.0);
#endif
finalColor += vec4f(waterSheen * waterLandShare * pow(waterImage.xyz, vec3f(2.2)), 0.0);
let waterAlpha: f32 = 1.0 - (1.0 - waterCover * waterEdge) * (1.0 - waterDamp);
finalColor = vec4f(finalColor.xyz * waterEdge / max(waterAlpha, 0.25), waterAlpha * uniforms.vAlbedoColor.w);`;

/**
 * `waterOrigin` is the wrapped x and z of the mesh, the clock, and how steep the wind makes ripples. `waterDeep` ends in the clarity,
 * `waterShallow` in the mirror's level, and `waterHaze` in its strength.
 */
export const WATER_UNIFORMS = ["waterOrigin", "waterDeep", "waterShallow", "waterHaze"];

export function waterHooks(stage: string, isWgsl: boolean): Record<string, string> {
  if (stage === "vertex") {
    return {
      CUSTOM_VERTEX_DEFINITIONS: `${declare(isWgsl, "attribute", "vec4f", ["waterState"])}\n${varyings(isWgsl)}`,
      CUSTOM_VERTEX_MAIN_END: translate(
        isWgsl,
        "vertexOutputs.vWaterState = vertexInputs.waterState;\nvertexOutputs.vWaterLocal = positionUpdated.xz;",
      ),
    };
  }
  return {
    CUSTOM_FRAGMENT_DEFINITIONS: [
      varyings(isWgsl),
      declare(isWgsl, "uniform", "vec4f", WATER_UNIFORMS),
      declareTexture(isWgsl, "waterMottle"),
      declareTexture(isWgsl, "waterLand"),
      translate(isWgsl, DEFINITIONS),
    ].join("\n"),
    CUSTOM_FRAGMENT_BEFORE_LIGHTS: translate(isWgsl, beforeLights()),
    ...lightHooks("water"),
    CUSTOM_FRAGMENT_BEFORE_FINALCOLORCOMPOSITION: `
#if defined(REFLECTION) && !defined(UNLIT)
finalIrradiance *= waterSky;
finalRadianceScaled *= waterSky * waterOpen;
#endif`,
    CUSTOM_FRAGMENT_BEFORE_FOG: translate(isWgsl, BEFORE_FOG),
  };
}
