/**
 * WebGPU promises 16 varyings, and four cascades take nine. With fog and a prepass, too few would be left for ground and plants.
 * So those that follow from the position are worked out in the fragment shader. The patterns match nothing in GLSL.
 */

const POSITION = "vec4f(fragmentInputs.vPositionW,1.0)";
const IN_VIEW = `(scene.view*${POSITION}).xyz`;
const DERIVED = {
  vFogDistance: IN_VIEW,
  vViewPos: IN_VIEW,
  vCurrentPosition: `(scene.viewProjection*${POSITION})`,
};

/** A material plugin's hooks, for the shaders that have this define. They must come after its other hooks. */
export function derivedVaryingHooks(define: string, stage: string): Record<string, string> {
  const names = `(?:${Object.keys(DERIVED).join("|")})`;
  const reads = Object.entries(stage === "vertex" ? {} : DERIVED).map(
    ([name, value]) =>
      [String.raw`!fragmentInputs\.${name}\b`, `\n#ifdef ${define}\n${value}\n#else\n$0\n#endif\n`] as const,
  );
  return {
    [String.raw`!(?:varying ${names} ?:|vertexOutputs\.${names} ?=)[^;]*;`]: `\n#ifndef ${define}\n$0\n#endif\n`,
    ...Object.fromEntries(reads),
  };
}
