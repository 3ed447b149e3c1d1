/** Checks and runs the `bake` and `rivers` layers of a definition. */
import { runBake, type BakeOptions } from "../jobs/run-bake.js";
import { WorldError } from "../math/errors.js";
import type { Area } from "../math/geometry.js";
import { MAX_RASTER_SAMPLES } from "../raster/raster.js";
import { sizeFor, type RasterSize } from "../raster/resample.js";
import type { ResolvedEffect } from "../terrain/bake/effect-schema.js";
import type { Bake, Sources } from "../terrain/placed-maps.js";
import { layersOf } from "../terrain/stages.js";
import type { ResolvedDefinition } from "./definition.js";

export function checkRasterSize({ width, height }: RasterSize, subject: string, wayOut: string): number {
  if (width * height <= MAX_RASTER_SAMPLES) return width * height;
  throw new WorldError(
    "limit-exceeded",
    `${subject} comes to ${width} × ${height} samples, more than the limit of 4097 × 4097. ${wayOut}`,
  );
}

/** Returns the number of samples. */
export function checkSpacing({ minX, minZ, maxX, maxZ }: Area, spacing: number, path: string): number {
  return checkRasterSize(
    sizeFor(maxX - minX, maxZ - minZ, spacing),
    `${path} of ${spacing}`,
    "Raise it, or take a smaller area.",
  );
}

export function checkResampling(area: Area, effects: readonly ResolvedEffect[], path: string): number[] {
  return effects.flatMap((effect, index) =>
    effect.op === "resample" ? checkSpacing(area, effect.spacing, `${path}[${index}].spacing`) : [],
  );
}

/** Refuses a bake that is too large. Returns the most samples of each. */
export function checkBakes(definition: ResolvedDefinition): number[] {
  return layersOf(definition).flatMap((layer, index) => {
    if (layer.op !== "bake" && layer.op !== "rivers") return [];
    const samples = checkSpacing(layer.area, layer.spacing, `terrain[${index}].spacing`);
    if (layer.op === "rivers") return samples;
    return Math.max(samples, ...checkResampling(layer.area, layer.effects, `terrain[${index}].effects`));
  });
}

/** One after another, since each reads those before it. `sizes` are those of `checkBakes`. */
export async function runBakes(
  definition: ResolvedDefinition,
  { sizes, ...sources }: Omit<Sources, "bakes"> & { sizes: readonly number[] },
  options: BakeOptions,
): Promise<Map<number, Bake>> {
  const terrain = layersOf(definition);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const bakes = new Map<number, Bake>();
  let done = 0;
  for (const [index, layer] of terrain.entries()) {
    if (layer.op !== "bake" && layer.op !== "rivers") continue;
    const size = sizes[bakes.size];
    const onProgress = (fraction: number): void => options.onProgress?.((done + fraction * size) / total);
    const input = { below: terrain.slice(0, index), layer };
    bakes.set(
      index,
      await runBake({ kind: "layer", input, sources: { ...sources, bakes } }, { ...options, onProgress }),
    );
    done += size;
  }
  return bakes;
}
