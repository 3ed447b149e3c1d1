/**
 * The ground's shaders are written once, in the part of WGSL that maps word for word to GLSL: every declaration names its
 * type, a swizzle is never assigned to, and nothing is converted implicitly.
 */
import { derivedVaryingHooks } from "./varyings.js";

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

export function declare(isWgsl: boolean, qualifier: string, type: string, names: readonly string[]): string {
  const lines = names.map((name) => `${qualifier} ${name}: ${type};`).join("\n");
  return isWgsl ? lines : toGlsl(lines);
}

export function declareTexture(isWgsl: boolean, name: string, isArray = false): string {
  return isWgsl
    ? `var ${name}Sampler: sampler;\nvar ${name}: texture_2d${isArray ? "_array" : ""}<f32>;`
    : `uniform highp sampler2D${isArray ? "Array" : ""} ${name};`;
}

/** `READ(texture, uv, dx, dy)` and `READ_LAYER(texture, uv, layer, dx, dy)` stand for each language's own way. */
export function translate(isWgsl: boolean, source: string): string {
  const spelled = source
    .replace(/READ\((\w+)/g, isWgsl ? "textureSampleGrad($1, $1Sampler" : "textureGrad($1")
    .replace(
      /READ_LAYER\((\w+), uv, layer/g,
      isWgsl ? "textureSampleGrad($1, $1Sampler, uv, i32(layer)" : "textureGrad($1, vec3(uv, layer)",
    );
  return isWgsl ? withoutComments(spelled) : toGlsl(spelled);
}

type Hooks = (stage: string, isWgsl: boolean) => Record<string, string>;

/** Puts each hook's code under a define, and keeps it: Babylon asks for all of them once for each. After a pattern's code comes its match. */
export function guardHooks(define: string, hooksOf: Hooks): Hooks {
  const kept = new Map<string, Record<string, string>>();
  const guard = ([hook, text]: [string, string]) =>
    [hook, `\n#ifdef ${define}\n${text}\n#endif\n${hook.startsWith("!") ? "$0" : ""}`] as const;
  return (stage, isWgsl) => {
    const key = `${stage} ${isWgsl}`;
    const hooks = kept.get(key) ?? {
      ...Object.fromEntries(Object.entries(hooksOf(stage, isWgsl)).map(guard)),
      ...derivedVaryingHooks(define, stage),
    };
    kept.set(key, hooks);
    return hooks;
  };
}
