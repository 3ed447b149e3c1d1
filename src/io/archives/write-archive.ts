/** Packs a world's definition, heightmaps and bakes into an archive. */
import { packContainer } from "./container.js";
import {
  countTiles,
  openLevels,
  packRaster,
  type Coding,
  type Gridded,
  type Tiling,
} from "../../raster/tiles/tiled-raster.js";
import { finishInSlices } from "../../jobs/slices.js";
import { checkNumber, checkOptions } from "../../base/arguments.js";
import { crc32 } from "../../base/bytes.js";
import { Digest } from "../../base/digest.js";
import type { Area } from "../../base/geometry.js";
import { checkProgressOptions, PROGRESS_KEYS, type ProgressOptions } from "../../base/progress-options.js";
import type { Progress } from "../../base/steps.js";
import { mapKeyOf } from "../../terrain/map-key.js";
import type { TerrainRecipe } from "../../terrain/terrain.js";
import { scalingOf, type HeightmapLayer, type MapOrder } from "../../features/heightmaps/heightmap.js";
import type { Bake, SourceMap } from "../../terrain/sources.js";
import type { RiverNet } from "../../features/rivers/reaches.js";
import { gridOf, packReaches } from "../../features/rivers/river-tiles.js";
import type { ResolvedDefinition } from "../../world/definition.js";
import { findAll, withoutEffects } from "../../world/references.js";
import { draftOf } from "../../world/load-recipe.js";
import { editorOf, groundOf, type World } from "../../world/world.js";
import {
  codingFor,
  FLOW_CODING,
  LAKE_CODING,
  MOISTURE_CODING,
  precisionFor,
  TEMPERATURE_CODING,
} from "./codings.js";
import { detailOf, type Contents, type StoredBake, type StoredMap } from "./contents.js";

/** The options of `writeArchive`. */
export interface WriteArchiveOptions extends ProgressOptions {
  /** The step in metres to which heights are rounded. Default: a 256th of their spacing, from 1/1024 to 1/16. */
  precision?: number;
}

/** An image for masks or stamps is kept in this many levels. */
const IMAGE_LEVELS = 65535;

function spacingOf({ width, height }: Gridded, { minX, minZ, maxX, maxZ }: Area): number {
  return Math.min((maxX - minX) / (width - 1), (maxZ - minZ) / (height - 1));
}

