/** Temperature and moisture, and the biomes that they give: after Whittaker, "Communities and Ecosystems" (1975). */
import * as v from "valibot";
import { MAX_SAMPLES, type Plane } from "../kernels/types.js";
import type { Workspace } from "../kernels/workspace.js";
import { clamp } from "../base/geometry.js";
import { smoothStep } from "../base/portable.js";
import { fields, numberIn } from "../base/schema.js";
import { Fractal } from "./fractal.js";
import { areaSchema } from "./area-schema.js";
import type { PlacedMap } from "../features/heightmaps/placed-map.js";
import { placeMap, type Sources } from "./sources.js";
import type { WaterPlanes } from "./water/planes.js";

/** The names of the built-in biomes, in the order that `sampleBiomes` counts them in. */
export const BIOMES = [
  "ocean",
  "beach",
  "desert",
  "grassland",
  "forest",
  "rainforest",
  "tundra",
  "taiga",
  "alpine",
  "wetland",
] as const;
/** One of `BIOMES`, or the name of one of the definition's `biomes`. */
export type Biome = (typeof BIOMES)[number] | (string & {});

export function biomeNamesOf({ biomes = [] }: { biomes?: readonly { name: string }[] }): Biome[] {
  return [...BIOMES, ...biomes.map(({ name }) => name)];
}

const OCTAVES = 6;

const reliefSchema = fields({
  /** Where it applies. It fades out at the border. */
  area: areaSchema,
  /** The most metres between its samples. */
  spacing: numberIn(1, 1e6),
  /** The moisture that a place gains for lying below the ground within about 250 m, and loses for lying above it. */
  valleys: v.optional(numberIn(0, 1), 0.15),
  /** The moisture that a broad slope gains where the wind climbs it, and loses in the lee. */
  rainShadow: v.optional(numberIn(0, 1), 0.1),
  /** Where the wind blows to: 0 is toward +z, and π/2 toward +x. */
  wind: v.optional(numberIn(-2 * Math.PI, 2 * Math.PI, "an angle in radians, from -2π to 2π"), Math.PI / 2),
  /**
   * The degrees that a steep slope gains where it faces -z, and loses where it faces +z. Make it negative for the
   * southern hemisphere.
   */
  sun: v.optional(numberIn(-50, 50), 2),
});

export type ResolvedRelief = v.InferOutput<typeof reliefSchema>;

export const climateSchema = fields({
  /** The mean at y = 0, in °C. */
  temperature: v.optional(numberIn(-100, 100), 11),
  /** The mean, from 0 for parched to 1 for sodden. */
  moisture: v.optional(numberIn(0, 1), 0.5),
  /** The amplitude of the temperature's noise, which mostly stays within half of it. */
  temperatureSpread: v.optional(numberIn(0, 200), 6),
  /** The amplitude of the moisture's noise. */
  moistureSpread: v.optional(numberIn(0, 4), 0.4),
  /** Of both noises. */
  wavelength: v.optional(numberIn(8, 1e7), 3000),
  /** The degrees by which it is colder for each metre of height. Raise it for a tree line on hills. */
  lapse: v.optional(numberIn(0, 1), 0.0065),
  /** Within an area, lets the lie of the land change temperature and moisture. It is baked. */
  relief: v.optional(reliefSchema),
});

/** A definition's `climate`. */
export type ClimateDefinition = v.InferInput<typeof climateSchema>;
/** A climate with its defaults filled in. */
export type ResolvedClimate = v.InferOutput<typeof climateSchema>;

export interface ClimatePlanes {
  readonly temperature: Float32Array;
  readonly moisture: Float32Array;
  /** The weight of each of a world's biomes. They sum to 1. More planes may follow, which another world has needed. */
  readonly biomes: Float32Array[];
}

let shared: ClimatePlanes | undefined;

/** All worlds on a thread share them, as they share the workspace. */
export function climatePlanes(): ClimatePlanes {
  const plane = (): Float32Array => new Float32Array(MAX_SAMPLES);
  return (shared ??= { temperature: plane(), moisture: plane(), biomes: BIOMES.map(plane) });
}

/** From 0 to 1 as `value` passes `border`, over `width`. */
function past(value: number, border: number, width: number): number {
  return smoothStep(0.5 + (value - border) * (1 / width));
}

