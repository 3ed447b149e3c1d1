/** What several presets have in common. Nothing solid stands near the origin, where a game is likely to start. */
import type { ScatterLayer } from "../../features/scatter/layers.js";
import type { Biome } from "../../terrain/climate.js";
import type { Mask } from "../../terrain/mask-schema.js";
import type { TerrainLayer } from "../../terrain/layers.js";
import type { WorldDefinition } from "../definition.js";

export type Landscape = Omit<WorldDefinition, "seed">;

export const awayFromOrigin = (from = 16, to = 1.5 * from) => ({ by: "distance", from, to }) as const;
export const inRegions = (...kinds: string[]) => ({ by: "region", kinds }) as const;
export const inBiomes = (...biomes: Biome[]): Mask => ({ by: "biome", biomes, from: 0.35, to: 0.65 });
export const notSteep = (): Mask => ({ by: "slope", from: 0.62, to: 0.5 });

/** From the slope `from` on, with a ragged edge. */
export function steep(from: number): Mask {
  return { by: "slope", from, to: from + 0.12, jitter: { wavelength: 11, amplitude: 0.1, octaves: 3 } };
}

/** Under water, and up to that high above it, with a ragged edge. */
export function byWater(height: number): Mask {
  return {
    by: "water",
    from: 1.3 * height,
    to: 0.7 * height,
    jitter: { wavelength: 23, amplitude: 0.8 * height, octaves: 3 },
  };
}

/** Above `from`, the fewer the higher that is. Masks of one name share their pattern. */
export function patches(name: string, wavelength: number, from: number, to: number) {
  return { by: "noise", name, wavelength, octaves: 5, from, to } as const;
}

/** Broad patches that break up into small ones toward their edges. */
export function mottles(name: string, wavelength: number, from: number, to: number): Mask {
  return {
    ...patches(name, wavelength, from, to),
    octaves: 3,
    jitter: { wavelength: wavelength / 16, amplitude: 0.4, octaves: 3 },
  };
}

/** What is felt underfoot. */
export function bumps(amplitude: number): TerrainLayer {
  return {
    op: "noise",
    stage: "residual",
    name: "bumps",
    wavelength: 13,
    amplitude,
    octaves: 3,
    gain: 0.4,
    lacunarity: 2.3,
  };
}

export function boulders(density: number, ...where: Mask[]): ScatterLayer {
  return {
    name: "rocks",
    asset: "rock",
    spacing: 4,
    density,
    where: [awayFromOrigin(), notSteep(), ...where],
    avoid: { trees: 2.2 },
    scale: [0.35, 1.5],
    tilt: 0.2,
    align: 1,
    brightness: [0.8, 1.1],
  };
}

export function tufts(density: number, materials: string[], ...where: Mask[]): ScatterLayer {
  return {
    name: "grass",
    density,
    materials,
    ...(where.length > 0 && { where }),
    scale: [0.65, 1.3],
    align: 0.7,
    brightness: [0.92, 1.1],
  };
}
