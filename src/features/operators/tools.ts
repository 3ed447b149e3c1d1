/** Randomness and maths for a game's operators, with the same bits on every engine. */
import { checkInteger, checkNumber, checkOptions, type KeysOf } from "../../base/arguments.js";
import { hashToUnit, mixHash, streamKey } from "../../base/hash.js";
import { Noise3 } from "../../base/noise3.js";
import { angleOf, cosine, power, sine } from "../../base/portable.js";

/** `power` takes a step for each unit of its exponent. */
const MAX_EXPONENT = 1024;

/** The options of an operator's `noise` tool. */
export interface NoiseOptions {
  /** The width of the first octave's cells, in metres. */
  wavelength: number;
  /** Each is half as wide and half as strong as the one before. Default 1. */
  octaves?: number;
  /** Tells apart two noises of one wavelength. */
  name?: string;
}

const NOISE_KEYS: KeysOf<NoiseOptions> = { wavelength: true, octaves: true, name: true };

/** Randomness and maths for a custom operator, with the same bits on every engine. */
export interface OperatorTools {
  /** From 0 up to 1, by the world's seed and up to three whole numbers. Fractions are rounded down. */
  readonly random: (a: number, b?: number, c?: number) => number;
  /** Returns smooth noise from -1 to 1, by the world's seed. */
  readonly noise: (options: NoiseOptions) => (x: number, z: number) => number;
  /** As `Math.sin`, to about seven digits. */
  readonly sin: (angle: number) => number;
  /** As `Math.cos`, to about seven digits. */
  readonly cos: (angle: number) => number;
  /** As `Math.atan2`, to about seven digits. */
  readonly atan2: (y: number, x: number) => number;
  /** As `Math.pow`, to about seven digits. NaN for a base below 0, or an exponent beyond ±1024. */
  readonly pow: (base: number, exponent: number) => number;
}

function pow(base: number, exponent: number): number {
  if (!(base >= 0 && Math.abs(exponent) <= MAX_EXPONENT)) return NaN;
  return exponent < 0 ? 1 / power(base, -exponent) : power(base, exponent);
}

export function createTools(seed: number, stream: string): OperatorTools {
  const key = streamKey(seed, stream);
  return {
    random: (a, b = 0, c = 0) =>
      hashToUnit(mixHash(mixHash(mixHash(key, Math.floor(a)), Math.floor(b)), Math.floor(c))),
    noise(options) {
      const { wavelength, octaves = 1, name = "" } = checkOptions(options, NOISE_KEYS, "noise()'s options");
      checkNumber("The wavelength of noise()", wavelength, 0.125, 1e7);
      checkInteger("The octaves of noise()", octaves, 1, 16);
      const pattern = streamKey(seed, `${stream}/noise/${name}/${wavelength}`);
      const noise = new Noise3({ wavelength, octaves, amplitude: 1 }, pattern);
      return (x, z) => noise.at(x, 0, z) / noise.reach;
    },
    sin: sine,
    cos: cosine,
    atan2: angleOf,
    pow,
  };
}
