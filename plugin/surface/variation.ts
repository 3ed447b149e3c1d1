/** Large-scale changes of colour, which the ground and the grass on it share. They need no texture. */

/** It repeats after this many metres, so positions can be wrapped to it without a seam. */
export const VARIATION_PERIOD = 4096;

/** To within half a period of 0, where float32 still tells millimetres apart. */
export function wrapToPeriod(coordinate: number): number {
  return coordinate - VARIATION_PERIOD * Math.floor(coordinate / VARIATION_PERIOD + 0.5);
}

/**
 * `groundVariation(xz)` multiplies a linear colour, and averages 1. It is two sets of four waves, the first bending the
 * second. Each fits a whole number of times into the period.
 */
export const VARIATION_WGSL = `
fn groundVariation(xz: vec2f) -> vec3f {
  let turns: vec2f = xz / ${VARIATION_PERIOD}.0;
  let broad: vec4f = sin(6.2831853 * fract(turns.x * vec4f(13.0, -7.0, 29.0, -37.0) + turns.y * vec4f(5.0, 19.0, -23.0, -31.0)));
  let fine: vec4f = sin(6.2831853 * fract(turns.x * vec4f(67.0, -43.0, 157.0, -101.0) + turns.y * vec4f(29.0, 97.0, -71.0, -211.0)) + 2.2 * broad + 1.7 * broad.wxyz);
  let dry: f32 = dot(broad, vec4f(0.3, 0.25, 0.0, 0.15)) + dot(fine, vec4f(0.25, 0.0, 0.2, 0.15));
  let light: f32 = dot(broad, vec4f(0.0, -0.2, 0.3, 0.15)) + dot(fine, vec4f(0.0, 0.3, -0.15, 0.2));
  return vec3f(1.0) + dry * vec3f(0.26, 0.09, 0.1) + light * vec3f(0.14, 0.15, 0.1);
}`;
