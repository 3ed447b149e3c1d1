/** What a stream can be told, and what it tells. */
import type { WorkerLike } from "../jobs/worker-link.js";
import type { KeysOf } from "../base/arguments.js";

/** The least and the most. */
export const SETTING_LIMITS = {
  maxScreenError: [0.5, 1e6],
  foliageDensity: [0, 1],
  foliageDistanceScale: [0.1, 4],
} as const;

/** The settings that every kind of stream has. */
export interface StreamSettings {
  /** How far ground is drawn, up to 100 km. Default 4000. */
  viewDistance?: number;
  /** Main-thread milliseconds per frame. Default 2. */
  frameBudgetMs?: number;
  /** Pixels by which a chunk's worst point may be off. Default 8. */
  maxScreenError?: number;
  /** The share of plants that is drawn, from 0 to 1. It never changes colliders or `scatterIn`. Default 1. */
  foliageDensity?: number;
  /** Multiplies the distances to which plants are drawn, from 0.1 to 4. Default 1. */
  foliageDistanceScale?: number;
  /** Whether it lets water flow, if it is the world's first stream that does. Default true. */
  advancesWorld?: boolean;
  /** 0 runs jobs on the main thread, inside the budget. Default: one less than the cores, from 1 to 4. */
  workers?: number;
  /** Starts a worker whose file calls `serveJobs`, in place of the embedded one. Custom operators need it. */
  createWorker?: () => WorkerLike;
}

export const SETTING_KEYS: KeysOf<StreamSettings> = {
  viewDistance: true,
  frameBudgetMs: true,
  maxScreenError: true,
  foliageDensity: true,
  foliageDistanceScale: true,
  advancesWorld: true,
  workers: true,
  createWorker: true,
};

/** What a stream holds and what it costs, for diagnostics. */
export interface StreamStats {
  /** Chunks in the scene, in view or not. */
  readonly chunks: number;
  /** Changes to chunks, colliders and plants that are known and not yet made. 0 when the stream is idle. */
  readonly pendingJobs: number;
  /** Chunks being built now. */
  readonly runningJobs: number;
  /** Tiles of solid ground in the scene. */
  readonly colliders: number;
  /** Plants in the scene, in view or not. A near tree counts as a mesh and as an impostor. */
  readonly instances: number;
  /** All main-thread time that the stream took for the last frame: physics hooks and worker messages too. */
  readonly frameMs: number;
  /** Frames so far that took longer than the budget. */
  readonly overruns: number;
  /** Colliders so far that a physics step or query could not wait for, and that were built outside the budget. */
  readonly urgentColliders: number;
  /** Workers that are running. They start when the first chunk is needed. */
  readonly workers: number;
  /** Whether the WebAssembly kernels are in use, rather than their slower twins. */
  readonly simd: boolean;
}
