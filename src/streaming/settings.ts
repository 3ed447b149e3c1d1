/** What a stream can be told, and what it tells. */
import type { WorkerLike } from "../jobs/worker-link.js";

/** The least and the most. */
export const SETTING_LIMITS = {
  maxScreenError: [0.5, 1e6],
  foliageDensity: [0, 1],
  foliageDistanceScale: [0.1, 4],
} as const;

/** The settings that every kind of stream has. */
export interface StreamSettings {
  /** Default 4000. */
  viewDistance?: number;
  /** Main-thread milliseconds per frame. Default 2. */
  frameBudgetMs?: number;
  /** In pixels, at the worst point of a chunk. Default 8. */
  maxScreenError?: number;
  /** 0 to 1; default 1. Changes only the picture: never colliders or `scatterIn`. */
  foliageDensity?: number;
  /** Multiplies the distances to which plants are drawn, from 0.1 to 4. Default 1. */
  foliageDistanceScale?: number;
  /** Default: by core count. 0 runs jobs on the main thread, inside the budget. */
  workers?: number;
  /** Starts a worker whose file calls `serveJobs`, in place of the embedded one. Custom operators need it. */
  createWorker?: () => WorkerLike;
}

/** Diagnostics. */
export interface StreamStats {
  /** Chunks in the scene, in view or not. */
  readonly chunks: number;
  /** Changes to chunks, colliders and plants that are known and not yet made. 0 when the stream is idle. */
  readonly pendingJobs: number;
  /** Chunks being built now. */
  readonly runningJobs: number;
  readonly colliders: number;
  /** Resident foliage instances at any LOD, in view or not. */
  readonly instances: number;
  /** All main-thread time that the stream took for the last frame: physics hooks and worker messages too. */
  readonly frameMs: number;
  /** Frames so far that took longer than the budget. */
  readonly overruns: number;
  /** Colliders so far that a physics step could not wait for, and that were built outside the budget. */
  readonly urgentColliders: number;
  /** Workers that are running. They start when the first chunk is needed. */
  readonly workers: number;
  /** Whether the WebAssembly kernels are in use, rather than their slower twins. */
  readonly simd: boolean;
}
