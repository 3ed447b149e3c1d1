/** What an archive's description says of its tiles. `docs/archives.md` specifies it. */
import * as v from "valibot";
import { damagedArchive } from "../../raster/tiles/integers.js";
import { countTiles, type Gridded, type Tiling } from "../../raster/tiles/tiled-raster.js";
import { MAX_HEIGHTMAP_SAMPLES } from "../../raster/heightmap.js";
import { shapeOfDetail } from "../../raster/survey.js";
import { bucketsOf, type TiledReaches } from "../../features/rivers/reaches.js";
import { gridOf } from "../../features/rivers/river-tiles.js";
import type { ResolvedDefinition } from "../../world/definition.js";

const whole = (least: number, most: number) =>
  v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));
const finite = () => v.pipe(v.number(), v.finite());

function createSchema() {
  const tile = whole(0, 1 << 28);
  const side = whole(2, MAX_HEIGHTMAP_SAMPLES);
  const coding = v.union([
    v.strictObject({ divisor: v.pipe(finite(), v.minValue(1e-30)) }),
    v.strictObject({ shift: whole(0, 23) }),
  ]);
  const raster = v.object({
    width: side,
    height: side,
    data: v.object({ first: tile, coding, hasOverviews: v.boolean() }),
  });
  const map = v.object({
    ...raster.entries,
    min: finite(),
    max: finite(),
    isNormalized: v.boolean(),
    fingerprint: v.string(),
    /** The first tile of its survey. */
    detail: tile,
  });
  return v.object({
    definition: v.looseObject({}),
    maps: v.array(v.tuple([v.string(), map])),
    bakes: v.array(
      v.object({
        /** Of its layer in the definition's `terrain`. */
        index: whole(0, 255),
        fingerprint: v.string(),
        heights: v.optional(map),
        /** The first tile of its rivers. */
        rivers: v.optional(tile),
        lakes: v.optional(raster),
        flow: v.optional(raster),
      }),
    ),
    climate: v.optional(v.object({ temperature: raster, moisture: raster })),
  });
}

export type Contents = v.InferOutput<ReturnType<typeof createSchema>>;
export type StoredMap = Contents["maps"][number][1];
export type StoredBake = Contents["bakes"][number];

/** A run of tiles that belong together. */
export interface Run {
  readonly name: string;
  readonly first: number;
  readonly tiles: number;
  readonly raster?: Gridded<Tiling>;
}

export function readContents(description: unknown): Contents {
  const result = v.safeParse(createSchema(), description, { abortEarly: true });
  if (result.success) return result.output;
  throw damagedArchive(`its description is wrong at ${v.getDotPath(result.issues[0]) ?? "the top"}`);
}

/** A map's survey is one raster, with the blocks of each step under those of the step before. Seven bits of each number will do. */
export function detailOf(map: Pick<StoredMap, "width" | "height" | "detail">): Gridded<Tiling> {
  const { columns, rows, steps } = shapeOfDetail(map);
  return {
    width: columns,
    height: rows * steps,
    data: { first: map.detail, coding: { shift: 16 }, hasOverviews: false },
  };
}

export function reachesOf(
  { index, rivers }: StoredBake,
  { terrain }: ResolvedDefinition,
): TiledReaches | undefined {
  const layer = terrain[index];
  return layer.op === "rivers" && rivers !== undefined ? { ...bucketsOf(layer), first: rivers } : undefined;
}

function runOf(name: string, raster: Gridded<Tiling> | undefined): Run[] {
  if (!raster) return [];
  if (raster.width * raster.height > MAX_HEIGHTMAP_SAMPLES)
    throw damagedArchive(
      `it claims ${raster.width} × ${raster.height} samples, more than the limit of 8193 × 8193`,
    );
  return [{ name, first: raster.data.first, tiles: countTiles(raster), raster }];
}

function runsOfMap(name: string, map: StoredMap | undefined): Run[] {
  return map
    ? runOf(name, map).map((run) => ({
        ...run,
        tiles: run.tiles + (map.detail === run.first + run.tiles ? countTiles(detailOf(map)) : NaN),
      }))
    : [];
}

function runsOfBake(bake: StoredBake, definition: ResolvedDefinition): Run[] {
  const { index, heights, rivers, lakes, flow } = bake;
  const op = definition.terrain.at(index)?.op;
  const isWhole = heights
    ? op === "bake" && rivers === undefined && !lakes
    : op === "rivers" && rivers !== undefined && lakes;
  if (!isWhole) throw damagedArchive(`its bake of terrain[${index}] does not fit that layer`);
  const reaches = reachesOf(bake, definition);
  const grid = reaches && gridOf(reaches);
  const name = `terrain[${index}]`;
  return [
    ...runsOfMap(`${name} heights`, heights),
    ...(grid ? [{ name: `${name} rivers`, first: grid.first, tiles: grid.across * grid.down }] : []),
    ...runOf(`${name} lakes`, lakes),
    ...runOf(`${name} flow`, flow),
  ];
}

/** Refuses contents whose runs do not follow one another from the first tile to the last. */
export function runsOf(
  { maps, bakes, climate }: Contents,
  definition: ResolvedDefinition,
  tileCount: number,
): Run[] {
  const runs = [
    ...maps.flatMap(([key, map]) => runsOfMap(`heightmap ${key}`, map)),
    ...bakes.flatMap((bake) => runsOfBake(bake, definition)),
    ...runOf("temperature", climate?.temperature),
    ...runOf("moisture", climate?.moisture),
  ];
  if (runs.reduce((end, { first, tiles }) => (first === end ? end + tiles : NaN), 0) !== tileCount)
    throw damagedArchive(`its description does not fit its ${tileCount} tiles`);
  return runs;
}
