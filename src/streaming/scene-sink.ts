import type { Chunk } from "../meshing/chunk.js";
import type { Collider } from "../meshing/collider.js";

/** Something that a sink puts into a scene. Its arrays are reused once `add` returns, so a sink copies what it keeps. */
export type Piece = Chunk | Collider;

/**
 * A set of changes that appear together. Until `commit`, nothing of it can be seen, picked or collided with,
 * however many frames pass. Once it is committed or aborted, it is not used again.
 */
export interface SinkTransaction {
  /** Prepares a piece whose key is not in the scene. This is where the slow work belongs. */
  add(piece: Piece): void;
  /** Marks a piece that is in the scene for removal. */
  remove(key: string): void;
  /** False while a prepared piece could not be drawn yet. Asked once a frame; it must turn true in the end. */
  canCommit(): boolean;
  /** Makes every change at once, quickly. */
  commit(): void;
  /** Frees what was prepared and leaves the scene as it was. */
  abort(): void;
}

/** The streamer's only way into a scene. Several transactions may be open at once, never over the same key. */
export interface SceneSink {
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
