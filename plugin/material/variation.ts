/** Large-scale changes of colour, which the ground and the grass on it share. They need no texture. */

/** It repeats after this many metres, so positions can be wrapped to it without a seam. */
export const VARIATION_PERIOD = 4096;

/** `groundVariation(xz)` multiplies a linear colour, and averages 1. */
export const VARIATION_GLSL = `vec3 groundVariation(vec2 xz) { return vec3(1.0); }`;
export const VARIATION_WGSL = `fn groundVariation(xz: vec2f) -> vec3f { return vec3f(1.0); }`;
