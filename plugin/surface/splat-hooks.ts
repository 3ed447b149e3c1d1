/** Where the ground's code joins Babylon's PBR shader, in both languages. */
import { SPLAT_SIDE } from "../../src/features/surface/chunk-layout.js";
import { declare, declareTexture, translate } from "./dialect.js";
import { SLOT_VECTORS } from "./looks.js";
import { lightHooks, skyUnder, sunUnder } from "./shelter-code.js";
import { splatFunctions } from "./splat-shader.js";

/** With cascaded shadows and a prepass, WebGPU has few varyings left. The position then comes from Babylon's own. */
function declareVaryings(isWgsl: boolean): string {
  return `${declare(isWgsl, "varying", "vec4f", ["vSplatLow", "vSplatHigh"])}
#ifndef PREPASS
${declare(isWgsl, "varying", "vec3f", ["vSplatLocal"])}
#endif`;
}

/**
 * `splatOrigin` is the chunk's wrapped origin and its side; `splatCorner` that origin as `vPositionW` has it, and the rock's
 * layer; `splatWeather` wetness, snow cover, the detail distance, and whether the layers are in. `splatView.x` is the range
 * of an orthographic camera, or 0, and the rest is the mesh's `turn`. `splatMorph` is the share of the parent's normals and of its weights, and which half of the
 * parent the chunk is along x and z.
 */
function declareInputs(isWgsl: boolean): string {
  return [
    declareVaryings(isWgsl),
    declare(isWgsl, "uniform", "vec4f", [
      "splatOrigin",
      "splatCorner",
      "splatWeather",
      "splatView",
      "splatMorph",
    ]),
    isWgsl
      ? `uniform splatSlots: array<vec4f, ${SLOT_VECTORS}>;`
      : `uniform vec4 splatSlots[${SLOT_VECTORS}];`,
    ...["splatMap", "splatParentMap", "splatMottle"].map((name) => declareTexture(isWgsl, name)),
    ...["splatAlbedos", "splatSurfaces"].map((name) => declareTexture(isWgsl, name, true)),
  ].join("\n");
}

export function vertexHooks(isWgsl: boolean): Record<string, string> {
  return {
    CUSTOM_VERTEX_DEFINITIONS: [
      declare(isWgsl, "attribute", "vec4f", ["splatShelter", "splatLow", "splatHigh"]),
      declareVaryings(isWgsl),
    ].join("\n"),
    CUSTOM_VERTEX_MAIN_END: translate(
      isWgsl,
      `
#ifndef PREPASS
vertexOutputs.vSplatLocal = positionUpdated;
#endif
// Only cut faces are sheltered, and their weights sum to one. So shelter travels as what the sum has beyond that.
vertexOutputs.vSplatLow = vertexInputs.splatLow * (1.0 + vertexInputs.splatShelter.w);
vertexOutputs.vSplatHigh = vertexInputs.splatHigh * (1.0 + vertexInputs.splatShelter.w);`,
    ),
  };
}

const definitions = (): string => `
var<private> splatRoughness: f32;
${splatFunctions()}

fn splatTurned(v: vec3f, way: f32) -> vec3f {
  let q: vec3f = way * uniforms.splatView.yzw;
  return v + 2.0 * cross(q, cross(q, v) + sqrt(max(1.0 - dot(q, q), 0.0)) * v);
}

fn splatPlaceIn(within: vec2f, band: f32) -> vec2f {
#ifdef SPLAT_SECOND_GROUP
  let bands: f32 = 3.0;
#else
  let bands: f32 = 2.0;
#endif
  let uv: vec2f = (within * ${SPLAT_SIDE - 1}.0 + vec2f(0.5)) / ${SPLAT_SIDE}.0;
  return vec2f(uv.x, (uv.y + band) / bands);
}

fn splatBand(local: vec3f, band: f32) -> vec4f {
  // A skirt, or with multisampling a pixel's centre, may lie outside the chunk, and must not reach into the next band.
  let within: vec2f = clamp(local.xz / uniforms.splatOrigin.w, vec2f(0.0), vec2f(1.0));
  let own: vec4f = READ(splatMap, splatPlaceIn(within, band), vec2f(0.0), vec2f(0.0));
  let share: f32 = mix(uniforms.splatMorph.x, uniforms.splatMorph.y, min(band, 1.0));
  if (share <= 0.0) {
    return own;
  }
  return mix(own, READ(splatParentMap, splatPlaceIn(0.5 * (within + uniforms.splatMorph.zw), band), vec2f(0.0), vec2f(0.0)), share);
}`;

