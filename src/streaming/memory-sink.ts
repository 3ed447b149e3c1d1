import type { Piece, SceneSink, SinkTransaction } from "./scene-sink.js";

function copyOf(piece: Piece): Piece {
  if (piece.kind === "collider") return { ...piece, heights: piece.heights.slice() };
  if (piece.kind === "plant-collider") return piece;
  if (piece.kind === "foliage") return { ...piece, instances: piece.instances.slice() };
  const positions = piece.positions.slice();
  if (piece.kind === "mesh-collider") return { ...piece, positions, indices: piece.indices.slice() };
  const chunk = { ...piece, positions, normals: piece.normals.slice(), splat: piece.splat.slice() };
  if (!piece.volume) return chunk;
  const { indices, skirtStart, uvs, weights } = piece.volume;
  return {
    ...chunk,
    volume: { indices: indices.slice(), skirtStart, uvs: uvs.slice(), weights: weights.slice() },
  };
}

/** A scene that is only a map: for tests and tools, and the shortest example of a sink. */
export class MemorySink implements SceneSink {
  readonly isUntidy = false;
  readonly #pieces = new Map<string, Piece>();

  /** What is in the scene, by key. */
  get pieces(): ReadonlyMap<string, Piece> {
    return this.#pieces;
  }

  begin(): SinkTransaction {
    const added: Piece[] = [];
    const removed: string[] = [];
    return {
      add: (piece) => void added.push(copyOf(piece)),
      remove: (key) => void removed.push(key),
      advance: () => "ready",
      commit: () => {
        for (const key of removed) this.#pieces.delete(key);
        for (const piece of added) this.#pieces.set(piece.key, piece);
      },
      abort: () => void added.splice(0),
    };
  }

  isReady(): boolean {
    return true;
  }

  tidy(): void {
    // A removed piece is left to the garbage collector.
  }

  dispose(): void {
    this.#pieces.clear();
  }
}
