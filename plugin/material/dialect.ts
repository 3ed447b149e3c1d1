/**
 * The ground's shaders are written once, in the part of WGSL that maps word for word to GLSL: every declaration names its
 * type, a swizzle is never assigned to, and nothing is converted implicitly.
 */

const WORDS: Record<string, string> = {
  f32: "float",
  i32: "int",
  vec2f: "vec2",
  vec3f: "vec3",
  vec4f: "vec4",
  mat4x4f: "mat4",
  dpdx: "dFdx",
  dpdy: "dFdy",
};

/** Babylon's preprocessor does not expect comments everywhere. */
export function withoutComments(source: string): string {
  return source.replace(/ *\/\/.*/g, "");
}

export function toGlsl(wgsl: string): string {
  return withoutComments(wgsl)
    .replace(/struct (\w+) \{([^}]*)\}/g, (_, name: string, members: string) => {
      return `struct ${name} {${members.replaceAll(",", ";")}};`;
    })
    .replace(/fn (\w+)\(([^)]*)\) -> (\w+)/g, "$3 $1($2)")
    .replace(/(?:\b(?:let|var|var<private>) )?(\w+): (\w+)/g, "$2 $1")
    .replace(/\b(?:uniforms|fragmentInputs|vertexInputs|vertexOutputs|scene)\./g, "")
    .replace(/\w+/g, (word) => (Object.hasOwn(WORDS, word) ? WORDS[word] : word));
}
