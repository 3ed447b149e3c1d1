/** A net of rivers in an archive's tiles. Each holds the stretches that reach its buckets. `docs/archives.md` specifies it. */
import { damagedArchive, packIntegers, unpackIntegers } from "../../raster/tiles/integers.js";
import { tilesIn, type TileGrid, type TileStore } from "../../raster/tiles/tile-store.js";
import { HEIGHT_STEPS_PER_METRE, type Area } from "../../base/geometry.js";
import type { Progress } from "../../base/steps.js";
import {
  sortIntoBuckets,
  STRETCH,
  STRETCH_SIZE,
  type Buckets,
  type Reaches,
  type TiledReaches,
} from "./reaches.js";

const TILE_BUCKETS = 32;
/** A tile has a column for each stretch, and this many rows. */
const FIELDS = 9;
/** A tile spans 256² samples of the finest `rivers` layer, and each sample starts one stretch at most. */
const MAX_STRETCHES = 1 << 18;
/** Of places, widths and speeds. */
const STEPS_PER_METRE = 256;

export function gridOf({ first, columns, rows }: TiledReaches): TileGrid {
  return { first, across: Math.ceil(columns / TILE_BUCKETS), down: Math.ceil(rows / TILE_BUCKETS) };
}

/** Places are stored from `origin` on, which is in steps. */
function blockOf(all: TiledReaches, tile: number): Buckets & { origin: number[] } {
  const { first, across } = gridOf(all);
  const left = ((tile - first) % across) * TILE_BUCKETS;
  const near = Math.floor((tile - first) / across) * TILE_BUCKETS;
  const [columns, rows] = [all.columns - left, all.rows - near].map((rest) => Math.min(rest, TILE_BUCKETS));
  const origin = [left, near].map((skipped) => Math.floor(skipped * all.side) * STEPS_PER_METRE);
  return { side: all.side, left, near, columns, rows, origin };
}

/** Both ends are rounded, so stretches that met still do. Flowing water keeps some speed. */
function toFields(stretch: Float64Array, origin: readonly number[]): number[] {
  const inSteps = (metres: number): number => Math.round(metres * STEPS_PER_METRE);
  const [x, z] = [STRETCH.fromX, STRETCH.fromZ].map((key) => inSteps(stretch[key]));
  const [toX, toZ] = [0, 1].map((axis) =>
    inSteps(stretch[STRETCH.fromX + axis] + stretch[STRETCH.alongX + axis] * stretch[STRETCH.length]),
  );
  const [from, to] = [STRETCH.fromLevel, STRETCH.toLevel].map((key) =>
    Math.round(stretch[key] * HEIGHT_STEPS_PER_METRE),
  );
  const [first, last, speed] = [STRETCH.fromHalfWidth, STRETCH.toHalfWidth, STRETCH.speed].map((key) =>
    Math.ceil(stretch[key] * STEPS_PER_METRE),
  );
  return [x - origin[0], z - origin[1], toX - x, toZ - z, from, to - from, first, last - first, speed];
}

/** Gives each tile's bytes to `take`, in the order of their numbers. */
export function* packReaches(reaches: Reaches, take: (tile: Uint8Array) => void): Progress {
  const { stretches, starts, members } = reaches;
  const all = { ...reaches, first: 0 };
  const { across, down } = gridOf(all);
  for (let tile = 0; tile < across * down; tile++) {
    const { left, near, columns, rows, origin } = blockOf(all, tile);
    const found = new Set<number>();
    for (let row = near; row < near + rows; row++) {
      const bucket = row * all.columns + left;
      for (const member of members.subarray(starts[bucket], starts[bucket + columns])) found.add(member);
    }
    const list = [...found]
      .sort((a, b) => a - b)
      .map((member) => toFields(stretches.subarray(member * STRETCH_SIZE), origin))
      .filter(([, , dx, dz]) => dx !== 0 || dz !== 0);
    const width = list.length;
    const values = Int32Array.from(
      { length: FIELDS * width },
      (_, at) => list[at % width][Math.floor(at / width)],
    );
    take(packIntegers({ width, height: FIELDS, values }));
    yield (tile + 1) / (across * down);
  }
}

function inflateReaches(all: TiledReaches, bytes: Uint8Array, tile: number): Reaches {
  const { width, height, values } = unpackIntegers(bytes, FIELDS * MAX_STRETCHES);
  if (height !== FIELDS) throw damagedArchive(`tile ${tile} holds no rivers`);
  const { origin, ...block } = blockOf(all, tile);
  const stretches = new Float64Array(width * STRETCH_SIZE);
  for (let index = 0; index < width; index++) {
    const field = (row: number): number => values[(row * width + index) % values.length];
    const at = index * STRETCH_SIZE;
    const length = Math.sqrt(field(2) * field(2) + field(3) * field(3));
    if (length === 0 || Math.min(field(6), field(6) + field(7)) <= 0)
      throw damagedArchive(`tile ${tile} holds a river without a length or a width`);
    for (let axis = 0; axis < 2; axis++) {
      stretches[at + STRETCH.fromX + axis] = (field(axis) + origin[axis]) / STEPS_PER_METRE;
      stretches[at + STRETCH.alongX + axis] = field(2 + axis) / length;
    }
    stretches[at + STRETCH.fromLevel] = field(4) / HEIGHT_STEPS_PER_METRE;
    stretches[at + STRETCH.toLevel] = (field(4) + field(5)) / HEIGHT_STEPS_PER_METRE;
    stretches[at + STRETCH.fromHalfWidth] = field(6) / STEPS_PER_METRE;
    stretches[at + STRETCH.toHalfWidth] = (field(6) + field(7)) / STEPS_PER_METRE;
    stretches[at + STRETCH.speed] = field(8) / STEPS_PER_METRE;
    stretches[at + STRETCH.length] = length / STEPS_PER_METRE;
  }
  return sortIntoBuckets(stretches, block);
}

/** Returns the function that gives the block that holds a bucket. */
export function openReaches(
  all: TiledReaches,
  area: Area,
  store: TileStore,
): (column: number, row: number) => Reaches {
  const grid = gridOf(all);
  const side = all.side * TILE_BUCKETS;
  store.place(all.first, area, ({ minX, minZ, maxX, maxZ }) =>
    tilesIn(grid, {
      left: (minX - area.minX) / side,
      right: (maxX - area.minX) / side,
      top: (minZ - area.minZ) / side,
      bottom: (maxZ - area.minZ) / side,
    }),
  );
  const inflate = (bytes: Uint8Array, tile: number): Reaches => inflateReaches(all, bytes, tile);
  let latest: Reaches | undefined;
  let latestTile = -1;
  return (column, row) => {
    const tile = all.first + Math.floor(row / TILE_BUCKETS) * grid.across + Math.floor(column / TILE_BUCKETS);
    if (!latest || tile !== latestTile) latest = store.read(grid, tile, inflate);
    latestTile = tile;
    return latest;
  };
}
