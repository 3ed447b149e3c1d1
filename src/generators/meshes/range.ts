/** The range of a mesh's numbers, checked by their bits. Without their signs, floats sort as their bits do, with NaN last. */

/** Squares of larger numbers would overflow a float32. */
export const MAX_VALUE = 1e15;
/** Those of the last float32 within it. */
export const MAX_BITS = 0x58635fa9;
export const WITHOUT_SIGN = 0x7fffffff;

/** Whether each word's bits under the mask make a number from 0 to `most`. */
export type RangeCheck = (words: Int32Array, mask: number, most: number) => boolean;

export const areWithin: RangeCheck = (words, mask, most) => {
  let signs = 0;
  let at = 0;
  for (; at < words.length - 3; at += 4) {
    const a = words[at] & mask;
    const b = words[at + 1] & mask;
    const c = words[at + 2] & mask;
    const d = words[at + 3] & mask;
    signs |= a | b | c | d | (most - a) | (most - b) | (most - c) | (most - d);
  }
  for (; at < words.length; at++) signs |= (words[at] & mask) | (most - (words[at] & mask));
  return signs >= 0;
};