/** What came from an archive is copied as it is, so it loses nothing more. */
class Packer {
  readonly tiles: Uint8Array[] = [];
  readonly checksums: number[] = [];
  /** The samples of the rasters that are packed, of that in hand, and of all. */
  readonly #samples = { done: 0, inHand: 0, all: 0 };
  readonly #recipe: TerrainRecipe;
  readonly #precision: number | undefined;
  readonly #take = (tile: Uint8Array): void => {
    this.tiles.push(tile);
    this.checksums.push(crc32(tile));
  };

  constructor(recipe: TerrainRecipe, precision: number | undefined) {
    this.#recipe = recipe;
    this.#precision = precision;
  }

  *pack(definition: ResolvedDefinition, parts: object): Progress<Contents> {
    const { bakes, climateBake } = this.#recipe;
    const users = Array.from(findAll(parts, "source"), ({ owner }) => owner as MapOrder);
    const maps = [...this.#recipe.maps].filter(([key]) => users.some((user) => mapKeyOf(user) === key));
    const keepsFlow = !findAll(parts, "by", "flow").next().done;
    this.#samples.all = [
      ...maps.map(([, map]) => map),
      ...[...bakes.values()].flatMap(({ heights, rivers, flow }) => [
        heights,
        rivers?.lakes,
        keepsFlow ? flow : undefined,
      ]),
      climateBake?.temperature,
      climateBake?.moisture,
    ].reduce((sum, raster) => sum + (raster ? raster.width * raster.height : 0), 0);

    const contents: Contents = { definition: { ...definition }, maps: [], bakes: [] };
    for (const [key, map] of maps) {
      const steps = users.filter((user) => mapKeyOf(user) === key).map((user) => this.#stepFor(user, map));
      contents.maps.push([key, yield* this.#map(map, Math.min(...steps))]);
    }
    for (const [index, bake] of bakes)
      contents.bakes.push({ index, ...(yield* this.#bake(bake, keepsFlow)) });
    if (!climateBake) return contents;
    const temperature = yield* this.#counted(climateBake.temperature, TEMPERATURE_CODING, true);
    return {
      ...contents,
      climate: { temperature, moisture: yield* this.#counted(climateBake.moisture, MOISTURE_CODING, true) },
    };
  }

  /** Given that of the raster in hand. */
  fractionDone(fraction: number): number {
    const { done, inHand, all } = this.#samples;
    return (done + fraction * inHand) / (all || 1);
  }

  /** In the map's own unit. */
  #stepFor(user: MapOrder, map: SourceMap): number {
    if (!("op" in user && user.op === "heightmap"))
      return (map.isNormalized ? 1 : map.max - map.min || 1) / IMAGE_LEVELS;
    const layer = user as HeightmapLayer;
    return (
      (this.#precision ?? precisionFor(spacingOf(map, layer.area))) /
      (Math.abs(scalingOf(layer, map).scale) || 1)
    );
  }

  *#copy(first: number, count: number): Progress {
    for (let tile = first; tile < first + count; tile++) {
      this.#take(this.#recipe.tiles?.bytesOf(tile) as Uint8Array);
      yield (tile - first) / count;
    }
  }

  *#raster(
    { width, height, data }: Gridded,
    coding: Coding,
    hasOverviews: boolean,
  ): Progress<Gridded<Tiling>> {
    const first = this.tiles.length;
    if (!(data instanceof Float32Array)) {
      yield* this.#copy(data.first, countTiles({ width, height, data }));
      return { width, height, data: { ...data, first } };
    }
    const tiling = { first, coding, hasOverviews };
    yield* packRaster(openLevels({ width, height, data }, undefined)[0], tiling, this.#take);
    return { width, height, data: tiling };
  }

  *#counted(raster: Gridded, coding: Coding, hasOverviews: boolean): Progress<Gridded<Tiling>> {
    const samples = this.#samples;
    samples.inHand = raster.width * raster.height;
    const stored = yield* this.#raster(raster, coding, hasOverviews);
    samples.done += samples.inHand;
    samples.inHand = 0;
    return stored;
  }

  *#map(map: SourceMap, step: number): Progress<StoredMap> {
    const { data, isNormalized = false } = map;
    const { divisor, isExact } =
      data instanceof Float32Array ? yield* codingFor({ ...map, data }, step) : { divisor: 1, isExact: true };
    const raster = yield* this.#counted(map, { divisor }, true);
    const detail = this.tiles.length;
    const survey = detailOf({ ...map, detail });
    const blocks = new Float32Array(survey.width * survey.height);
    map.detail.forEach((level, index) => blocks.set(level, index * level.length));
    yield* this.#raster({ ...survey, data: blocks }, survey.data.coding, false);

    const [min, max] = [map.min, map.max].map((end) =>
      isExact ? end : Math.fround(Math.round(end * divisor) / divisor),
    );
    const fingerprint = isExact
      ? map.fingerprint
      : new Digest().addText(`${map.fingerprint}/${divisor}`).toString();
    return { ...raster, min, max, isNormalized, fingerprint, detail };
  }

  *#rivers({ reaches, lakes }: RiverNet): Progress<Pick<StoredBake, "rivers" | "lakes">> {
    const rivers = this.tiles.length;
    if ("first" in reaches) yield* this.#copy(reaches.first, gridOf(reaches).across * gridOf(reaches).down);
    else yield* packReaches(reaches, this.#take);
    // An overview would widen a lake past its rim.
    return { rivers, lakes: yield* this.#counted(lakes, LAKE_CODING, false) };
  }

  *#bake(
    { area, heights, rivers, flow, fingerprint }: Bake,
    keepsFlow: boolean,
  ): Progress<Omit<StoredBake, "index">> {
    const stored = {
      heights:
        heights && (yield* this.#map(heights, this.#precision ?? precisionFor(spacingOf(heights, area)))),
      ...(rivers && (yield* this.#rivers(rivers))),
      flow: keepsFlow && flow ? yield* this.#counted(flow, FLOW_CODING, true) : undefined,
    };
    // Rivers follow from the definition, and are always rounded in the same way.
    return { ...stored, fingerprint: fingerprint ?? stored.heights?.fingerprint ?? "rounded" };
  }
}

/** Packs a world's definition, heightmaps and bakes into one file. Edits are not in it: they belong to a save. */
export async function writeArchive(
  world: World,
  options: WriteArchiveOptions = {},
): Promise<Uint8Array<ArrayBuffer>> {
  const { recipe } = groundOf(world).terrain;
  checkOptions(options, { precision: true, ...PROGRESS_KEYS });
  const { precision, signal, onProgress } = checkProgressOptions(options);
  if (precision !== undefined) checkNumber("options.precision", precision, 1 / 1024, 16);
  const packer = new Packer(recipe, precision);
  const { parts } = draftOf(world.definition, editorOf(world).features, { operators: recipe.operators });
  const contents = await finishInSlices(packer.pack(world.definition, withoutEffects(parts)), (fraction) => {
    signal?.throwIfAborted();
    onProgress?.(packer.fractionDone(fraction));
  });
  const bytes = packContainer(contents, packer.tiles, packer.checksums);
  onProgress?.(1);
  return bytes;
}
