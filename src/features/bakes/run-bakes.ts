/** Checks and runs the `bake` and `rivers` layers of a definition, and its `climate.relief`. */
import { BakeRunner, type BakeOptions } from "./bake-runner.js";
import { WorldError } from "../../base/errors.js";
import type { Area } from "../../base/geometry.js";
import { MAX_RASTER_SAMPLES } from "../../raster/raster.js";
import { sizeFor, type RasterSize } from "../../raster/resample.js";
import type { ResolvedEffect } from "./effect-schema.js";
import type { ResolvedLayer } from "../../terrain/layers.js";
import type { Bake, Sources } from "../../terrain/sources.js";
import { layersOf } from "../../terrain/stages.js";
import type { ResolvedDefinition } from "../../world/definition.js";
import { operatorsFor } from "../operators/uses.js";
import { withoutEffects } from "../../world/references.js";

export function isBaked(layer: ResolvedLayer): layer is ResolvedLayer & { op: "bake" | "rivers" } {
  return layer.op === "bake" || layer.op === "rivers";
}

export function checkRasterSize({ width, height }: RasterSize, subject: string, wayOut: string): number {
  if (width * height <= MAX_RASTER_SAMPLES) return width * height;
  throw new WorldError(
    "limit-exceeded",
    `${subject} comes to ${width} × ${height} samples, more than the limit of 4097 × 4097. ${wayOut}`,
  );
}

/** Returns the number of samples. */
function checkSpacing({ minX, minZ, maxX, maxZ }: Area, spacing: number, path: string): number {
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

/** Refuses a bake that is too large. Returns the most samples of each, with that of the climate last. */
export function checkBakes(definition: ResolvedDefinition): number[] {
  const sizes = layersOf(definition).flatMap((layer, index) => {
    if (!isBaked(layer)) return [];
    const samples = checkSpacing(layer.area, layer.spacing, `terrain[${index}].spacing`);
    if (layer.op === "rivers") return samples;
    return Math.max(samples, ...checkResampling(layer.area, layer.effects, `terrain[${index}].effects`));
  });
  const { relief } = definition.climate;
  return relief ? [...sizes, checkSpacing(relief.area, relief.spacing, "climate.relief.spacing")] : sizes;
}

/** One after another, since each reads those before it. `sizes` are those of `checkBakes`. */
export async function runBakes(
  definition: ResolvedDefinition,
  { sizes, ...given }: Omit<Sources, "bakes"> & { sizes: readonly number[] },
  options: BakeOptions,
): Promise<Pick<Sources, "bakes" | "climateBake">> {
  const terrain = layersOf(definition);
  const bakes = new Map<number, Bake>();
  // A bake that needs none of the game's operators can have the embedded worker.
  const sourcesFor = (below: ResolvedLayer[], own?: ResolvedLayer): Sources => ({
    ...given,
    bakes,
    operators: operatorsFor({ ...withoutEffects({ terrain: below }), own }, given),
  });
  const sumOf = (count: number): number => sizes.slice(0, count).reduce((sum, size) => sum + size, 0);
  const onProgress = (fraction: number): void =>
    options.onProgress?.((sumOf(bakes.size) + fraction * sizes[bakes.size]) / sumOf(sizes.length));
  const runner = new BakeRunner({ ...options, onProgress });
  for (const [index, layer] of terrain.entries()) {
    if (!isBaked(layer)) continue;
    const input = { below: terrain.slice(0, index), layer };
    bakes.set(index, await runner.run({ kind: "layer", input, sources: sourcesFor(input.below, layer) }));
  }
  const { relief } = definition.climate;
  if (!relief) return { bakes };
  const order = { kind: "climate", input: { below: terrain, relief }, sources: sourcesFor(terrain) } as const;
  return { bakes, climateBake: await runner.run(order) };
}
