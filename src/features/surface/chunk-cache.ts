/** What a thread keeps of the chunks that were last dug, so that the next dig there costs only the blocks that it touches. */
import { BoundedCache } from "../../base/bounded-cache.js";
import { copyInto } from "../../base/bytes.js";
import type { Terrain } from "../../terrain/terrain.js";
import type { Chunk } from "./chunk.js";
import type { MapMemory } from "./palette.js";
import { CACHED_CHUNKS } from "./snapshot-mail.js";
import type { Snapshot } from "./snapshot.js";
import type { MeshedBlocks } from "./volume-mesh.js";

/** A chunk without its volumes. */
export interface ChunkSurface {
  readonly chunk: Chunk;
  readonly skirtDepth: number;
}

interface CachedChunk {
  readonly snapshot: Snapshot;
  readonly surface: ChunkSurface;
  readonly blocks: MeshedBlocks;
  readonly map: MapMemory;
}

const caches = /* @__PURE__ */ new WeakMap<Terrain, BoundedCache<string, CachedChunk>>();

export function cacheOf(terrain: Terrain): BoundedCache<string, CachedChunk> {
  const cache = caches.get(terrain) ?? new BoundedCache(CACHED_CHUNKS);
  caches.set(terrain, cache);
  return cache;
}

function isSamePlane(a: Int32Array | Uint8Array | undefined, b: typeof a): boolean {
  return a && b ? a.every((value, at) => value === b[at]) : a === b;
}

/** Whether two snapshots of a chunk have the same sculpting and paint. */
export function hasSameSurface(a: Snapshot, b: Snapshot): boolean {
  return a.relief === b.relief && isSamePlane(a.offsets, b.offsets) && isSamePlane(a.cover, b.cover);
}

/** A result's buffers are given away, so the cache shares none with it. The copy is made in `room`, or else in new arrays. */
export function copySurface(
  { chunk, skirtDepth }: ChunkSurface,
  room?: Record<"positions" | "normals" | "splat", ArrayBufferView>,
): ChunkSurface {
  const copy = <Values extends Float32Array | Int8Array | Uint8Array>(
    values: Values,
    into?: ArrayBufferView,
  ): Values => (into ? copyInto(into.buffer, into.byteOffset, values) : (values.slice() as Values));
  const arrays = {
    positions: copy(chunk.positions, room?.positions),
    normals: copy(chunk.normals, room?.normals),
    splat: copy(chunk.splat, room?.splat),
  };
  return {
    skirtDepth,
    chunk: { ...chunk, ...arrays, ...(chunk.water && { water: structuredClone(chunk.water) }) },
  };
}
