import { heightInCell, normalInCell, type CellCorners } from "../../ground/cell.js";
import { asWords } from "../../base/bytes.js";
import type { Vec3 } from "../../base/geometry.js";
import { finish } from "../../base/steps.js";
import type { Terrain } from "../../terrain/terrain.js";
import { HEADROOM } from "./chunk-buffer.js";
import { cacheOf, copySurface, hasSameSurface, type ChunkSurface } from "./chunk-cache.js";
import { assembleLattice } from "./chunk-lattice.js";
import { applyLifts, paintSplatMap, spreadOffsets } from "./chunk-edits.js";
import {
  CHUNK_CELLS,
  CHUNK_SIDE,
  CHUNK_VERTICES,
  chunkCoarseness,
  chunkKey,
  chunkSize,
  PALETTE_GROUPS,
  SPLAT_SIDE,
  type ChunkAddress,
} from "./chunk-layout.js";
import {
  fillHeights,
  fillSplatMap,
  SAMPLE_SIDE,
  SAMPLE_STRIDE,
  sampleIndex,
  type ChunkSamples,
} from "./chunk-samples.js";
import { meshWater, type ChunkWater } from "./chunk-water.js";
import { narrowToPalette } from "./palette.js";
import { hangSkirt } from "./skirt.js";
import type { Snapshot } from "./snapshot.js";
import {
  joinBlocks,
  meshBlocks,
  type ChunkVolume,
  type MeshedBlocks,
  type VolumeRoom,
} from "./volume-mesh.js";

/** A square of drawn ground. Its triangles are those of `createChunkTopology`, unless it has a `volume`. */
export interface Chunk extends ChunkAddress {
  readonly kind: "chunk";
  /** Unique in the scene. A piece replaces the one with its key. */
  readonly key: string;
  /** Where its local (0, 0, 0) lies in the world: the corner with the least x and z, at a height near its own. */
  readonly origin: Vec3;
  /** Its side in metres. */
  readonly size: number;
  /** The least local y of its vertices, the skirt's included. */
  readonly minY: number;
  /** The greatest. */
  readonly maxY: number;
  /** How far its triangles may lie from the full-resolution ground, in metres. */
  readonly error: number;
  /** Local x, y and z of each vertex. */
  readonly positions: Float32Array;
  /** Four bytes per vertex: x, y and z of its normal, and how much of the sky the ground hides from it, all times 127. */
  readonly normals: Int8Array;
  /**
   * An RGBA image, 129 wide, of square bands one after another; rows run along z. The first band holds normals as
   * `128 + 127 * n`. One or two further bands hold four weights each, in the order of `palette`. All weights sum to 255.
   */
  readonly splat: Uint8Array;
  /** The eight or fewer materials that it blends, as indices into the definition's. In a world with no more, all of them. */
  readonly palette: readonly number[];
  /** Only where it has caves, rocks or digs. */
  readonly volume?: ChunkVolume;
  /** Only where it is wet. */
  readonly water?: ChunkWater;
}

/** Turns a normal's bytes from `128 + n` into signed ones. */
const TO_SIGNED = 0x808080;

/** How far the texels' samples lie from the triangles that skip them, measured square to each cell's slope. */
function measureError({ heights, spacing }: ChunkSamples): number {
  const corners: CellCorners = { h00: 0, h10: 0, h01: 0, h11: 0 };
  let error = 0;
  for (let row = 0; row < CHUNK_CELLS; row++) {
    for (let column = 0, at = sampleIndex(0, 2 * row); column < CHUNK_CELLS; column++, at += 2) {
      corners.h00 = heights[at];
      corners.h10 = heights[at + 2];
      corners.h01 = heights[at + 2 * SAMPLE_STRIDE];
      corners.h11 = heights[at + 2 * SAMPLE_STRIDE + 2];
      const alongX = Math.abs(heights[at + 1] - heightInCell(corners, 0.5, 0));
      const alongZ = Math.abs(heights[at + SAMPLE_STRIDE] - heightInCell(corners, 0, 0.5));
      const middle = Math.abs(heights[at + SAMPLE_STRIDE + 1] - heightInCell(corners, 0.5, 0.5));
      if (alongX <= error && alongZ <= error && middle <= error) continue;
      const upright = Math.max(
        normalInCell(corners, 0, 0, 2 * spacing).y,
        normalInCell(corners, 1, 1, 2 * spacing).y,
      );
      error = Math.max(error, Math.max(alongX, alongZ, middle) * upright);
    }
  }
  return error;
}

