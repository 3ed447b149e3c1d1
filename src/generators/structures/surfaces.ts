/** The structures' textures. They are nearly grey, since colour comes from the vertices, and one tile covers a metre. */
import type { SurfaceImage } from "../impostor-image.js";
import { createNoise, Dice, grainAt } from "../textures/field.js";
import { clamp, createRandom, GOLDEN_ANGLE, lerp, type Random } from "../vector.js";
import type { SurfaceName } from "./recipe.js";

const SIDE = 256;
const LAST = SIDE - 1;
const ROWS_PER_STEP = 8;
/** Half a leaf's length, in texels. */
const LEAF = 17;
/** The mean of every texture, as linear light. A material undoes it. */
export const SURFACE_ALBEDO = 0.5;

/** The `u` at both sides of each half of a texture that holds two things. They keep clear of the other half. */
export const LEFT_HALF = [0.02, 0.48];
export const RIGHT_HALF = [0.51, 0.99];

/** Gives a texel's light, where 1 is the mean. `noise` is smooth, and `grit` is fine; both repeat, and deviate by about 1. */
type Pattern = (x: number, y: number, noise: Sampler, grit: Sampler) => number;
type Sampler = (x: number, y: number) => number;

const timber: Pattern = (x, y, noise, grit) => {
  const across = x + 2.5 * noise(2 * x, y);
  const rings = Math.sin((across * 44 * 2 * Math.PI) / SIDE + 3 * noise(4 * x, 0));
  const fibre = grit(2 * across, 0) * (1 + 0.5 * noise(8 * x, y + 90));
  const check = clamp(grit(3 * across, 77) + 0.8 * noise(6 * x + 40, y) - 2.1);
  return (
    (1 + 0.1 * rings + 0.11 * fibre + 0.09 * noise(3 * x, y + 40) + 0.03 * grit(x, y)) * (1 - 0.7 * check)
  );
};

const stone: Pattern = (x, y, noise, grit) => {
  const lichen = clamp(3 * (noise(3 * x, 3 * y) + 0.5 * grit(x, y) - 1.7));
  const pit = clamp(grit(2 * x + 31, 2 * y) - 1.5);
  return (
    1 + 0.12 * noise(x, 2 * y) + 0.11 * grit(x, y) + grainAt(x + SIDE * y) / 1100 + 0.4 * lichen - 0.35 * pit
  );
};

/** Three twisted strands on the left, and a post's timber on the right. */
const fibre: Pattern = (x, y, noise, grit) => {
  if (x >= SIDE / 2) return timber(x, y, noise, grit);
  const strand = (3 * (x / SIDE - LEFT_HALF[0])) / (LEFT_HALF[1] - LEFT_HALF[0]) + (9 * y) / SIDE;
  return (0.3 + 1.05 * Math.abs(Math.sin(Math.PI * strand))) * (1 + 0.12 * grit(x - y, 0));
};

const iron: Pattern = (x, y, noise, grit) => 1 + 0.18 * noise(4 * x, 4 * y) + 0.12 * grit(2 * x, 2 * y);

/** The wires or yarns of one strand on the left, with grooves this deep, and a post on the right. */
function strandBeside(post: Pattern, groove: number): Pattern {
  return (x, y, noise, grit) => {
    if (x >= SIDE / 2) return post(x, y, noise, grit);
    const wire = (9 * (x / SIDE - LEFT_HALF[0])) / (LEFT_HALF[1] - LEFT_HALF[0]) + (9 * y) / SIDE;
    return (1 + groove * (Math.abs(Math.sin(Math.PI * wire)) - 0.64)) * (1 + 0.08 * grit(x, y));
  };
}

/** A scene may have no environment to mirror, and pure metal would be black in it. */
export function finishOf(name: SurfaceName): { metallic: number; roughness: number } {
  return name === "iron" || name === "steel"
    ? { metallic: 0.35, roughness: 0.45 }
    : { metallic: 0, roughness: 0.9 };
}

/** The square root is near enough to the sRGB curve. */
const encode = (light: number): number => 264 * Math.sqrt(SURFACE_ALBEDO * clamp(light, 0, 2));

