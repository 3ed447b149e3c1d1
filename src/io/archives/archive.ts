/** An archive that has been read: a definition, and all that creating its world would otherwise have to load or bake. */
import { openContainer, type Container } from "./container.js";
import { TileStore } from "../../raster/tiles/tile-store.js";
import { openLevels } from "../../raster/tiles/tiled-raster.js";
import { finishInSlices } from "../../jobs/slices.js";
import { checkOptions, invalidArgument } from "../../base/arguments.js";
import { messageOf, WorldError } from "../../base/errors.js";
import { differsAsJson } from "../../base/plain-json.js";
import { checkProgressOptions, PROGRESS_KEYS, type ProgressOptions } from "../../base/progress-options.js";
import { shapeOfDetail } from "../../raster/survey.js";
import type { Bake, SourceMap, Sources } from "../../terrain/sources.js";
import { layersOf } from "../../terrain/stages.js";
import { checkBakes, isBaked } from "../../features/bakes/run-bakes.js";
import { resolveDefinition } from "../resolve-definition.js";
import type { ResolvedDefinition, WorldDefinition } from "../../world/definition.js";
import { findAll } from "../../world/references.js";
import { detailOf, reachesOf, readContents, runsOf, type Contents, type StoredMap } from "./contents.js";

/** The options of `readArchive` and `loadArchive`. */
export interface ReadArchiveOptions extends ProgressOptions {
  /** For messages. */
  name?: string;
}

export function checkReadOptions(options: ReadArchiveOptions): ReadArchiveOptions {
  return checkProgressOptions(checkOptions(options, { name: true, ...PROGRESS_KEYS }));
}

/** One of the things that an archive holds. */
export interface ArchivePart {
  /** What it is, for people. */
  readonly name: string;
  /** How many tiles it has. */
  readonly tiles: number;
  /** Their packed size. */
  readonly byteLength: number;
  /** In samples. Rivers have none. */
  readonly width?: number;
  /** In samples. */
  readonly height?: number;
  /** The step between the values that it can hold, where those are evenly spaced. */
  readonly precision?: number;
}

function bakedOtherwise(fault: string): WorldError {
  return new WorldError(
    "invalid-definition",
    `${fault}. Start from archive.definition and change only what comes after its bakes, or bake the archive again.`,
  );
}

type ArchivedSources = Pick<Sources, "maps" | "bakes" | "climateBake" | "tiles">;

/** A baked world in one file, from `readArchive` or `loadArchive`. Pass it to `World.create`. */
export interface Archive {
  /** That of the file. */
  readonly formatVersion: number;
  /** The size of the file. */
  readonly byteLength: number;
  /** Each thing that it holds. */
  readonly parts: readonly ArchivePart[];
  /** A fresh copy of the definition that it was baked from. */
  readonly definition: WorldDefinition;
  /**
   * What a world of that definition takes from it. `parts` are all that may have a mask.
   * @internal
   */
  sourcesFor(definition: ResolvedDefinition, parts: object): ArchivedSources;
}

class OpenArchive implements Archive {
  readonly formatVersion: number;
  readonly byteLength: number;
  readonly parts: readonly ArchivePart[];
  readonly #definition: ResolvedDefinition;
  readonly #contents: Contents;
  readonly #bytesOf: Container["bytesOf"];

