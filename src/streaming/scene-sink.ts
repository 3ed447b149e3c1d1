import type { Chunk } from "../features/surface/chunk.js";
import type { HeightfieldCollider, MeshCollider } from "../features/colliders/collider.js";
import type { PlantCollider } from "../features/scatter/plant-colliders.js";
import type { FoliageCell } from "../features/scatter/foliage/foliage-cell.js";

/**
 * Something that a sink puts into a scene. Its arrays are reused once `add` returns, so a sink copies what it keeps.
 * Only a chunk's `water` and a plant's collider are the sink's own from then on.
 */
export type Piece = Chunk | HeightfieldCollider | MeshCollider | FoliageCell | PlantCollider;

/**
 * A set of changes that appear together. Until `commit`, nothing of it can be seen, picked or collided with,
 * however many frames pass. Once it is committed or aborted, it is not used again.
 */
export interface SinkTransaction {
  /** Prepares a piece. It replaces the one with its key, if there is one. Slow work belongs here and in `advance`. */
  add(piece: Piece): void;
  /** Marks a piece that is in the scene for removal. */
  remove(key: string): void;
  /**
   * One more small step of preparing. "working" asks to be called again; "waiting" asks for the same in a later
   * frame. It must say "ready" in the end, and more pieces may be added after that. Transactions of colliders alone are
   * committed without it.
   */
  advance(): "ready" | "working" | "waiting";
  /** Makes every change at once, quickly. */
  commit(): void;
  /** Frees what was prepared and leaves the scene as it was. */
  abort(): void;
}

/** The streamer's only way into a scene. Several transactions may be open at once, never over the same key. */
export interface SceneSink {
  /** Opens a transaction. */
  begin(): SinkTransaction;
  /** Whether all that is in the scene can be drawn, shaders included. It must turn true in the end, or throw. */
  isReady(): boolean;
  /** Whether `tidy` has something to do. */
  readonly isUntidy: boolean;
  /** One small step of freeing what is no longer in the scene. */
  tidy(): void;
  /** Removes and frees everything. Open transactions are aborted first. */
  dispose(): void;
}

/** Takes pieces out of the scene at once. */
export function removePieces(sink: SceneSink, keys: Iterable<string>): void {
  const transaction = sink.begin();
  for (const key of keys) transaction.remove(key);
  transaction.commit();
}
