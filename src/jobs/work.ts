/** The table of all that a job can be. */
import { growArea } from "../base/geometry.js";
import { buildChunk } from "../features/surface/chunk.js";
import { chunkCoarseness, chunkSize, type ChunkAddress } from "../features/surface/chunk-layout.js";
import { growFoliage, type FoliageOrder } from "../features/scatter/foliage/grow.js";
import type { Snapshot } from "../features/surface/snapshot.js";
import { bakeImpostors } from "../generators/impostor.js";
import { paintAtlas } from "../generators/plants/atlas.js";
import { growPlant } from "../generators/plants/grow.js";
import { bakeLayer } from "../generators/textures/bake.js";
import { bakeMottle } from "../generators/textures/mottle.js";
import { squareOf } from "../features/scatter/scatter.js";
import type { Terrain } from "../terrain/terrain.js";

/** Metres around a job's area that stencils and spacing rules usually reach. */
const MARGIN = 24;

export interface Workbench {
  readonly terrain: Terrain;
  /** Rows of samples between pauses. Default: all of them. */
  readonly rowsPerStep?: number;
  /** The buffer of an earlier result that is done with. */
  readonly spare?: ArrayBuffer;
}

/** Each pauses often enough to run inside a frame budget, and returns arrays that nothing else holds. */
const JOBS = {
  chunk: (
    { address, snapshot }: { address: ChunkAddress; snapshot?: Snapshot },
    { terrain, rowsPerStep, spare }: Workbench,
  ) => buildChunk(terrain, address, { rowsPerStep, spare, snapshot, isCached: true }),
  foliage: (order: FoliageOrder, { terrain, spare }: Workbench) => growFoliage(terrain, order, spare),
  groundLayer: bakeLayer,
  groundMottle: bakeMottle,
  plant: growPlant,
  plantAtlas: paintAtlas,
  impostors: bakeImpostors,
};

export type JobKind = keyof typeof JOBS;
export type InputOf<Kind extends JobKind> = Parameters<(typeof JOBS)[Kind]>[0];
export type ResultOf<Kind extends JobKind> =
  ReturnType<(typeof JOBS)[Kind]> extends Generator<void, infer Result> ? Result : never;

/** The input is copied to a worker, so that the job can be given to another if that one dies. */
export interface Work {
  readonly kind: JobKind;
  readonly input: unknown;
}

export function startWork({ kind, input }: Work, bench: Workbench): Generator<void, unknown> {
  const start = JOBS[kind] as (input: unknown, bench: Workbench) => Generator<void, unknown>;
  return start(input, bench);
}

/** The tiles of the world's archive that a job is likely to read. */
export function tilesFor({ kind, input }: Work, { recipe: { tiles }, cellSize }: Terrain): number[] {
  if (tiles && kind === "foliage") return tiles.tilesUnder(growArea((input as FoliageOrder).area, MARGIN), 0);
  if (!tiles || kind !== "chunk") return [];
  const { level, x, z } = (input as InputOf<"chunk">).address;
  const size = chunkSize(level, cellSize);
  return tiles.tilesUnder(
    growArea(squareOf(x, z, size), MARGIN + size / 16),
    chunkCoarseness(level, cellSize),
  );
}

/** The buffers behind all typed arrays in a result. */
export function buffersOf(result: unknown, found = new Set<ArrayBuffer>()): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(result)) found.add(result.buffer as ArrayBuffer);
  else if (typeof result === "object" && result !== null)
    for (const part of Object.values(result)) buffersOf(part, found);
  return found;
}