const beforeLights = (): string => `
#ifdef PREPASS
let splatLocal: vec3f = splatTurned(fragmentInputs.vPositionW - uniforms.splatCorner.xyz, -1.0);
#else
let splatLocal: vec3f = fragmentInputs.vSplatLocal;
#endif
// A cut face brings its own weights and normal. The map, which is seen from above, supplies the rest.
var splatLow: vec4f = max(fragmentInputs.vSplatLow, vec4f(0.0));
var splatHigh: vec4f = max(fragmentInputs.vSplatHigh, vec4f(0.0));
let splatCut: f32 = dot(splatLow + splatHigh, vec4f(1.0));
let splatMapped: f32 = max(1.0 - splatCut, 0.0);
splatLow /= max(splatCut, 1.0);
splatHigh /= max(splatCut, 1.0);
splatLow += splatMapped * splatBand(splatLocal, 1.0);
#ifdef SPLAT_SECOND_GROUP
splatHigh += splatMapped * splatBand(splatLocal, 2.0);
#endif
geometricNormalW = normalize(mix(normalize(fragmentInputs.vNormalW), normalize(splatBand(splatLocal, 0.0).xyz - vec3f(128.0 / 255.0)), splatMapped));

let splatShelter: f32 = clamp(splatCut - 1.0, 0.0, 1.0);
let splatRange: f32 = mix(length(scene.vEyePosition.xyz - fragmentInputs.vPositionW), uniforms.splatView.x, sign(uniforms.splatView.x));
let splatGround: SplatGround = splatGroundAt(splatLocal, splatTurned(geometricNormalW, -1.0), splatLow, splatHigh, splatShelter, splatRange);
normalW = splatTurned(splatGround.normal, 1.0);
surfaceAlbedo *= min(splatGround.color, vec3f(1.0));
splatRoughness = splatGround.roughness;
#ifdef SPLAT_LEVELS
surfaceAlbedo = mix(surfaceAlbedo, vec3f(0.3) + 0.3 * cos(vec3f(log2(uniforms.splatOrigin.w) * 2.4) + vec3f(0.0, 2.1, 4.2)), 0.7);
#endif

// How much of the sky's light and of the sun's arrives. Lamps are never dimmed.
let splatSky: f32 = splatGround.openness * ${skyUnder("splatShelter")};
let splatSun: f32 = mix(splatGround.openness, 1.0, 0.6) * ${sunUnder("splatShelter")};
var splatLight: f32 = 1.0;`;

const AFTER_LIGHTS = `
finalAmbient *= splatSky;
#ifndef UNLIT
#ifdef REFLECTION
finalIrradiance *= splatSky;
finalRadianceScaled *= splatSky * splatGround.gloss;
#endif
#ifdef SPECULARTERM
finalSpecularScaled *= splatGround.gloss;
#endif
#endif`;

/** A name that starts with "!" is a pattern. The code goes before each match. */
export function fragmentHooks(isWgsl: boolean): Record<string, string> {
  return {
    CUSTOM_FRAGMENT_DEFINITIONS: `${declareInputs(isWgsl)}\n${translate(isWgsl, definitions())}`,
    CUSTOM_FRAGMENT_BEFORE_LIGHTS: translate(isWgsl, beforeLights()),
    CUSTOM_FRAGMENT_UPDATE_METALLICROUGHNESS: "metallicRoughness.g *= splatRoughness;",
    ...lightHooks("splat"),
    CUSTOM_FRAGMENT_BEFORE_FINALCOLORCOMPOSITION: AFTER_LIGHTS,
  };
}
