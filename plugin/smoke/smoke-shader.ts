/**
 * Draws a brick of smoke as the far faces of its box, several times over. Each pass marches one part of the ray's way through the
 * box, and gives the depth test a point in that part. So whatever has written depth hides the smoke behind it, with no depth texture.
 * All positions are in metres from the eye.
 */
import { declare, declareTexture, translate } from "../surface/dialect.js";
import { skyUnder, sunUnder } from "../surface/shelter-code.js";
import { ATLAS_WIDTH, TILE_SIDE, TILE_WIDTH, TILES_ACROSS } from "./atlas.js";
import { LAYER_SHIFT, NOISE_SIDE } from "./billows.js";
import { SHADE_SAMPLES } from "./puff.js";

/** Of a vertex: its corner of the box, and its face's normal. Of an instance: its brick and tile, and its pass, passes, samples and fade. */
export const ATTRIBUTES = ["smokeCorner", "smokeNormal", "smokeBrick", "smokePass"] as const;
export const MATRICES = ["smokeToClip", "smokeLampPlaces", "smokeLampColors", "smokeLampAxes"];
export const VECTORS = [
  ...["smokeOrigin", "smokeForward", "smokeLens", "smokeOpenDrift", "smokeCaveDrift", "smokeLook"],
  ...["smokeSky", "smokeSun", "smokeToSun", "smokeFog", "smokeFogColor", "smokeFilm"],
];
export const SAMPLERS = ["smokeAtlas", "smokeBillows"];
export const MAX_LAMPS = 4;
/** Metres in one unit of the noise. Its largest features are a third of that. */
export const BILLOW_SIZE = 12;

const VARYINGS = ["vSmokeEnd", "vSmokeBox", "vSmokePass"];

const VERTEX_BODY = `
let size: f32 = 8.0 * uniforms.smokeOrigin.w;
let low: vec3f = uniforms.smokeOrigin.xyz + vertexInputs.smokeBrick.xyz * size;
let corner: vec3f = uniforms.smokeOrigin.xyz + (vertexInputs.smokeBrick.xyz + vertexInputs.smokeCorner.xyz) * size;
let ray: vec3f = mix(corner, uniforms.smokeForward.xyz, uniforms.smokeForward.w);
vertexOutputs.vSmokeEnd = vec4f(corner, 0.0);
vertexOutputs.vSmokeBox = vec4f(low, vertexInputs.smokeBrick.w);
vertexOutputs.vSmokePass = vertexInputs.smokePass;
var clip: vec4f = uniforms.smokeToClip * vec4f(corner, 1.0);
// A face toward the eye shrinks to a point, whichever way the scene winds its triangles.
if (dot(ray, vertexInputs.smokeNormal.xyz) <= 0.0) { clip = vec4f(2.0, 2.0, 2.0, 1.0); }`;

