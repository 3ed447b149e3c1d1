/** How shelter dims a scene's lights, in the ground's shader and in those of the game's meshes. Lamps are never dimmed. */

/** The share of the sky's light that arrives, for a shelter from 0 to 1. */
export const skyUnder = (shelter: string): string =>
  `mix(0.03, 1.0, (1.0 - ${shelter}) * (1.0 - ${shelter}))`;
/** And of the sun's. */
export const sunUnder = (shelter: string): string => `(1.0 - smoothstep(0.5, 0.9, ${shelter}))`;

/** Declares the variables that the hooks below need. */
export function shelterVariables(prefix: string, shelter: string): string {
  return `let ${prefix}Sky: f32 = ${skyUnder(shelter)};
let ${prefix}Sun: f32 = ${sunUnder(shelter)};
var ${prefix}Light: f32 = 1.0;`;
}

/** For the PBR shader. OpenPBR's has the same hook without these variables, so `condition` must rule that out. */
export function ambientHook(prefix: string, condition = "1 == 1"): Record<string, string> {
  return {
    CUSTOM_FRAGMENT_BEFORE_FINALCOLORCOMPOSITION: `
#if ${condition}
finalAmbient *= ${prefix}Sky;
#if defined(REFLECTION) && !defined(UNLIT)
finalIrradiance *= ${prefix}Sky;
finalRadianceScaled *= ${prefix}Sky;
#endif
#endif`,
  };
}

/** A name that starts with "!" is a pattern, and `$1` is a light's number. */
export function lightHooks(prefix: string): Record<string, string> {
  return {
    "!#define CUSTOM_LIGHT(\\d+)_COLOR": `
#if defined(DIRLIGHT$1)
${prefix}Light = ${prefix}Sun;
#elif defined(HEMILIGHT$1)
${prefix}Light = ${prefix}Sky;
#else
${prefix}Light = 1.0;
#endif`,
    "!aggShadow\\+=shadow;": `shadow *= ${prefix}Light;`,
  };
}
