/** Turns a dropped heightmap into a definition, and guesses its settings. */
import { definitionFor, type Heightmap, type WorldDefinition } from "babylon-worldstream/core";
import type { Assets } from "./assets.js";
import { guessAndRead, readMapFile, type MapFile } from "./dropped-files.js";

export interface MapSettings {
  encoding: "plain" | "terrain-rgb" | "terrarium";
  /** Metres along the map's longer side. */
  size: number;
  /** Metres from its lowest point to its highest. */
  height: number;
  look: "temperate" | "arid";
  rivers: boolean;
}

export interface DroppedMap {
  readonly name: string;
  readonly file: MapFile;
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

/** By default the encoding is guessed from the file's name. */
export async function readMap(file: MapFile, chosen?: MapSettings["encoding"]): Promise<DroppedMap> {
  const given = chosen === "plain" ? undefined : chosen;
  const { map, encoding } = chosen
    ? { map: await readMapFile(file, { encoding: given }), encoding: given }
    : await guessAndRead(file);
  return describeMap(file, map, encoding ?? "plain");
}

/** The map of the assets that `worldOfMap` gave. */
export function mapIn({ mapFile, heightmaps = {} }: Assets, encoding: MapSettings["encoding"]): DroppedMap {
  if (!mapFile) throw new Error("This browser does not have the heightmap any more. Open it again.");
  return describeMap(mapFile, Object.values(heightmaps)[0], encoding);
}

function describeMap(file: MapFile, map: Heightmap, encoding: MapSettings["encoding"]): DroppedMap {
  let [min, max] = [Infinity, -Infinity];
  for (const value of map.data) {
    if (value < min) min = value;
    if (value > max) max = value;
  }
  return { name: file.file.name, file, map, encoding, min, max };
}

export function guessSettings({ name, map, encoding, min, max }: DroppedMap): MapSettings {
  const isMetres = map.unit === "metres";
  const samples = Math.max(...extentsOf(map));
  const guessed = Math.min(Math.max(samples * METRES_PER_SAMPLE[isMetres ? "metres" : "other"], 200), 30_000);
  const size = map.spacing ? Math.round(Math.min(Math.max(samples * map.spacing.x, 100), 120_000)) : guessed;
  return {
    encoding,
    size,
    height: Math.round(isMetres ? Math.min(max - min, 9000) : size / 8),
    look: /canyon|desert|dune|mesa|mars/i.test(name) ? "arid" : "temperate",
    rivers: false,
  };
}

/** Its lowest point lies at y = 0. */
export function worldOfMap(
  { name, file, map, min, max }: DroppedMap,
  { size, height, look, rivers }: MapSettings,
): { definition: WorldDefinition; assets: Assets } {
  const spacing = size / Math.max(...extentsOf(map));
  const scale = max > min ? height / (max - min) : 0;
  // The range of a normalized map runs from black to white, which for a pale one may lie beyond the world's limits.
  const options = { source: name, spacing, heightRange: [0, scale && height], look, rivers };
  const definition = definitionFor({ ...map, unit: "stored" }, options);
  const scaled = definition.terrain.map((layer) =>
    layer.op === "heightmap"
      ? { op: layer.op, source: name, area: layer.area, mode: layer.mode, scale, offset: -min * scale }
      : layer,
  );
  return {
    definition: { ...definition, terrain: scaled },
    assets: { heightmaps: { [name]: map }, mapFile: file },
  };
}
