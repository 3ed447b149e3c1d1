/** Checks and runs the `bake` layers of a definition. */
import { runBake, type BakeOptions } from "../jobs/run-bake.js";
import { WorldError } from "../math/errors.js";
import type { Area } from "../math/geometry.js";
import { MAX_RASTER_SAMPLES } from "../raster/raster.js";
import { sizeFor, type RasterSize } from "../raster/resample.js";
import type { ResolvedEffect } from "../terrain/bake/effect-schema.js";
import type { Bake, Sources } from "../terrain/placed-maps.js";
import type { ResolvedDefinition } from "./definition.js";
import { findAll } from "./references.js";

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

export function checkFlowMasks(parts: Pick<ResolvedDefinition, "terrain">): void {
  const first = parts.terrain.findIndex(({ op }) => op === "bake");
  for (const { path } of findAll(
    first < 0 ? parts : { terrain: parts.terrain.slice(0, first) },
    "by",
    "flow",
  ))
    throw new WorldError(
      "invalid-definition",
      `${path} is a flow mask, which needs a "bake" layer before it.`,
    );
}

/** Refuses a bake that is too large. Returns the most samples of each. */
export function checkBakes(definition: ResolvedDefinition): number[] {
  return definition.terrain.flatMap((layer, index) => {
    if (layer.op !== "bake") return [];
    const samples = checkSpacing(layer.area, layer.spacing, `terrain[${index}].spacing`);
    return Math.max(samples, ...checkResampling(layer.area, layer.effects, `terrain[${index}].effects`));
  });
}

/** One after another, since each reads those before it. */
export async function runBakes(
  definition: ResolvedDefinition,
  maps: Sources["maps"],
  options: BakeOptions,
): Promise<Map<number, Bake>> {
  const { seed, terrain } = definition;
  const sizes = checkBakes(definition);
  const total = sizes.reduce((sum, size) => sum + size, 0);
  const bakes = new Map<number, Bake>();
  let done = 0;
  for (const [index, layer] of terrain.entries()) {
    if (layer.op !== "bake") continue;
    const size = sizes[bakes.size];
    const onProgress = (fraction: number): void => options.onProgress?.((done + fraction * size) / total);
    const input = { below: terrain.slice(0, index), layer };
    bakes.set(
      index,
      await runBake({ kind: "layer", input, sources: { seed, maps, bakes } }, { ...options, onProgress }),
    );
    done += size;
  }
  return bakes;
}
