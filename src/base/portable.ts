/** Functions that `Math` leaves to each engine, in operations that give the same bits on all of them. */

/** By its Taylor series, after the angle is brought within a half turn of zero. */
export function sine(angle: number): number {
  const x = angle - 2 * Math.PI * Math.round(angle / (2 * Math.PI));
  let sum = 1;
  for (let power = 27; power > 1; power -= 2) sum = 1 - (sum * x * x) / (power * (power - 1));
  return x * sum;
}

export function cosine(angle: number): number {
  return sine(angle + Math.PI / 2);
}

/** Of a finite value that is 0 or more. Each pair of square roots takes a quarter of the error in the exponent along. */
export function cubeRoot(value: number): number {
  let root = 1;
  for (let round = 0; round < 32; round++) root = Math.sqrt(Math.sqrt(root) * Math.sqrt(value));
  return root;
}

/** 0 up to 0, 1 from 1 on, and level at both ends. */
export function smoothStep(value: number): number {
  return value <= 0 ? 0 : value >= 1 ? 1 : value * value * (3 - 2 * value);
}

/** The linear red, green and blue of a colour such as "#5a7d3a". The power of 2.4 is a square times a fifth root of it. */
export function linearColor(hex: string): number[] {
  return [1, 3, 5].map((at) => {
    const encoded = parseInt(hex.slice(at, at + 2), 16) / 255;
    if (encoded <= 0.04045) return encoded / 12.92;
    const square = ((encoded + 0.055) / 1.055) * ((encoded + 0.055) / 1.055);
    let root = 1;
    for (let round = 0; round < 16; round++) root = (4 * root + square / (root * root * root * root)) / 5;
    return square * root;
  });
}

/** Of an angle between -π/2 and π/2. */
export function tangentOf(angle: number): number {
  return sine(angle) / cosine(angle);
}

/** As `Math.atan2`, within 1e-8. The angle is halved twice, which leaves a short Taylor series. */
export function angleOf(y: number, x: number): number {
  const [across, along] = [Math.abs(y), Math.abs(x)];
  let ratio = across === 0 ? 0 : Math.min(across, along) / Math.max(across, along);
  ratio /= 1 + Math.sqrt(1 + ratio * ratio);
  ratio /= 1 + Math.sqrt(1 + ratio * ratio);
  const square = ratio * ratio;
  let angle = 4 * ratio * (1 - square * (1 / 3 - square * (1 / 5 - square * (1 / 7 - square / 9))));
  if (across > along) angle = Math.PI / 2 - angle;
  if (x < 0) angle = Math.PI - angle;
  return y < 0 ? -angle : angle;
}

/** Of a base and an exponent that are 0 or more. Each bit of the exponent's fraction, up to 24, is a square root. */
export function power(base: number, exponent: number): number {
  let result = 1;
  let rest = exponent;
  for (; rest >= 1; rest--) result *= base;
  for (let bit = 0, root = base; bit < 24 && rest > 0; bit++) {
    root = Math.sqrt(root);
    rest *= 2;
    if (rest < 1) continue;
    result *= root;
    rest--;
  }
  return result;
}
