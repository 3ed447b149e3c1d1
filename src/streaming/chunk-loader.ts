import type { EditTree } from "../ground/edit-tree.js";
import type { InputOf } from "../jobs/work.js";
import { BoundedCache } from "../base/bounded-cache.js";
import { bufferOf, type Chunk } from "../features/surface/chunk.js";
import type { ChunkAddress } from "../features/surface/chunk-layout.js";
import { takeSnapshot } from "../features/surface/snapshot.js";
import { PRIORITY, type JobQueue, type QueuedJob } from "./job-queue.js";
import type { Change } from "../features/surface/plan.js";
import type { QuadNode } from "../features/surface/quadtree.js";

/** Only this many of the most urgent chunks are built ahead of the scene. */
const LOOKAHEAD = 64;
/** Chunks that wait for their turn, or whose change was called off: about 33 MB at most. */
const CACHED_CHUNKS = 96;
/** Fresh buffers at this rate would make the engine collect all its garbage about once a second, which is a hitch. */
const MAX_SPARES = 64;

export interface LoaderEvents {
  /** The edits that jobs are to be built from. */
  edits(): EditTree;
  /** A node's error became known, or its chunk was given up on. Either changes the plan. */
  onNews(): void;
  /** A job has ended, in whatever way. */
  onSettled(): void;
}

/** Turns the most urgent changes into jobs, and keeps their results until they are installed. */
export class ChunkLoader {
  readonly #queue: JobQueue;
  readonly #events: LoaderEvents;
  readonly #cache = new BoundedCache<string, Chunk>(CACHED_CHUNKS);
  readonly #jobs = new Map<QuadNode, QueuedJob>();
  readonly #spares: ArrayBuffer[] = [];
  #failed = new WeakSet<QuadNode>();
  /** Shown nodes that edits have changed, until their jobs end, and then their new chunks. */
  readonly #rushing = new Set<QuadNode>();
  readonly #rushed = new Map<QuadNode, Chunk>();

  constructor(queue: JobQueue, events: LoaderEvents) {
    this.#queue = queue;
    this.#events = events;
  }

  get runningJobs(): number {
    return [...this.#jobs.values()].filter(({ isRunning }) => isRunning).length;
  }

  /** Builds a shown node's chunk again, ahead of all else. */
  rush(node: QuadNode): void {
    this.#cancel(node);
    this.#failed.delete(node);
    this.#rushing.add(node);
    this.#order(node, PRIORITY.urgent);
  }

  isRushing(node: QuadNode): boolean {
    return this.#rushing.has(node);
  }

  /** Nothing if its jobs failed. */
  takeRushed(node: QuadNode): Chunk | undefined {
    const chunk = this.#rushed.get(node);
    this.#rushed.delete(node);
    return chunk;
  }

  /** Drops the chunks and jobs that edits have made stale. `follow` asks for them again. */
  forget(isStale: (address: ChunkAddress) => boolean): void {
    for (const chunk of this.#cache.values().filter(isStale)) {
      this.#cache.delete(chunk.key);
      this.recycle(chunk);
    }
    for (const node of this.#jobs.keys()) if (isStale(node)) this.#cancel(node);
  }

  /** Orders what the most urgent changes need, and cancels the jobs that no change needs any more. */
  follow(changes: readonly Change[]): void {
    const unclaimed = new Set(this.#jobs.keys());
    let ahead = 0;
    for (const { needs, priority } of changes) {
      const isDue = ahead < LOOKAHEAD;
      ahead += needs.length;
      for (const node of needs) {
        const job = this.#jobs.get(node);
        if (node.isShown || !(isDue || job?.isRunning)) continue;
        const chunk = this.#cache.get(node.key);
        unclaimed.delete(node);
        if (job) job.prioritize(priority);
        else if (chunk) this.#learn(node, chunk);
        else if (!this.#failed.has(node)) this.#order(node, priority);
      }
    }
    for (const node of unclaimed) if (!this.#rushing.has(node)) this.#cancel(node);
  }

  has(node: QuadNode): boolean {
    return this.#cache.has(node.key);
  }

  /** Hands a loaded chunk over to the scene. */
  take(node: QuadNode): Chunk | undefined {
    const chunk = this.#cache.get(node.key);
    this.#cache.delete(node.key);
    return chunk;
  }

  /** Takes back a chunk's buffer, once nothing reads its arrays any more. */
  recycle(chunk: Chunk): void {
    if (this.#spares.length < MAX_SPARES) this.#spares.push(bufferOf(chunk));
  }

  hasFailed(node: QuadNode): boolean {
    return this.#failed.has(node);
  }

  forgetFailures(): void {
    this.#failed = new WeakSet();
  }

  dispose(): void {
    for (const kept of [this.#jobs, this.#rushing, this.#rushed, this.#cache]) kept.clear();
    this.#spares.length = 0;
  }

  #order(node: QuadNode, priority: number): void {
    const job = this.#queue.add({
      kind: "chunk",
      priority,
      subject: `The ${node.size} m chunk at x ${node.minX}, z ${node.minZ}`,
      prepare: () => this.#prepare(node),
      takeSpare: () => this.#spares.pop(),
      onDone: (chunk) => this.#receive(node, chunk),
      onFailure: () => this.#giveUp(node),
    });
    this.#jobs.set(node, job);
  }

  *#prepare({ level, x, z }: ChunkAddress): Generator<void, InputOf<"chunk">> {
    const address = { level, x, z };
    return { address, snapshot: yield* takeSnapshot(this.#events.edits(), address) };
  }

  #receive(node: QuadNode, chunk: Chunk): void {
    this.#jobs.delete(node);
    if (this.#rushing.delete(node)) {
      this.#rushed.set(node, chunk);
    } else {
      this.#cache.set(node.key, chunk);
      this.#learn(node, chunk);
    }
    this.#events.onSettled();
  }

  #giveUp(node: QuadNode): void {
    this.#cancel(node);
    this.#failed.add(node);
    this.#rushing.delete(node);
    this.#events.onNews();
    this.#events.onSettled();
  }

  #cancel(node: QuadNode): void {
    this.#jobs.get(node)?.cancel();
    this.#jobs.delete(node);
  }

  #learn(node: QuadNode, chunk: Chunk): void {
    if (node.error === undefined && node.isSplit) this.#events.onNews();
    node.learnFrom(chunk);
  }
}