const FUNCTIONS = `
fn readTile(corner: vec2f, place: vec3f) -> vec4f {
  let layer: f32 = floor(place.z);
  let texel: vec2f = vec2f(1.0 / ${ATLAS_WIDTH}.0, uniforms.smokeLens.w);
  let near: vec2f = (corner + vec2f(place.x + layer * ${TILE_SIDE}.0, place.y) + 0.5) * texel;
  let far: vec2f = near + vec2f(${TILE_SIDE}.0, 0.0) * texel;
  return mix(FETCH(smokeAtlas, near), FETCH(smokeAtlas, far), place.z - layer);
}

fn noiseAt(place: vec3f) -> f32 {
  let within: vec3f = fract(place);
  let cell: vec3f = fract(floor(place) / ${NOISE_SIDE}.0) * ${NOISE_SIDE}.0;
  let eased: vec3f = within * within * (3.0 - 2.0 * within);
  let texel: vec2f = cell.xy + cell.z * vec2f(${LAYER_SHIFT[0]}.0, ${LAYER_SHIFT[1]}.0) + eased.xy + 0.5;
  let layers: vec4f = FETCH(smokeBillows, texel / ${NOISE_SIDE}.0);
  return mix(layers.x, layers.y, eased.z);
}

// Each octave is turned, which hides its grid, and by whole numbers, which keeps its period.
// The finer ones move against the coarse, so billows roll and do not only slide.
fn billowsAt(place: vec3f, roll: f32) -> f32 {
  let coarse: vec3f = place.x * vec3f(1.0, 2.0, 2.0) + place.y * vec3f(2.0, 1.0, -2.0) + place.z * vec3f(-2.0, 2.0, -1.0);
  let middle: vec3f = place.x * vec3f(2.0, 3.0, 6.0) + place.y * vec3f(3.0, -6.0, 2.0) + place.z * vec3f(6.0, 2.0, -3.0);
  let fine: vec3f = place.x * vec3f(2.0, 10.0, 11.0) + place.y * vec3f(5.0, 10.0, -10.0) + place.z * vec3f(14.0, -5.0, 2.0);
  let lumps: f32 = abs(2.0 * noiseAt(middle + vec3f(roll, 0.0, 0.0)) - 1.0);
  let curls: f32 = abs(2.0 * noiseAt(fine - vec3f(0.0, 2.0 * roll, 0.0)) - 1.0);
  return 0.45 * noiseAt(coarse) + 0.38 * lumps + 0.26 * curls + 0.15 * noiseAt(5.0 * middle.zxy);
}

fn shapeAt(point: vec3f, indoors: f32) -> f32 {
  let place: vec3f = point / ${BILLOW_SIZE}.0;
  var shape: f32 = 0.0;
  if (indoors < 1.0) { shape += (1.0 - indoors) * billowsAt(place + uniforms.smokeOpenDrift.xyz, uniforms.smokeOpenDrift.w); }
  if (indoors > 0.0) { shape += indoors * billowsAt(place + uniforms.smokeCaveDrift.xyz, uniforms.smokeCaveDrift.w); }
  return shape;
}

fn lampsAt(point: vec3f) -> vec3f {
  var light: vec3f = vec3f(0.0);
  for (var lamp: i32 = 0; lamp < ${MAX_LAMPS}; lamp++) {
    let away: vec3f = point - uniforms.smokeLampPlaces[lamp].xyz;
    let squared: f32 = dot(away, away);
    let axis: vec4f = uniforms.smokeLampAxes[lamp];
    let cone: f32 = clamp((dot(away, axis.xyz) / sqrt(squared + 1e-6) - axis.w) * uniforms.smokeLampPlaces[lamp].w, 0.0, 1.0);
    // Smoke dims the light on its way, and spreads the glow around the lamp itself.
    light += uniforms.smokeLampColors[lamp].xyz * cone / (squared + 4.0);
  }
  return light;
}

fn fogged(color: vec3f, reach: f32) -> vec3f {
  let fog: vec4f = uniforms.smokeFog;
  let clear: f32 = clamp(1.0 - (reach - fog.x) * fog.y, 0.0, 1.0) * exp(-reach * (fog.z + reach * fog.w));
  return mix(uniforms.smokeFogColor.xyz, color, pow(clear, 2.2));
}

// As a material's own image processing does. The filmic curve is Narkowicz's fit of ACES (2016).
fn developed(light: vec3f) -> vec3f {
  let film: vec4f = uniforms.smokeFilm;
  if (film.w == 0.0) { return light; }
  var color: vec3f = light * film.x;
  if (film.y == 1.0) { color = 1.0 - exp2(-1.590579 * color); }
  if (film.y == 2.0) { color = color * (0.4 * 2.51 * 0.4 * color + 0.012) / (0.4 * color * (2.43 * 0.4 * color + 0.59) + 0.14); }
  color = pow(clamp(color, vec3f(0.0), vec3f(1.0)), vec3f(1.0 / 2.2));
  if (film.z < 1.0) { return mix(vec3f(0.5), color, film.z); }
  return max(mix(color, color * color * (3.0 - 2.0 * color), film.z - 1.0), vec3f(0.0));
}`;

