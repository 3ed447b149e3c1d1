/** The triangles of a chunk with volumes in it. They are made in blocks, so that an edit costs only the blocks that it touches. */
import { growArea, touches } from "../../base/geometry.js";
import type { Terrain } from "../../terrain/terrain.js";
import { BLOCKS, cellsOfBlock, meshBlock, usualBlock } from "./block-mesh.js";
import { changedColumns, type ChunkLattice } from "./chunk-lattice.js";
import { CHUNK_CELLS, CHUNK_VERTICES, chunkTopology, PALETTE_GROUPS } from "./chunk-layout.js";
import type { BlockMesh, ChunkGrid } from "./mesh-writer.js";
import { CHUNK_MARGIN } from "./snapshot.js";

/** How a chunk with caves, rocks or digs differs from the others. Its first vertices are the usual ones. */
export interface ChunkVolume {
  /** In place of the usual triangles. */
  readonly indices: Uint16Array | Uint32Array;
  /** The skirt's triangles start at this index. */
  readonly skirtStart: number;
  /** For each vertex, its fractions of the chunk along x and z. */
  readonly uvs: Float32Array;
  /**
   * Eight bytes per vertex, in the order of the chunk's palette. They sum to 255 on a face that the splat map cannot show, which is also
   * lit by its vertices' normals, and to 0 elsewhere.
   */
  readonly weights: Uint8Array;
}

export interface VolumeMesh {
  readonly positions: Float32Array;
  readonly normals: Uint32Array;
  /** Of the vertices after the usual ones. */
  readonly minY: number;
  readonly maxY: number;
  readonly volume: ChunkVolume;
}

export interface MeshedBlocks {
  readonly lattice: ChunkLattice;
  /** Row by row. Undefined where the usual triangles will do. */
  readonly blocks: readonly (BlockMesh | undefined)[];
}

/** `earlier` must be of the same chunk, over the same grid. Its blocks are kept where nothing that they read has changed. */
export function* meshBlocks(
  terrain: Terrain,
  lattice: ChunkLattice,
  grid: ChunkGrid,
  earlier: MeshedBlocks | undefined,
): Generator<void, MeshedBlocks> {
  const changed = earlier && changedColumns(lattice, earlier.lattice);
  const blocks: (BlockMesh | undefined)[] = [];
  for (let index = 0; index < BLOCKS; index++) {
    // A block's last cells end one column further on.
    const read = growArea(cellsOfBlock(lattice, index), CHUNK_MARGIN + 1);
    const isKept = changed?.every((columns) => !touches(columns, read));
    blocks.push(isKept ? earlier?.blocks[index] : yield* meshBlock(terrain, lattice, grid, index));
  }
  return { lattice, blocks };
}

/** A block numbers its own vertices as if they followed the usual ones at once. Returns where the copy ends. */
function copyIndices(from: Int32Array, shift: number, into: ChunkVolume["indices"], start: number): number {
  if (shift === 0) into.set(from, start);
  else
    for (let at = 0; at < from.length; at++)
      into[start + at] = from[at] < CHUNK_VERTICES ? from[at] : from[at] + shift;
  return start + from.length;
}

/** Writes the uvs of the vertices after the usual ones, and returns their bounds. */
function mapVertices(
  positions: Float32Array,
  uvs: Float32Array,
  size: number,
): { minY: number; maxY: number } {
  let [minY, maxY] = [Infinity, -Infinity];
  for (let vertex = CHUNK_VERTICES; 2 * vertex < uvs.length; vertex++) {
    const y = positions[3 * vertex + 1];
    uvs[2 * vertex] = positions[3 * vertex] / size;
    uvs[2 * vertex + 1] = positions[3 * vertex + 2] / size;
    if (y < minY) minY = y;
    if (y > maxY) maxY = y;
  }
  return { minY, maxY };
}

/** Where a volume of so many bytes is to lie. It need not be cleared. */
export type VolumeRoom = (bytes: number) => [buffer: ArrayBuffer, offset: number];

/** All arrays share one buffer. Nothing if the usual triangles will do. */
export function joinBlocks(
  terrain: Terrain,
  { lattice, blocks }: MeshedBlocks,
  grid: ChunkGrid,
  room: VolumeRoom,
): VolumeMesh | undefined {
  if (!blocks.some(Boolean)) return undefined;
  const parts = blocks.map((block, index) => block ?? usualBlock(index));
  const groups = Math.max(terrain.weightGroups, PALETTE_GROUPS);
  const count = parts.reduce((sum, { normals }) => sum + normals.length, CHUNK_VERTICES);
  const skirtStart = parts.reduce((sum, { surface }) => sum + surface.length, 0);
  const indexCount = parts.reduce((sum, { skirt }) => sum + skirt.length, skirtStart);
  const Indices = count > 0xffff ? Uint32Array : Uint16Array;
  const indicesAt = (24 + 4 * groups) * count;
  // WebGPU uploads whole words.
  const [buffer, at] = room(indicesAt + ((indexCount * Indices.BYTES_PER_ELEMENT + 3) & ~3));
  const positions = new Float32Array(buffer, at, 3 * count);
  const normals = new Uint32Array(buffer, at + 12 * count, count);
  const uvs = new Float32Array(buffer, at + 16 * count, 2 * count);
  const words = new Int32Array(buffer, at + 24 * count, groups * count).fill(0, 0, groups * CHUNK_VERTICES);
  const indices = new Indices(buffer, at + indicesAt, indexCount);
  positions.set(grid.positions);
  normals.set(grid.normals);
  uvs.set(chunkTopology().uvs);

  let [vertex, surfaceEnd, skirtEnd] = [CHUNK_VERTICES, 0, skirtStart];
  for (const part of parts) {
    const shift = part.normals.length > 0 ? vertex - CHUNK_VERTICES : 0;
    positions.set(part.positions, 3 * vertex);
    normals.set(part.normals, vertex);
    words.set(part.weights, groups * vertex);
    surfaceEnd = copyIndices(part.surface, shift, indices, surfaceEnd);
    skirtEnd = copyIndices(part.skirt, shift, indices, skirtEnd);
    vertex += part.normals.length;
  }
  const weights = new Uint8Array(buffer, at + 24 * count, words.byteLength);
  const bounds = mapVertices(positions, uvs, CHUNK_CELLS * lattice.cellSize);
  return { positions, normals, ...bounds, volume: { indices, skirtStart, uvs, weights } };
}
