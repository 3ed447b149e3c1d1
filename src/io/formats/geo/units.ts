/** Units of length, as people and tools spell them. */
export const [FOOT, US_FOOT] = [0.3048, 1200 / 3937];

/** The first that fits a name in lower case, with spaces for its punctuation. */
const METRES_BY_NAME: readonly (readonly [RegExp, number])[] = [
  [
    /\b(ft|foot|feet) ?(us|survey)\b|\b(us|u s|survey) ?(survey ?)?(ft|foot|feet)\b|^(usft|sft|usf)$/,
    US_FOOT,
  ],
  [/\b(ft|foot|feet|ift|intl?ft)\b/, FOOT],
  [/\b(mm|millimet(re|er)s?)\b/, 0.001],
  [/\b(cm|centimet(re|er)s?)\b/, 0.01],
  [/\b(dm|decimet(re|er)s?)\b/, 0.1],
  [/\b(km|kilomet(re|er)s?)\b/, 1000],
  [/\b(yd|yards?)\b/, 0.9144],
  [/^in$|\binch(es)?\b/, 0.0254],
  [/\b(fath|fathoms?)\b/, 1.8288],
  [/^m\b|\b(met(re|er|ro)[sn]?|ma?m?sl|mnn|mnap|mod|mahd)\b/, 1],
];

/** Undefined for a name that is no length. */
export function metresIn(name: string): number | undefined {
  const words = name
    .normalize("NFD")
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, "")
    .replace(/[^a-z\d]+/g, " ")
    .trim();
  return METRES_BY_NAME.find(([pattern]) => pattern.test(words))?.[1];
}

/** What tools write where they know no unit. */
export function isNoUnit(name: string): boolean {
  return /^\s*(|unknown|unspecified|undefined|none|no|n\/?a|-|1|dn|unitless|elevation|height|altitude)\s*$/i.test(
    name,
  );
}