interface ChunkArrays {
  readonly positions: Float32Array;
  readonly normals: Uint32Array;
  readonly splat: Uint32Array;
  /** Scratch for `ChunkSamples`. */
  readonly heights: Float32Array;
}

function allocate(bands: number, spare: ArrayBuffer | undefined): ChunkArrays {
  const texels = SPLAT_SIDE * SPLAT_SIDE * bands;
  const samplesAt = CHUNK_VERTICES * 16 + texels * 4;
  const bytes = samplesAt + SAMPLE_SIDE * SAMPLE_STRIDE * 4;
  const buffer = spare && spare.byteLength >= bytes ? spare : new ArrayBuffer(bytes);
  return {
    positions: new Float32Array(buffer, 0, CHUNK_VERTICES * 3),
    normals: new Uint32Array(buffer, CHUNK_VERTICES * 12, CHUNK_VERTICES),
    splat: new Uint32Array(buffer, CHUNK_VERTICES * 16, texels),
    heights: new Float32Array(buffer, samplesAt, SAMPLE_SIDE * SAMPLE_STRIDE),
  };
}

/** A volume follows the usual arrays. If their buffer is too short, it gets another, which can be a spare for both if spares are used. */
function roomAfter({ buffer, byteOffset, byteLength }: ArrayBufferView, usesSpares: boolean): VolumeRoom {
  const end = byteOffset + byteLength;
  return (bytes) => {
    if (end + bytes <= buffer.byteLength) return [buffer as ArrayBuffer, end];
    return usesSpares
      ? [new ArrayBuffer(end + Math.ceil(HEADROOM * bytes)), end]
      : [new ArrayBuffer(bytes), 0];
  };
}

let idleWideMap: Uint32Array | undefined;

/** A splat map with room for all of a world's materials. A paused job keeps its own. */
function takeWideMap(bands: number): Uint32Array {
  const [idle, length] = [idleWideMap, SPLAT_SIDE * SPLAT_SIDE * bands];
  idleWideMap = undefined;
  return idle?.length === length ? idle : new Uint32Array(length);
}

function fillGrid(
  samples: ChunkSamples,
  originY: number,
  buffers: ChunkArrays,
): { minY: number; maxY: number } {
  const { heights, spacing } = samples;
  const { positions, normals, splat } = buffers;
  let minY = Infinity;
  let maxY = -Infinity;
  for (let row = 0, vertex = 0; row < CHUNK_SIDE; row++) {
    for (let column = 0; column < CHUNK_SIDE; column++, vertex++) {
      const y = heights[sampleIndex(2 * column, 2 * row)] - originY;
      positions[vertex * 3] = 2 * column * spacing;
      positions[vertex * 3 + 1] = y;
      positions[vertex * 3 + 2] = 2 * row * spacing;
      normals[vertex] = splat[2 * (row * SPLAT_SIDE + column)] ^ TO_SIGNED;
      if (y < minY) minY = y;
      if (y > maxY) maxY = y;
    }
  }
  return { minY, maxY };
}

export interface BuildOptions {
  /** Rows of samples between pauses. The pauses never change the result. */
  readonly rowsPerStep?: number;
  /** The buffer of an earlier chunk of this terrain, to build in. */
  readonly spare?: ArrayBuffer;
  readonly snapshot?: Snapshot;
  /** How far its neighbours may differ from this terrain. */
  readonly slack?: number;
  /** Whether to keep an edited chunk's parts on this thread, and to use those that are kept. It never changes the result. */
  readonly isCached?: boolean;
}

function asBytes({ buffer, byteOffset, byteLength }: Uint32Array): Int8Array {
  return new Int8Array(buffer, byteOffset, byteLength);
}

/** A feature under two cells can vanish, so that is its error, unless all that is there is smaller still. */
function* addVolumes(
  terrain: Terrain,
  { chunk, skirtDepth }: ChunkSurface,
  snapshot: Snapshot | undefined,
  { earlier, room }: { earlier: MeshedBlocks | undefined; room: VolumeRoom },
): Generator<void, [Chunk, MeshedBlocks?]> {
  const lattice = yield* assembleLattice(terrain, chunk, snapshot, earlier?.lattice);
  if (!lattice) return [chunk];
  const error =
    chunk.level === 0 ? 0 : Math.max(chunk.error, Math.min(2 * lattice.cellSize, lattice.tallest));

  const grid = {
    originY: chunk.origin.y,
    positions: chunk.positions,
    normals: asWords(chunk.normals),
    splat: asWords(chunk.splat),
    skirtDepth,
  };
  const blocks = yield* meshBlocks(terrain, lattice, grid, earlier);
  yield;
  const mesh = joinBlocks(terrain, blocks, grid, room);
  if (!mesh) return [{ ...chunk, error }, blocks];
  const { positions, normals, volume } = mesh;
  const [minY, maxY] = [Math.min(chunk.minY, mesh.minY), Math.max(chunk.maxY, mesh.maxY)];
  return [{ ...chunk, error, minY, maxY, positions, normals: asBytes(normals), volume }, blocks];
}

