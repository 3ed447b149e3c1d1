/** Turns a dropped heightmap into a world: guesses its settings, colours it, and finds a viewpoint to start from. */
import {
  readHeightmap,
  World,
  type Heightmap,
  type MaterialDefinition,
  type WorldOptions,
} from "babylon-worldstream";
import type { Landscape, Spawn } from "./landscapes.js";

export interface MapSettings {
  encoding: "plain" | "terrain-rgb" | "terrarium";
  /** Metres along the map's longer side. */
  size: number;
  /** Metres from its lowest point to its highest. */
  height: number;
  climate: "green" | "arid";
}

export interface DroppedMap {
  readonly map: Heightmap;
  readonly encoding: MapSettings["encoding"];
  readonly min: number;
  readonly max: number;
}

/** A map's two sides, in spacings of its columns. */
function extentsOf({ width, height, spacing = { x: 1, z: 1 } }: Heightmap): number[] {
  return [width - 1, ((height - 1) * spacing.z) / spacing.x];
}

/** An image does not say how far apart its samples are. Elevation tiles are usually far coarser than drawn maps. */
const METRES_PER_SAMPLE = { metres: 50, other: 4 };

export function guessEncoding(name: string): MapSettings["encoding"] {
  if (/terrarium/i.test(name)) return "terrarium";
  return /terrain[-_ ]?rgb|mapbox|maptiler|\.pngraw$/i.test(name) ? "terrain-rgb" : "plain";
}

export async function readMap(file: File, encoding: MapSettings["encoding"]): Promise<DroppedMap> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const map = await readHeightmap(bytes, {
    name: file.name,
    encoding: encoding === "plain" ? undefined : encoding,
  });
  let [min, max] = [Infinity, -Infinity];
  for (const value of map.data) {
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return { map, encoding, min, max };
}

export function guessSettings({ map, min, max }: DroppedMap, name: string): Omit<MapSettings, "encoding"> {
  const isMetres = map.unit === "metres";
  const samples = Math.max(...extentsOf(map));
  const guessed = Math.min(Math.max(samples * METRES_PER_SAMPLE[isMetres ? "metres" : "other"], 200), 30_000);
  const size = map.spacing ? Math.round(Math.min(Math.max(samples * map.spacing.x, 100), 120_000)) : guessed;
  return {
    size,
    height: Math.round(isMetres ? Math.min(max - min, 9000) : size / 8),
    climate: /canyon|desert|dune|mesa|mars/i.test(name) ? "arid" : "green",
  };
}

function materialsFor({ climate, height }: MapSettings): MaterialDefinition[] {
  const jitter = { wavelength: 40 + height / 6, amplitude: height * 0.025, octaves: 4 };
  const above = (share: number, blend = 0.03) =>
    ({ by: "height", from: height * share, to: height * (share + blend), jitter }) as const;
  const slope = (from: number, to: number) =>
    ({ by: "slope", from, to, jitter: { wavelength: 25, amplitude: 0.12, octaves: 4 } }) as const;

  if (climate === "green") {
    return [
      { name: "grass", color: "#5b7437" },
      { name: "meadow", color: "#8c924c", where: [above(0.15, 0.5)] },
      { name: "soil", color: "#6f6647", where: [slope(0.5, 0.66)] },
      { name: "rock", color: "#7f7b72", where: [slope(0.6, 0.72)] },
    ];
  }
  return [
    { name: "schist", color: "#5e4c44" },
    { name: "shale", color: "#94805c", where: [above(0.17)] },
    { name: "red limestone", strata: 0.7, color: "#96634a", where: [above(0.33)] },
    { name: "sandstone", strata: 0.7, color: "#ab8160", where: [above(0.46)] },
    { name: "red shale", color: "#8f5a45", where: [above(0.57)] },
    { name: "cap rock", color: "#c4aa80", where: [above(0.68)] },
    { name: "dust", color: "#a88660", where: [slope(0.42, 0.16)] },
    {
      name: "scrub",
      color: "#6f6f45",
      where: [slope(0.4, 0.1), { by: "noise", wavelength: 60, octaves: 6, from: -0.2, to: 0.7 }],
    },
  ];
}

/** Gentle ground with the longest drop in front of it, looking toward the map's middle. */
function findViewpoint(world: World, halfX: number, halfZ: number): Spawn {
  const reach = Math.min(halfX, halfZ);
  let best = { spawn: { x: 0, z: 0, yaw: 0, pitch: 0 }, score: -Infinity };
  for (let row = -30; row <= 30; row++) {
    for (let column = -30; column <= 30; column++) {
      const [x, z] = [(column / 40) * halfX, (row / 40) * halfZ];
      if (world.normalAt(x, z).y < 0.93) continue;
      const yaw = Math.atan2(-x, -z);
      const here = world.heightAt(x, z);
      const descentAt = (share: number): number => {
        const distance = reach * share;
        return (here - world.heightAt(x + Math.sin(yaw) * distance, z + Math.cos(yaw) * distance)) / distance;
      };
      const score = Math.min(descentAt(0.003), descentAt(0.02), descentAt(0.08), descentAt(0.25));
      if (score > best.score) best = { spawn: { x, z, yaw, pitch: 0.16 }, score };
    }
  }
  return best.spawn;
}

export async function createMapLandscape(
  { map, min, max }: DroppedMap,
  settings: MapSettings,
  options: WorldOptions,
): Promise<Landscape> {
  const spacing = settings.size / Math.max(...extentsOf(map));
  const [halfX, halfZ] = extentsOf(map).map((extent) => (extent * spacing) / 2);
  const scale = max > min ? settings.height / (max - min) : 0;
  const area = { minX: -halfX, minZ: -halfZ, maxX: halfX, maxZ: halfZ };
  // The noise stands in for what lies between the map's samples.
  const wavelength = Math.max(spacing * 1.5, 2);
  const world = await World.create(
    {
      seed: 1,
      terrain: [
        { op: "heightmap", source: "dropped", area, scale, offset: -min * scale },
        { op: "noise", wavelength, amplitude: wavelength * 0.06, octaves: 7, gain: 0.45, lacunarity: 2.1 },
      ],
      materials: materialsFor(settings),
    },
    { ...options, heightmaps: { dropped: map } },
  );
  const viewDistance = Math.min(Math.max(settings.size * 2, 4000), 30_000);
  return { world, spawn: findViewpoint(world, halfX, halfZ), viewDistance };
}
