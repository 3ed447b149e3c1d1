/** Digging and filling, on the four samples of a word at once. A mask has the top bit of a byte for each sample that it takes. */
import { BRICK_SAMPLES, CARVE, FILL, MATERIAL } from "./brick.js";

export const ALL_INSIDE = 0x80808080 | 0;
export const ALL_OUTSIDE = 0x7f7f7f7f;

/** The mask of the signed bytes of `a` that are less than those of `b`. */
function isLess(a: number, b: number): number {
  const lowerPartsAtLeast = ((a | ALL_INSIDE) - (b & ALL_OUTSIDE)) | 0;
  return ((a & ~b) | ~((a ^ b) | lowerPartsAtLeast)) & ALL_INSIDE;
}

/** `word`, with the bytes of `other` under a mask. */
function replace(word: number, other: number, mask: number): number {
  return word ^ ((word ^ other) & Math.imul((mask >>> 7) & 0x01010101, 0xff));
}

/** `carveSample` for a whole brick. */
export function carveWords(words: Int32Array, distances: Int32Array): void {
  for (let at = 0; at < BRICK_SAMPLES / 4; at++) {
    const steps = distances[at];
    const isNearer = isLess(steps, words[CARVE / 4 + at]);
    if (isNearer === 0) continue;
    const isDeep = steps & ~((steps & ALL_OUTSIDE) + ALL_OUTSIDE);
    words[CARVE / 4 + at] = replace(words[CARVE / 4 + at], steps, isNearer);
    words[MATERIAL / 4 + at] = replace(words[MATERIAL / 4 + at], 0, isNearer & steps);
    words[FILL / 4 + at] = replace(words[FILL / 4 + at], ALL_OUTSIDE, isNearer & isDeep);
  }
}

/** `fillSample` for one word, which also gives `material` to what was air. Its lowest `buried` samples are under the height surface. */
export function fillWord(
  words: Int32Array,
  at: number,
  steps: number,
  buried: number,
  material: number,
): void {
  if (steps === ALL_OUTSIDE) return;
  const fill = words[FILL / 4 + at];
  const carve = words[CARVE / 4 + at];
  const isAbove = buried <= 0 ? -1 : buried >= 4 ? 0 : -1 << (8 * buried);
  const isNew = steps & (carve | (~fill & isAbove));
  words[MATERIAL / 4 + at] = replace(words[MATERIAL / 4 + at], Math.imul(material, 0x01010101), isNew);
  words[FILL / 4 + at] = replace(fill, steps, isLess(steps, fill));
  words[CARVE / 4 + at] = replace(carve, ~steps, isLess(carve, ~steps));
}
