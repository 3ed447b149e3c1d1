/** How shelter dims a scene's lights, in the ground's shader and in those of the game's meshes. Lamps are never dimmed. */

/** The share of the sky's light that arrives, for a shelter from 0 to 1. */
export const skyUnder = (shelter: string): string =>
  `mix(0.03, 1.0, (1.0 - ${shelter}) * (1.0 - ${shelter}))`;
/** And of the sun's. */
export const sunUnder = (shelter: string): string => `(1.0 - smoothstep(0.5, 0.9, ${shelter}))`;

/** They need the variables `${prefix}Sky`, `${prefix}Sun` and `${prefix}Light`. A name that starts with "!" is a pattern, and `$1` is a light's number. */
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
