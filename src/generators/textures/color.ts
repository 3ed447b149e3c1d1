/** Colours as whole numbers, 0xRRGGBB and gamma-encoded. Arithmetic on them does two channels at once, and allocates nothing. */

export type Color = number;

/** Shades and shares count in these steps. */
export const FULL = 256;

/** `share` is a whole number from 0 to `FULL`. */
export function blend(from: Color, to: Color, share: number): Color {
  const rest = FULL - share;
  const outer = (Math.imul(from & 0xff00ff, rest) + Math.imul(to & 0xff00ff, share) + 0x800080) >>> 8;
  const middle = ((from & 0xff00) * rest + (to & 0xff00) * share + 0x8000) >>> 8;
  return (outer & 0xff00ff) | (middle & 0xff00);
}

/** `shade` is a whole number, where `FULL` changes nothing. No channel may pass 255. */
export function shaded(color: Color, shade: number): Color {
  return (
    ((Math.imul(color & 0xff00ff, shade) >>> 8) & 0xff00ff) | ((((color & 0xff00) * shade) >>> 8) & 0xff00)
  );
}
