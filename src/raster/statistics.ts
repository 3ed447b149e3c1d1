/** Numbers that tell one landscape from another. */
import { finish } from "../base/steps.js";
import { blur } from "./blur.js";
import type { Raster } from "./raster.js";
import { measureRelief } from "./relief.js";

/** How a measure is spread over a map's samples. */
export interface Distribution {
  /** Over all samples. */
  readonly mean: number;
  /** 101 values: the least, each percentile, and the greatest. */
  readonly percentiles: readonly number[];
  /** The share of samples in each of 30 equal parts of the range: of the heights that there are, or of slopes up to π/2. */
  readonly histogram: readonly number[];
}

/** What `measureTerrain` finds. */
export interface TerrainStatistics {
  /** In metres. */
  readonly heights: Distribution;
  /** In radians. */
  readonly slopes: Distribution;
  /** Of the samples that are no steeper than `walkableSlope`. */
  readonly walkableShare: number;
  /**
   * By wavelength: the root mean square, in metres, of the relief from half to twice that, by a difference of
   * Gaussians. Null where samples are over half of it apart.
   */
  readonly roughness: Readonly<Record<16 | 64 | 256, number | null>>;
}

const BINS = 30;
/** A Gaussian with this share of a wavelength as its deviation halves that wave: √(2 ln 2) / 2π. */
const HALVING_DEVIATION = 0.18739;

function distributionOf(values: Float32Array, range?: readonly [number, number]): Distribution {
  const sorted = values.slice().sort();
  const last = sorted.length - 1;
  const [least, greatest] = range ?? [sorted[0], sorted[last]];
  const counts = new Array<number>(BINS).fill(0);
  let sum = 0;
  for (const value of sorted) {
    counts[Math.min(Math.floor((BINS * (value - least)) / (greatest - least)) || 0, BINS - 1)]++;
    sum += value;
  }
  return {
    mean: sum / sorted.length,
    percentiles: Array.from({ length: 101 }, (_, percent) => sorted[Math.round((last * percent) / 100)]),
    histogram: counts.map((count) => count / sorted.length),
  };
}

function roughnessOf(raster: Raster, wavelength: number): number | null {
  if (Math.max(raster.spacing.x, raster.spacing.z) > wavelength / 2) return null;
  const [fine, coarse] = [wavelength / 2, wavelength * 2].map((edge) => {
    const data = raster.data.slice();
    finish(blur({ ...raster, data }, HALVING_DEVIATION * edge));
    return data;
  });
  let sum = 0;
  for (let at = 0; at < fine.length; at++) sum += (fine[at] - coarse[at]) * (fine[at] - coarse[at]);
  return Math.sqrt(sum / fine.length);
}

export function measureRaster(raster: Raster, walkableSlope: number): TerrainStatistics {
  const slopes = finish(measureRelief(raster, "slope"));
  return {
    heights: distributionOf(raster.data),
    slopes: distributionOf(slopes, [0, Math.PI / 2]),
    walkableShare: slopes.reduce((count, slope) => count + Number(slope <= walkableSlope), 0) / slopes.length,
    roughness: { 16: roughnessOf(raster, 16), 64: roughnessOf(raster, 64), 256: roughnessOf(raster, 256) },
  };
}
