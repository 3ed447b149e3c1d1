/** The solid pictures of the atlas, as a tone for each texel. There is no normal map, so relief is painted in. */
import { clamp, type Random } from "../vector.js";

/** Barks repeat after this many rows. */
export const BARK_PERIOD = 512;

/** From -1 to 1, with cells `width` by `height` texels. With a `height` that is a power of two, it repeats as bark does. */
export type Noise = (x: number, y: number, width: number, height: number) => number;
/** Gives a texel's tone, where 1 is the mean. */
export type Surface = (noise: Noise, x: number, y: number) => number;

export function createNoise(random: Random): Noise {
  const lattice = new Float32Array(1024).map(() => random(-1, 1));
  return (x, y, width, height) => {
    const u = x / width + 64;
    const v = (y + BARK_PERIOD) / height;
    const column = u | 0;
    const row = v | 0;
    const wrap = BARK_PERIOD / height - 1;
    const near = column + (row & wrap) * 91 + width * 37;
    const far = column + ((row + 1) & wrap) * 91 + width * 37;
    const across = (u - column) * (u - column) * (3 - 2 * (u - column));
    const along = (v - row) * (v - row) * (3 - 2 * (v - row));
    const first = lattice[near & 1023] * (1 - across) + lattice[(near + 1) & 1023] * across;
    const second = lattice[far & 1023] * (1 - across) + lattice[(far + 1) & 1023] * across;
    return first + (second - first) * along;
  };
}

/** Ridges that part and join, as an oak's do. One wall of each furrow catches more light. */
export const furrowedBark: Surface = (noise, x, y) => {
  const grain = noise(x, y, 2, 4);
  const flake = noise(x, y, 7, 8);
  const ridge = noise(x + 1.3 * flake + 0.7 * grain, y, 4, 32);
  const height = clamp(Math.abs(ridge) * 2.6);
  return 0.56 + 0.58 * height + 0.1 * Math.sign(ridge) * (1 - height) + 0.1 * grain + 0.09 * flake;
};

export const scalyBark: Surface = (noise, x, y) => {
  const grain = noise(x, y, 2, 2);
  const plate = noise(x + grain, y + 2 * grain, 5, 16);
  return 0.6 + 0.48 * clamp(Math.abs(plate) * 4) + 0.12 * plate + 0.1 * grain;
};

/** The scars of fallen fronds. */
export const ringedBark: Surface = (noise, x, y) => {
  const ring = ((y + 16 + 3 * noise(x, y, 24, 16)) / 16) % 1;
  return 0.68 + 0.46 * clamp(ring * 4) - 0.2 * ring + 0.11 * noise(x, y, 1, 8);
};

export const stone: Surface = (noise, x, y) => {
  const grain = noise(x, y, 2, 2);
  const mottle = noise(x + y, y, 11, 8);
  const patch = noise(x + 7 * mottle, y - x / 3 + 3 * grain, 37, 32);
  const bed = noise(x, y + x / 4 + 12 * patch + 2 * mottle, 150, 32);
  // Each bed ends in a small ledge, which is dark below and bright above.
  const ledge = clamp(1 - Math.abs(bed) * 9) * (bed < 0 ? -0.45 : 0.12) * clamp(0.6 + patch);
  const lichen = clamp((patch + 0.4 * mottle - 0.62) * 9) * 0.14;
  return 0.99 + 0.1 * grain + 0.07 * mottle + 0.05 * patch + 0.06 * bed + ledge + lichen;
};
