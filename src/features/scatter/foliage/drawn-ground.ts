import { heightInCell, type CellCorners } from "../../../ground/cell.js";
import type { Area } from "../../../base/geometry.js";
import type { Chunk } from "../../surface/chunk.js";
import { CHUNK_CELLS, CHUNK_SIDE, chunkSize, GRID_VERTICES } from "../../surface/chunk-layout.js";
import { squareOf } from "../scatter.js";
import type { SceneSink, SinkTransaction } from "../../../streaming/scene-sink.js";

const MAX_SPARES = 96;

/** The height surface of a chunk in the scene. */
export interface DrawnChunk extends Pick<Chunk, "key" | "level" | "x" | "z" | "size"> {
  readonly heights: Float32Array;
}

function copyOf({ key, level, x, z, size, origin, positions }: Chunk, spare?: Float32Array): DrawnChunk {
  const heights = spare ?? new Float32Array(GRID_VERTICES);
  for (let vertex = 0; vertex < GRID_VERTICES; vertex++)
    heights[vertex] = origin.y + positions[3 * vertex + 1];
  return { key, level, x, z, size, heights };
}

/** A small integer, which maps look up fastest. Chunks far apart may share one. */
function slotOf(level: number, x: number, z: number): number {
  return (level << 24) | ((x & 0xfff) << 12) | (z & 0xfff);
}

/** Remembers the chunks that pass into a sink, so that plants can stand on the ground as it is drawn. */
export class DrawnGround {
  readonly #cellSize: number;
  readonly #onChange: (area: Area) => void;
  readonly #byKey = new Map<string, DrawnChunk>();
  readonly #bySlot = new Map<number, DrawnChunk[]>();
  readonly #corners: CellCorners = { h00: 0, h10: 0, h01: 0, h11: 0 };
  readonly #spares: Float32Array[] = [];
  #topLevel = 0;
  #lastLevel = 0;

  constructor(cellSize: number, onChange: (area: Area) => void) {
    this.#cellSize = cellSize;
    this.#onChange = onChange;
  }

  /** What the chunk scheduler uses in place of the sink's own `begin`. */
  begin(sink: SceneSink): SinkTransaction {
    const transaction = sink.begin();
    const added: DrawnChunk[] = [];
    const removed: string[] = [];
    return {
      add: (piece) => {
        if (piece.kind === "chunk") added.push(copyOf(piece, this.#spares.pop()));
        transaction.add(piece);
      },
      remove: (key) => {
        removed.push(key);
        transaction.remove(key);
      },
      advance: () => transaction.advance(),
      commit: () => {
        for (const key of removed) this.#remove(key);
        for (const chunk of added) this.#add(chunk);
        transaction.commit();
      },
      abort: () => transaction.abort(),
    };
  }

  chunkAt(x: number, z: number): DrawnChunk | undefined {
    let chunk = this.#find(this.#lastLevel, x, z);
    for (let level = this.#topLevel; !chunk && level >= 0; level--) chunk = this.#find(level, x, z);
    if (chunk) this.#lastLevel = chunk.level;
    return chunk;
  }

  heightOn(chunk: DrawnChunk, x: number, z: number): number {
    const { heights, size } = chunk;
    const u = (x / size - chunk.x) * CHUNK_CELLS;
    const v = (z / size - chunk.z) * CHUNK_CELLS;
    const column = Math.min(Math.floor(u), CHUNK_CELLS - 1);
    const row = Math.min(Math.floor(v), CHUNK_CELLS - 1);
    const corners = this.#corners;
    const at = row * CHUNK_SIDE + column;
    corners.h00 = heights[at];
    corners.h10 = heights[at + 1];
    corners.h01 = heights[at + CHUNK_SIDE];
    corners.h11 = heights[at + CHUNK_SIDE + 1];
    return heightInCell(corners, u - column, v - row);
  }

  #find(level: number, x: number, z: number): DrawnChunk | undefined {
    const size = chunkSize(level, this.#cellSize);
    const column = Math.floor(x / size);
    const row = Math.floor(z / size);
    const chunks = this.#bySlot.get(slotOf(level, column, row));
    if (chunks) for (const chunk of chunks) if (chunk.x === column && chunk.z === row) return chunk;
    return undefined;
  }

  #add(chunk: DrawnChunk): void {
    this.#remove(chunk.key);
    const slot = slotOf(chunk.level, chunk.x, chunk.z);
    this.#byKey.set(chunk.key, chunk);
    this.#bySlot.set(slot, [...(this.#bySlot.get(slot) ?? []), chunk]);
    this.#topLevel = Math.max(this.#topLevel, chunk.level);
    this.#onChange(squareOf(chunk.x, chunk.z, chunk.size));
  }

  #remove(key: string): void {
    const chunk = this.#byKey.get(key);
    if (!chunk) return;
    const slot = slotOf(chunk.level, chunk.x, chunk.z);
    const others = this.#bySlot.get(slot)?.filter((other) => other !== chunk) ?? [];
    if (others.length > 0) this.#bySlot.set(slot, others);
    else this.#bySlot.delete(slot);
    this.#byKey.delete(key);
    if (this.#spares.length < MAX_SPARES) this.#spares.push(chunk.heights);
    this.#onChange(squareOf(chunk.x, chunk.z, chunk.size));
  }
}