/** The chunk as it is without volumes, in those buffers. */
function* buildSurface(
  terrain: Terrain,
  address: ChunkAddress,
  buffers: ChunkArrays,
  { rowsPerStep = SAMPLE_SIDE, snapshot, slack = 0 }: BuildOptions,
): Generator<void, ChunkSurface> {
  const { level } = address;
  const size = chunkSize(level, terrain.cellSize);
  const [x, z, spacing] = [address.x * size, address.z * size, size / (SPLAT_SIDE - 1)];
  const { positions, normals, splat, heights } = buffers;
  const samples = { x, z, spacing, heights, coarseness: chunkCoarseness(level, terrain.cellSize) };
  yield* fillHeights(terrain, samples, rowsPerStep);
  const lifts = snapshot?.offsets && spreadOffsets(snapshot.offsets, level);
  if (lifts) applyLifts(samples, lifts, level);
  yield* fillSplatMap(terrain, { samples, splat, lifts }, rowsPerStep);
  const splatBytes = new Uint8Array(splat.buffer, splat.byteOffset, splat.byteLength);
  if (snapshot) yield* paintSplatMap(terrain, { samples, splat: splatBytes, level }, snapshot);

  const originY = Math.round(samples.heights[sampleIndex(CHUNK_CELLS, CHUNK_CELLS)]) + 0;
  const { minY, maxY } = fillGrid(samples, originY, buffers);
  const area = { minX: x, minZ: z, maxX: x + size, maxZ: z + size };
  const mismatch = level > 0 ? terrain.mismatch(area, spacing) : 0;
  const skirtDepth = hangSkirt(samples, { positions, normals }, mismatch + slack);
  // The texels of level 1 lie on every lattice point, so nothing hides between them.
  const hidden =
    level > 1 ? terrain.hiddenDetail(area, spacing) + Math.min(snapshot?.relief ?? 0, 2 * spacing) : 0;
  if (!terrain.waters.isEmpty) yield;
  const water = meshWater(terrain, { samples, lifts, originY });

  const chunk: Chunk = {
    kind: "chunk",
    key: chunkKey(address),
    level,
    x: address.x,
    z: address.z,
    origin: { x, y: originY, z },
    size,
    minY: minY - skirtDepth,
    maxY,
    error: level === 0 ? 0 : measureError(samples) + hidden,
    positions,
    normals: asBytes(normals),
    splat: splatBytes,
    palette: terrain.recipe.materials.map((_, index) => index),
    ...(water && { water }),
  };
  return { chunk, skirtDepth };
}

export function* buildChunk(
  terrain: Terrain,
  address: ChunkAddress,
  options: BuildOptions = {},
): Generator<void, Chunk> {
  const { spare, snapshot } = options;
  const buffers = allocate(1 + Math.min(terrain.weightGroups, PALETTE_GROUPS), spare);
  const isWide = terrain.weightGroups > PALETTE_GROUPS;
  const splat = isWide ? takeWideMap(1 + terrain.weightGroups) : buffers.splat;
  const cache = options.isCached && snapshot ? cacheOf(terrain) : undefined;
  const cached = cache?.get(chunkKey(address));
  const kept = cached && snapshot && hasSameSurface(cached.snapshot, snapshot) ? cached : undefined;
  const surface = kept
    ? copySurface(kept.surface, { ...buffers, splat })
    : yield* buildSurface(terrain, address, { ...buffers, splat }, options);
  const room = roomAfter(buffers.heights, spare !== undefined);
  const [whole, blocks] = yield* addVolumes(terrain, surface, snapshot, { earlier: kept?.blocks, room });
  const map = kept?.map ?? {};
  if (snapshot && blocks)
    cache?.set(whole.key, { snapshot, surface: kept?.surface ?? copySurface(surface), blocks, map });
  if (!isWide) return whole;
  const narrowed = yield* narrowToPalette(terrain.recipe.materials, whole, buffers.splat, cache && map);
  idleWideMap = splat;
  return { ...whole, ...narrowed };
}

/** Builds a chunk without pausing. */
export function buildChunkNow(terrain: Terrain, address: ChunkAddress, options?: BuildOptions): Chunk {
  return finish(buildChunk(terrain, address, options));
}
