/** Wood, as a cut through the rings of a log. Lengths are in units of about a floorboard's width. */
import type { Color } from "../textures/color.js";
import { clamp, type Random } from "../vector.js";
import type { Frame } from "./layouts/piece.js";
import { sample } from "./noise.js";
import type { Surface } from "./surface.js";
import { saturate, type Shader, type Texel } from "./texel.js";

export interface Wood {
  readonly light: Color;
  readonly dark: Color;
  /** Some boards lean toward it. */
  readonly cast: Color;
  /** In each unit. */
  readonly rings: number;
  /** The strengths of the late wood in each ring, of open pores, of bands of colour and of a ripple across the grain. */
  readonly late: number;
  readonly pores: number;
  readonly streaks: number;
  readonly curl: number;
  /** In each square unit. */
  readonly knots: number;
}

// prettier-ignore
export const WOODS = {
  oak:    { light: 0xcfa674, dark: 0x7c5230, cast: 0xb88a60, rings: 17, late: 0.36, pores: 0.75, streaks: 0.10, curl: 0.1, knots: 0.045 },
  walnut: { light: 0x87603f, dark: 0x36231a, cast: 0x705040, rings: 12, late: 0.40, pores: 0.40, streaks: 0.20, curl: 0.3, knots: 0.03 },
  pine:   { light: 0xe8c892, dark: 0xab6c34, cast: 0xe0b074, rings: 11, late: 0.72, pores: 0,    streaks: 0.07, curl: 0,   knots: 0.16 },
  cherry: { light: 0xb98052, dark: 0x6e3b22, cast: 0xa36640, rings: 12, late: 0.40, pores: 0.12, streaks: 0.12, curl: 0.4, knots: 0.02 },
  ebony:  { light: 0x54402f, dark: 0x161211, cast: 0x2c2420, rings: 18, late: 0.35, pores: 0.25, streaks: 0.36, curl: 0,   knots: 0 },
  ash:    { light: 0xe0cba6, dark: 0x96784f, cast: 0xcdb794, rings: 10, late: 0.42, pores: 0.85, streaks: 0.09, curl: 0,   knots: 0.02 },
  maple:  { light: 0xedd6ae, dark: 0xbd9362, cast: 0xe4c298, rings: 14, late: 0.52, pores: 0.10, streaks: 0.14, curl: 1,   knots: 0.01 },
  teak:   { light: 0xb9854a, dark: 0x5c3a1c, cast: 0x9c7040, rings: 13, late: 0.34, pores: 0.55, streaks: 0.22, curl: 0,   knots: 0.01 },
} satisfies Record<string, Wood>;

/** Colours one point of a cut. The caller sets the place in the log, which is quicker than passing it. */
export class Grain {
  /** The grain repeats after 8 units along it, and after 4 across it. */
  along = 0.5;
  across = 0.5;
  /** The distance from the pith. It repeats after 4 units too. */
  radius = 0.5;
  /** How much `radius` changes in one unit across. */
  steepness = 0.5;
  readonly #surface: Surface;
  readonly #wood: Wood;
  readonly #strength: number;
  readonly #ringsPerTexel: number;
  readonly #poreScale: number;
  readonly #sharpness: number;
  readonly #unit: number;

  constructor(surface: Surface, wood: Wood, unit: number, strength: number) {
    this.#surface = surface;
    this.#wood = wood;
    this.#strength = strength;
    this.#unit = unit;
    this.#ringsPerTexel = (wood.rings * surface.pixel) / unit;
    // Pores are as fine as the texels allow. Quarters keep the repeat.
    this.#poreScale = clamp(Math.round((4 * unit * surface.size) / 75) / 4, 0.75, 2.5);
    this.#sharpness = surface.sharpness(40 / unit);
  }

