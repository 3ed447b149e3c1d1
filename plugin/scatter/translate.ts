/** The plants' shaders are written once, in the dialect of WGSL that the ground's are, with a few more words. */
import { ShaderLanguage } from "@babylonjs/core/Materials/shaderLanguage.js";
import { toGlsl, withoutComments } from "../surface/dialect.js";

const PHRASES: [RegExp, string][] = [
  [/var \w+Sampler: sampler;/g, ""],
  [/var (\w+): texture_2d<f32>/g, "uniform highp sampler2D $1"],
  [/textureLoad/g, "texelFetch"],
  [/vec2i/g, "ivec2"],
  [/textureSampleLevel\((\w+), \w+,/g, "textureLod($1,"],
  [/textureSample\((\w+), \w+,/g, "texture($1,"],
  [/textureDimensions\((\w+)\)/g, "textureSize($1, 0)"],
  [/uniform (\w+): array<vec4f, (\w+)>/g, "uniform vec4 $1[$2]"],
  [/@\w+\s+fn main\(.*\{/g, "void main(void) {"],
  [/fragmentInputs\.position/g, "gl_FragCoord"],
  [/vertexOutputs\.position/g, "gl_Position"],
  [/mesh\.world/g, "world"],
  [/inverseSqrt/g, "inversesqrt"],
  [/atan2/g, "atan"],
  [/mat3x3f/g, "mat3"],
];

export function translate(wgsl: string, language: ShaderLanguage | undefined): string {
  if (language === ShaderLanguage.WGSL) return withoutComments(wgsl);
  return toGlsl(PHRASES.reduce((source, [phrase, glsl]) => source.replace(phrase, glsl), wgsl));
}
