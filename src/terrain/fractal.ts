/** Octaves of noise from one named stream. Layers, warps and masks all use it. */
import * as v from "valibot";
import {
  NOISE_STYLES,
  type NoisePlanes,
  type NoiseStyle,
  type Octave,
  type Plane,
  type Selection,
} from "../kernels/types.js";
import type { Workspace } from "../kernels/workspace.js";
import { hashToUnit, mixHash, streamKey } from "../base/hash.js";
import { elevation, fields, integerIn, numberIn } from "../base/schema.js";

/** Finer octaves are left out: no lattice shows them, and a warp could push them past the kernels' range. */
const FINEST_WAVELENGTH = 0.125;
const MAX_OCTAVES = 16;

export function fractalEntries(defaultOctaves: number) {
  return {
    /** The width of the first octave's noise cells, in metres. */
    wavelength: numberIn(FINEST_WAVELENGTH, 1e7),
    /** The most that the first octave adds or takes away. Plain noise mostly stays within half of it. */
    amplitude: elevation(),
    /** Ever finer layers of detail. Those finer than 0.125 m are left out. */
    octaves: v.optional(integerIn(1, MAX_OCTAVES), defaultOctaves),
  };
}

/** Plain noise that disturbs something else: a position, or a mask's edge. */
export const disturbanceSchema = fields(fractalEntries(2));

export interface FractalShape {
  readonly wavelength: number;
  readonly amplitude: number;
  readonly octaves: number;
  readonly style?: NoiseStyle;
  readonly gain?: number;
  readonly lacunarity?: number;
}

export class Fractal {
  readonly octaves: Octave[] = [];
  readonly #isRidged: boolean;

  constructor(shape: FractalShape, seed: number, stream: string) {
    const { style = "plain", gain = 0.5, lacunarity = 2 } = shape;
    const key = streamKey(seed, stream);
    let { wavelength, amplitude } = shape;
    for (let index = 0; index < shape.octaves && wavelength >= FINEST_WAVELENGTH; index++) {
      const octaveKey = mixHash(key, index);
      this.octaves.push({
        style: NOISE_STYLES.indexOf(style),
        seedX: mixHash(octaveKey, 0),
        seedZ: mixHash(octaveKey, 1),
        frequency: 1 / wavelength,
        shiftX: hashToUnit(mixHash(octaveKey, 2)),
        shiftZ: hashToUnit(mixHash(octaveKey, 3)),
        amplitude,
      });
      wavelength /= lacunarity;
      amplitude *= gain;
    }
    this.#isRidged = style === "ridged";
  }

  /** The most that the octaves with a wavelength under `wavelength` can add or take away. */
  reach(wavelength = Infinity): number {
    let sum = 0;
    for (const { frequency, amplitude } of this.octaves) {
      if (1 / frequency < wavelength) sum += Math.abs(amplitude);
    }
    return sum;
  }

  addTo(workspace: Workspace, target: Plane, warp: NoisePlanes["warp"] = null, selection?: Selection): void {
    const planes = { target, ridgeWeight: workspace.ridgeWeight, warp, selection };
    if (this.#isRidged) workspace.fill(planes.ridgeWeight, 1);
    for (const octave of this.octaves) workspace.kernels.addOctave(workspace, octave, planes);
  }

  writeTo(
    workspace: Workspace,
    target: Plane,
    warp: NoisePlanes["warp"] = null,
    selection?: Selection,
  ): void {
    workspace.fill(target, 0);
    this.addTo(workspace, target, warp, selection);
  }
}