  constructor({ formatVersion, description, tileCount, bytesOf }: Container, byteLength: number) {
    this.formatVersion = formatVersion;
    this.byteLength = byteLength;
    this.#bytesOf = bytesOf;
    this.#contents = readContents(description);
    try {
      checkBakes((this.#definition = resolveDefinition(this.#contents.definition)));
    } catch (cause) {
      throw new WorldError(
        "invalid-file",
        `The archive's definition is not one that this release knows (${messageOf(cause)}) Update babylon-worldstream.`,
        { cause },
      );
    }
    this.parts = runsOf(this.#contents, this.#definition, tileCount).map(({ name, first, tiles, raster }) => {
      const last = bytesOf(first + tiles - 1);
      const size = last.byteOffset + last.length - bytesOf(first).byteOffset;
      if (!raster) return { name, tiles, byteLength: size };
      const { width, height, data } = raster;
      return {
        name,
        tiles,
        byteLength: size,
        width,
        height,
        ...("divisor" in data.coding && { precision: 1 / data.coding.divisor }),
      };
    });
  }

  get definition(): WorldDefinition {
    return structuredClone(this.#definition);
  }

  sourcesFor(definition: ResolvedDefinition, parts: object): ArchivedSources {
    const { maps, climate } = this.#contents;
    const bakes = new Map<number, Bake>();
    for (const [index, layer] of layersOf(definition).entries())
      if (isBaked(layer)) bakes.set(index, { area: layer.area, ...this.#bakeOf(definition, index) });
    const [flowMask] = findAll(parts, "by", "flow");
    if (flowMask && [...bakes.values()].some(({ flow }) => !flow))
      throw bakedOtherwise(`${flowMask.path} is a flow mask, and the archive was baked without one`);
    const { relief } = definition.climate;
    if (relief && (!climate || differsAsJson(relief, this.#definition.climate.relief)))
      throw bakedOtherwise("climate.relief is not the one that the archive was baked with");
    return {
      maps: new Map(maps.map(([key, map]) => [key, this.#open(map)])),
      bakes,
      climateBake: relief && climate && { area: relief.area, ...climate },
      tiles: new TileStore(this.#bytesOf),
    };
  }

  #bakeOf({ seed, terrain, water }: ResolvedDefinition, index: number): Omit<Bake, "area"> {
    const own = this.#definition;
    if (seed !== own.seed)
      throw bakedOtherwise(`The seed is ${seed}, and the archive was baked with ${own.seed}`);
    const changed = terrain
      .slice(0, index + 1)
      .findIndex((layer, at) => differsAsJson(layer, own.terrain[at]));
    const stored = this.#contents.bakes.find((bake) => bake.index === index);
    if (changed >= 0 || !stored)
      throw bakedOtherwise(
        `terrain[${changed < 0 ? index : changed}] is not the layer that the archive was baked with`,
      );
    const { heights, lakes, flow, fingerprint } = stored;
    const reaches = reachesOf(stored, own);
    if (reaches && water.seaLevel !== own.water.seaLevel)
      throw bakedOtherwise("water.seaLevel is not the one that the archive's rivers were traced with");
    return {
      fingerprint,
      flow,
      heights: heights && this.#open(heights),
      rivers: reaches && lakes && { reaches, lakes },
    };
  }

  #open(map: StoredMap): SourceMap {
    const { columns, rows, steps } = shapeOfDetail(map);
    const [samples] = openLevels(detailOf(map), new TileStore(this.#bytesOf));
    const detail = Array.from({ length: steps }, (_, step) => {
      const blocks = new Float32Array(columns * rows);
      for (let at = 0; at < blocks.length; at++)
        blocks[at] = samples.at(at % columns, step * rows + Math.floor(at / columns));
      return blocks;
    });
    return { ...map, detail };
  }
}

/**
 * Opens an archive: checks every tile's checksum and inflates none. It keeps those very bytes, so leave them
 * unchanged.
 */
export async function readArchive(
  bytes: Uint8Array | ArrayBuffer,
  options: ReadArchiveOptions = {},
): Promise<Archive> {
  const { name = "The file", signal, onProgress } = checkReadOptions(options);
  const file = bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes;
  if (!ArrayBuffer.isView(file) || file.BYTES_PER_ELEMENT !== 1)
    throw invalidArgument("bytes", "a Uint8Array, as `writeArchive` gives", bytes);
  const container = await finishInSlices(openContainer(file, name), (fraction) => {
    signal?.throwIfAborted();
    onProgress?.(fraction);
  });
  const archive = new OpenArchive(container, file.length);
  onProgress?.(1);
  return archive;
}