const FRAGMENT_BODY = `
let cellSize: f32 = uniforms.smokeOrigin.w;
let box: vec4f = fragmentInputs.vSmokeBox;
let part: vec4f = fragmentInputs.vSmokePass;
let depth: f32 = dot(fragmentInputs.vSmokeEnd.xyz, uniforms.smokeForward.xyz);
let start: vec3f = (fragmentInputs.vSmokeEnd.xyz - depth * uniforms.smokeForward.xyz) * uniforms.smokeForward.w;
let ray: vec3f = fragmentInputs.vSmokeEnd.xyz - start;
let across: vec3f = (2.0 * step(vec3f(0.0), ray) - 1.0) / max(abs(ray), vec3f(1e-6));
let toLow: vec3f = (box.xyz - start) * across;
let toHigh: vec3f = toLow + 8.0 * cellSize * across;
let entries: vec3f = min(toLow, toHigh);
let exits: vec3f = max(toLow, toHigh);
let entry: f32 = max(max(entries.x, entries.y), max(entries.z, uniforms.smokeLens.x / depth));
let span: f32 = (min(exits.x, min(exits.y, exits.z)) - entry) / part.y;
if (span <= 0.0) { discard; }

// Interleaved gradient noise: Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare" (2014).
let jitter: f32 = fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))));
let first: f32 = entry + span * part.x;
let tile: f32 = floor(box.w + 0.5);
let row: f32 = floor((tile + 0.5) / ${TILES_ACROSS}.0);
let corner: vec2f = vec2f((tile - row * ${TILES_ACROSS}.0) * ${TILE_WIDTH}.0, row * ${TILE_SIDE}.0);
let samples: f32 = floor(part.z + 0.5);
let stride: f32 = span * length(ray) / samples;
let toSun: vec3f = uniforms.smokeToSun.xyz;
let facing: f32 = max(dot(normalize(ray), toSun), 0.0);
let sunlight: vec3f = uniforms.smokeSun.xyz * (1.0 + 1.2 * facing * facing * facing);
var light: vec3f = vec3f(0.0);
var middle: vec3f = vec3f(0.0);
var glint: f32 = 0.0;
var cover: f32 = 0.0;
for (var index: f32 = 0.0; index < samples; index += 1.0) {
  let point: vec3f = start + ray * (first + span * (index + jitter) / samples);
  let texel: vec4f = readTile(corner, clamp((point - box.xyz) / cellSize + 0.5, vec3f(0.5), vec3f(8.5)));
  let root: f32 = mix(texel.y, texel.x, part.w);
  if (root < 0.02) { continue; }
  let indoors: f32 = smoothstep(0.35, 0.7, texel.z);
  let shape: f32 = shapeAt(point, indoors);
  // Thin smoke is left only where the noise is high, so a cloud ends in billows and wisps.
  let edge: f32 = mix(0.68 - 0.54 * root, 0.62 - 0.3 * root, indoors);
  let softness: f32 = mix(0.12 - 0.08 * root, 0.12, indoors);
  let billow: f32 = smoothstep(edge - softness, edge + softness, shape);
  let density: f32 = root * root * mix(mix(0.15, 0.25, indoors), mix(3.4 - 2.2 * root, 2.4 - 1.2 * root, indoors), billow);
  let share: f32 = (1.0 - cover) * (1.0 - exp(-density * stride * uniforms.smokeLook.w));
  let shade: f32 = exp(-texel.w * texel.w * ${SHADE_SAMPLES}.0 * cellSize * uniforms.smokeLook.w * 0.7);
  let sun: f32 = ${sunUnder("texel.z")};
  var relief: f32 = 0.0;
  if (sun > 0.0) { relief = clamp(0.6 + 4.0 * (shape - shapeAt(point + 0.5 * toSun, indoors)), 0.1, 1.5); }
  // The last of the daylight on a cave's walls would make pale smoke brighter than they are.
  let sky: f32 = ${skyUnder("texel.z")} * mix(0.55, 1.0, shade) * (1.0 - 0.8 * indoors * texel.z);
  light += share * (uniforms.smokeSky.xyz * sky + sunlight * sun * relief * mix(0.25, 1.0, shade));
  middle += share * point;
  glint += share * clamp(1.0 + 4.5 * (shape - 0.52), 0.3, 1.9);
  cover += share;
}
if (cover < 0.001) { discard; }
middle /= cover;
let color: vec3f = uniforms.smokeLook.xyz * (light + glint * lampsAt(middle)) / cover;
// Dozens of faint layers would each be rounded the same way, and so tint the smoke and show the boxes.
let grain: f32 = (fract(7.0 * jitter + 0.618 * (part.x + tile)) - 0.5) * uniforms.smokeFilm.w / 255.0;
let result: vec4f = vec4f(max(developed(fogged(color, length(middle))) * cover + grain, vec3f(0.0)), cover);
let clip: vec4f = uniforms.smokeToClip * vec4f(start + ray * (first + span * jitter), 1.0);
let tested: f32 = clamp(clip.z / clip.w * uniforms.smokeLens.y + uniforms.smokeLens.z, 0.0, 1.0);`;

/** `FETCH(texture, uv)` reads the finest level, which is allowed inside a branch. */
function spell(isWgsl: boolean, source: string): string {
  const read = isWgsl ? "textureSampleLevel($1, $1Sampler, $2, 0.0)" : "textureLod($1, $2, 0.0)";
  return translate(isWgsl, source.replace(/FETCH\((\w+), ([^()]+)\)/g, read));
}

export function smokeSources(isWgsl: boolean): { vertexSource: string; fragmentSource: string } {
  const shared = [
    isWgsl ? "" : "precision highp float;",
    declare(isWgsl, "uniform", "mat4x4f", MATRICES),
    declare(isWgsl, "uniform", "vec4f", VECTORS),
    declare(isWgsl, "varying", "vec4f", VARYINGS),
  ];
  const vertex = [
    declare(isWgsl, "attribute", "vec4f", ATTRIBUTES),
    isWgsl ? "@vertex\nfn main(input: VertexInputs) -> FragmentInputs {" : "void main(void) {",
    spell(isWgsl, VERTEX_BODY),
    `${isWgsl ? "vertexOutputs.position" : "gl_Position"} = clip;`,
  ];
  const fragment = [
    ...SAMPLERS.map((name) => declareTexture(isWgsl, name)),
    spell(isWgsl, FUNCTIONS),
    isWgsl
      ? "@fragment\nfn main(input: FragmentInputs) -> FragmentOutputs {\nlet pixel: vec2f = fragmentInputs.position.xy;"
      : "void main(void) {\nvec2 pixel = gl_FragCoord.xy;",
    spell(isWgsl, FRAGMENT_BODY),
    isWgsl
      ? "fragmentOutputs.color = result;\nfragmentOutputs.fragDepth = tested;"
      : "gl_FragColor = result;\ngl_FragDepth = tested;",
  ];
  return {
    vertexSource: [...shared, ...vertex, "}"].join("\n"),
    fragmentSource: [...shared, ...fragment, "}"].join("\n"),
  };
}
