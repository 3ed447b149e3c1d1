/** The height surface of a chunk as it is drawn, for what must stand on it. */
import { squareOf, type Area } from "../../src/base/geometry.js";
import { heightInCell, type CellCorners } from "../../src/ground/cell.js";
import { CHUNK_CELLS, CHUNK_SIDE, type ChunkAddress } from "../../src/features/surface/chunk-layout.js";

export interface DrawnChunk extends ChunkAddress {
  /** Its side in metres. */
  readonly size: number;
  readonly originY: number;
  /** As in `Chunk`. They stay as they are until the chunk is hidden. */
  readonly positions: Float32Array;
  /** As in `Chunk`. While it morphs, its parent's error is added. */
  error: number;
  /** How much of its parent's shape it has, from 0 to 1. */
  morphShare: number;
}

/** Hears which chunks are drawn. A chunk is hidden before another is shown in its place. */
export interface ChunkListener {
  onChunkShown(chunk: DrawnChunk): void;
  onChunkHidden(chunk: DrawnChunk): void;
  /** Its `morphShare` has changed, and perhaps its `error`. */
  onChunkMorphed(chunk: DrawnChunk): void;
}

export function areaOf({ x, z, size }: DrawnChunk): Area {
  return squareOf(x, z, size);
}

const corners: CellCorners = { h00: 0, h10: 0, h01: 0, h11: 0 };

/**
 * The local height at the fractions `u` and `v` of a chunk's side. With a `stride` of 2 it is that of the parent's
 * triangles, whose corners are the chunk's even vertices.
 */
export function heightOnGrid(positions: Float32Array, u: number, v: number, stride: 1 | 2): number {
  const cells = CHUNK_CELLS / stride;
  const column = Math.max(Math.min(Math.floor(u * cells), cells - 1), 0);
  const row = Math.max(Math.min(Math.floor(v * cells), cells - 1), 0);
  const at = 3 * stride * (row * CHUNK_SIDE + column) + 1;
  corners.h00 = positions[at];
  corners.h10 = positions[at + 3 * stride];
  corners.h01 = positions[at + 3 * stride * CHUNK_SIDE];
  corners.h11 = positions[at + 3 * stride * (CHUNK_SIDE + 1)];
  return heightInCell(corners, u * cells - column, v * cells - row);
}