  shade(texel: Texel): void {
    const { along, across, radius } = this;
    const { cloud, swell, grit } = this.#surface.noises;
    const wood = this.#wood;
    const fibre = sample(cloud, along / 8, across * 2) * this.#sharpness;
    const streak = sample(cloud, along / 8 + 0.37, radius * 0.75);
    // Years differ in width, and fibres fray each ring's edge.
    const phase = radius * wood.rings + 0.55 * sample(swell, radius * 0.75, 0.3) + 0.07 * fibre;
    const year = phase - Math.floor(phase);
    const blur = this.steepness * this.#ringsPerTexel;
    const ring = year * year * year * saturate((1 - year) / (0.1 + blur)) * 1.45;
    const late = ring + (0.26 - ring) * saturate(3.2 * blur - 0.7);
    const dash = sample(grit, along / 4, across * this.#poreScale) * this.#sharpness;
    const pore = saturate(0.55 * dash + 1.4 * late - 0.5);
    const figure = wood.late * (late - 0.25) + wood.pores * 0.42 * (pore - 0.2) + 0.07 * fibre + 0.04 * dash;
    const darkness = 0.27 + (figure + wood.streaks * 0.7 * streak) * this.#strength;
    texel.fill(wood.light, 1);
    texel.mix(wood.dark, darkness < 1.1 ? darkness : 1.1);
    texel.height = -this.#unit * (0.0012 * pore * wood.pores + 0.0005 * late);
    texel.roughness = 0.2 * pore * wood.pores + 0.015 * fibre;
  }
}

export interface Cut {
  readonly wood: Wood;
  /** A unit's length on the texture. */
  readonly unit: number;
  /** The share of boards that are flat-sawn. */
  readonly arches: number;
  /** Each is 1 for the usual amount. */
  readonly grain: number;
  readonly warp: number;
  readonly knots: number;
  readonly variation: number;
}

/** A board from a log of its own. It sets the colour, and the small changes of height and roughness. */
export function cutBoard(surface: Surface, cut: Cut, frame: Frame, random: Random): Shader {
  const { wood, unit, warp } = cut;
  const { swell, grit } = surface.noises;
  const grain = new Grain(surface, wood, unit, cut.grain * random(0.8, 1.2));
  const [length, width] = [frame.length / unit, frame.width / unit];
  // A flat-sawn board has the pith under it, and shows arches. A rift-sawn one has it to the side, and shows lines.
  const pith =
    random() < cut.arches ? random(-0.3, 0.3) * width : random(0.7, 1.4) * (random() < 0.5 ? -1 : 1);
  const taper =
    random(0.04, 0.085) * Math.min(1, width) * (length > 7 ? 0.75 : 1) * (random() < 0.5 ? -1 : 1);
  const depth = random(0.15, 0.6) * Math.min(1, width) + Math.min(0.5, (Math.abs(taper) * length) / 2);
  const [skew, growth] = [random(-0.025, 0.025), random(0.8, 1.35)];
  const [startAlong, startAcross, startRadius] = [random(0, 8), random(0, 4), random(0, 4)];
  const tone = 1 + cut.variation * (random(-0.1, 0.05) + random(-0.05, 0.04));
  const cast = Math.min(0.7, cut.variation * random(0, 0.42));
  const curl = wood.curl * random(0, 0.022);
  const hasKnot = random() < wood.knots * cut.knots * length * width;
  const [knotAlong, knotAcross] = [random(-0.38, 0.38) * length, random(-0.3, 0.3) * width];
  const knotSize = 0.04 + random() * random(0, 0.11);

  return (texel) => {
    const along = texel.along / unit;
    const wave = sample(swell, (along + startAlong) / 26, (texel.across / unit + startAcross) / 9);
    let across = texel.across / unit + skew * along + 0.022 * warp * wave;
    let knot = 99;
    let bulge = 0;
    if (hasKnot) {
      const a = (along - knotAlong) / knotSize;
      const c = (across - knotAcross) / knotSize;
      knot = Math.sqrt(0.45 * a * a + c * c) + 0.17 * sample(swell, a / 22 + startAlong, c / 16);
      const nearness = 1 / (1 + 0.09 * a * a + 0.3 * c * c);
      across -= c * knotSize * nearness * 0.8;
      bulge = 1.6 * knotSize * nearness;
    }
    const x = across - pith;
    const ripple = sample(swell, (along + startAlong) / 11, (across + startAcross) / 2.5);
    const y = depth + taper * along + warp * (0.022 * wave + 0.009 * ripple) + bulge;
    const radius = Math.sqrt(x * x + y * y);
    grain.along = along + startAlong;
    grain.across = across + startAcross;
    grain.radius = radius * growth + startRadius;
    grain.steepness = (growth * Math.abs(x)) / (radius + 1e-6) + 0.1;
    grain.shade(texel);
    texel.mix(wood.cast, cast);
    const sheen = curl > 0.003 ? curl * sample(grit, (along + 0.1 * ripple) / 7, across / 40) : 0;
    texel.deepen(tone + sheen + 0.014 * wave);
    if (knot < 3) darkenKnot(texel, wood, knot);
  };
}

/** `distance` is 1 at the knot's rim. */
export function darkenKnot(texel: Texel, wood: Wood, distance: number): void {
  const halo = 1 - distance / 3;
  const core = saturate((1.15 - distance) * 3);
  const rings = Math.abs(((distance * 3.5) % 1) - 0.5);
  texel.mix(wood.dark, Math.max(halo * halo, 0.8 * core));
  texel.deepen(
    1 -
      0.12 * halo -
      0.3 * core * rings -
      0.2 * saturate(1 - Math.abs(distance - 0.85) * 5) -
      saturate(0.35 - distance),
  );
}