function* paint(pattern: Pattern): Generator<void, SurfaceImage> {
  const dice = new Dice(7);
  const samplerOf =
    (field: Float32Array): Sampler =>
    (x, y) =>
      field[(y & LAST) * SIDE + (x & LAST)];
  const noise = samplerOf(yield* createNoise(SIDE, { coarsest: 4, finest: 32, gain: 0.6 }, dice));
  const grit = samplerOf(yield* createNoise(SIDE, { coarsest: 32, finest: 256, gain: 0.85 }, dice));
  const texels = new Uint8ClampedArray(4 * SIDE * SIDE);
  const paintRow = (y: number): void => {
    for (let x = 0, at = 4 * SIDE * y; x < SIDE; x++, at += 4) {
      texels[at] = texels[at + 1] = texels[at + 2] = encode(pattern(x, y, noise, grit));
      texels[at + 3] = 255;
    }
  };
  for (let y = 0; y < SIDE; y++) {
    if (y % ROWS_PER_STEP === 0) yield;
    paintRow(y);
  }
  return { width: SIDE, height: SIDE, texels: new Uint8Array(texels.buffer) };
}

/** `x` and `y` are its middle, in texels. */
function paintLeaf(
  texels: Uint8ClampedArray,
  [x, y]: number[],
  light: number,
  random: Random,
  half: number,
): void {
  const [angle, long, warmth] = [random(0, 2 * Math.PI), LEAF * random(0.75, 1.15), random(-0.08, 0.1)];
  const [cosine, sine] = [Math.cos(angle) / long, Math.sin(angle) / long];
  for (let row = Math.floor(y - long); row <= y + long; row++) {
    for (let column = Math.floor(x - long); column <= x + long; column++) {
      const on = (column - x) * cosine + (row - y) * sine;
      const out = (row - y) * cosine - (column - x) * sine;
      if (Math.abs(out) > 0.52 * (1 - on * on)) continue;
      const value = encode(light * (1 + 0.22 * on) * (out > 0 ? 1.1 : 0.85));
      const at = 4 * (2 * SIDE * (row & LAST) + half * SIDE + (column & LAST));
      texels[at] = value * (1 + warmth);
      texels[at + 1] = value;
      texels[at + 2] = value * (1 - warmth);
      texels[at + 3] = 255;
    }
  }
}

/** Leaves without a gap on the left, and a sprig on the right. The deepest are painted first, and darkest. */
function* paintLeaves(): Generator<void, SurfaceImage> {
  const random = createRandom(7, "leaves");
  const texels = new Uint8ClampedArray(8 * SIDE * SIDE);
  for (let row = 0; row < 2 * SIDE; row++) {
    if (row % (8 * ROWS_PER_STEP) === 0) yield;
    // Smaller copies of the texture blend what is cut away into the leaves, so that has their shade.
    texels.fill(encode(row % 2 ? 0.9 : 0.15), 4 * SIDE * row, 4 * SIDE * (row + 1));
    for (let x = 0; x < SIDE; x++) texels[4 * (SIDE * row + x) + 3] = row % 2 ? 0 : 255;
  }
  for (const [half, count] of [420, 85].entries()) {
    for (let leaf = 0; leaf < count; leaf++) {
      if (leaf % 8 === 0) yield;
      const [turn, reach] = [leaf * GOLDEN_ANGLE, (SIDE / 2 - 1.4 * LEAF) * Math.sqrt(1 - leaf / count)];
      const inSprig = [SIDE / 2 + reach * Math.cos(turn), SIDE / 2 + reach * Math.sin(turn)];
      const light = half ? random(0.55, 1.6) : lerp(0.25, 1.35, leaf / count) * random(0.8, 1.2);
      paintLeaf(texels, half ? inSprig : [random(0, SIDE), random(0, SIDE)], light, random, half);
    }
  }
  return { width: 2 * SIDE, height: SIDE, texels: new Uint8Array(texels.buffer) };
}

export function paintSurface(name: SurfaceName): Generator<void, SurfaceImage> {
  const [steel, hemp] = [strandBeside(iron, 0.85), strandBeside(timber, 0.45)];
  return name === "leaves" ? paintLeaves() : paint({ timber, stone, fibre, iron, steel, hemp }[name]);
}