export class Climate {
  readonly #climate: ResolvedClimate;
  readonly #warmth: Fractal;
  readonly #damp: Fractal;
  readonly #baked: { readonly warmth: PlacedMap; readonly damp: PlacedMap } | undefined;

  constructor(climate: ResolvedClimate, sources: Sources) {
    const { seed, climateBake: bake } = sources;
    this.#baked = bake && {
      warmth: placeMap(bake.temperature, bake.area, sources),
      damp: placeMap(bake.moisture, bake.area, sources),
    };
    const shape = { wavelength: climate.wavelength, octaves: OCTAVES, gain: 0.55 };
    this.#climate = climate;
    this.#warmth = new Fractal(
      { ...shape, amplitude: climate.temperatureSpread },
      seed,
      "climate/temperature",
    );
    this.#damp = new Fractal({ ...shape, amplitude: climate.moistureSpread }, seed, "climate/moisture");
  }

  /** Writes the temperature and the moisture of the workspace's grid. It overwrites `workspace.layer`. */
  measure(workspace: Workspace, heights: Plane): void {
    const { layer: noise, count } = workspace;
    const { temperature: plane } = climatePlanes();
    const { temperature, lapse } = this.#climate;
    this.#warmth.writeTo(workspace, noise);
    this.#baked?.warmth.addTo(workspace, noise);
    for (let at = 0; at < count; at++) plane[at] = temperature + noise[at] - lapse * heights[at];
    this.measureMoisture(workspace);
  }

  measureMoisture(workspace: Workspace): void {
    const { layer: noise, count } = workspace;
    const { moisture: plane } = climatePlanes();
    const { moisture } = this.#climate;
    this.#damp.writeTo(workspace, noise);
    this.#baked?.damp.addTo(workspace, noise);
    for (let at = 0; at < count; at++) plane[at] = clamp(moisture + noise[at], 0, 1);
  }

  /** After `measure`. Each biome in turn takes its share of what those before it have left. */
  weighBiomes(count: number, heights: Plane, { level, shore }: WaterPlanes, seaLevel: number): void {
    const { temperature, moisture, biomes } = climatePlanes();
    const [ocean, beach, desert, grassland, forest, rainforest, tundra, taiga, alpine, wetland] = biomes;
    const { lapse } = this.#climate;
    // Most places are far from the borders of these, and skip their arithmetic.
    for (const plane of [ocean, beach, desert, tundra, alpine, wetland]) plane.fill(0, 0, count);
    for (let at = 0; at < count; at++) {
      const warmth = temperature[at];
      const damp = moisture[at];
      const aboveSea = heights[at] - seaLevel;
      let left = 1;
      if (aboveSea < 3.5) {
        // A lake's bed may lie lower than the sea.
        const salt = 1 - smoothStep(10 * Math.min(level[at] - heights[at], level[at] - seaLevel));
        const coast = salt * past(-aboveSea, -2.5, 2);
        const sea = coast * past(-aboveSea, 0, 0.5);
        ocean[at] = sea;
        beach[at] = coast - sea;
        left -= coast;
      }

      if (warmth < 2) {
        const frozen = left * past(-warmth, 0, 2);
        const high = past(lapse * heights[at], 3, 2);
        alpine[at] = frozen * high;
        tundra[at] = frozen - frozen * high;
        left -= frozen;
      }

      const hot = warmth > 18 ? past(warmth, 20, 3) : 0;
      if (shore[at] < 2 || damp > 0.85) {
        const sodden = left * Math.max(past(-shore[at], -1, 1), past(damp, 0.9, 0.06) * (1 - hot));
        wetland[at] = sodden;
        left -= sodden;
      }

      if (damp < 0.25) {
        const parched = left * past(-damp, -0.2, 0.06);
        desert[at] = parched;
        left -= parched;
      }
      const wooded = left * past(damp, 0.5, 0.06);
      grassland[at] = left - wooded;
      const cold = wooded * past(-warmth, -6, 2);
      const steaming = hot && wooded * hot * past(damp, 0.7, 0.06);
      taiga[at] = cold;
      rainforest[at] = steaming;
      forest[at] = wooded - cold - steaming;
    }
  }
}
