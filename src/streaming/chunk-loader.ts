import type { Executor, JobOutcome } from "../jobs/executor.js";
import { BoundedCache } from "../math/bounded-cache.js";
import { WorldError } from "../math/errors.js";
import { bufferOf, type Chunk } from "../meshing/chunk.js";
import type { Change } from "./plan.js";
import type { QuadNode } from "./quadtree.js";

const MAX_ATTEMPTS = 3;
/** Only this many of the most urgent chunks are built ahead of the scene. */
const LOOKAHEAD = 64;
/** Chunks that wait for their turn, or whose change was called off: about 33 MB at most. */
const CACHED_CHUNKS = 96;
/** Fresh buffers at this rate would make the engine collect all its garbage about once a second, which is a hitch. */
const MAX_SPARES = 64;

export interface LoaderEvents {
  /** A node's error became known, or its chunk was given up on. Either changes the plan. */
  onNews(): void;
  onFailure(error: WorldError): void;
}

/** Turns the most urgent changes into jobs, and keeps their results until they are installed. */
export class ChunkLoader {
  readonly #executor: Executor;
  readonly #events: LoaderEvents;
  readonly #cache = new BoundedCache<string, Chunk>(CACHED_CHUNKS);
  readonly #running = new Map<number, QuadNode>();
  readonly #spares: ArrayBuffer[] = [];
  #failures = new WeakMap<QuadNode, number>();
  /** Least urgent first, so that the next is popped. */
  #waiting: QuadNode[] = [];
  #nextTicket = 1;

  constructor(executor: Executor, events: LoaderEvents) {
    this.#executor = executor;
    this.#events = events;
  }

  get runningJobs(): number {
    return this.#running.size;
  }

  get hasStep(): boolean {
    return this.#waiting.length > 0 && this.#executor.freeSlots > 0;
  }

  /** Submits the most urgent job. */
  step(): void {
    const node = this.#waiting.pop();
    if (!node) return;
    const ticket = this.#nextTicket++;
    this.#running.set(ticket, node);
    const address = { level: node.level, x: node.x, z: node.z };
    this.#executor.submit({ ticket, address, spare: this.#spares.pop() });
  }

  /** Replaces the queue, and cancels the jobs that no change needs any more. */
  follow(changes: readonly Change[]): void {
    const unclaimed = new Map<QuadNode, number>();
    for (const [ticket, node] of this.#running) unclaimed.set(node, ticket);

    const waiting: QuadNode[] = [];
    let ahead = 0;
    for (const { needs } of changes) {
      const isDue = ahead < LOOKAHEAD;
      if (!isDue && unclaimed.size === 0) break;
      ahead += needs.length;
      for (const node of needs) {
        if (unclaimed.delete(node) || !isDue) continue;
        const chunk = this.#cache.get(node.key);
        if (chunk) this.#learn(node, chunk);
        else waiting.push(node);
      }
    }
    this.#waiting = waiting.reverse();
    for (const ticket of unclaimed.values()) {
      this.#running.delete(ticket);
      this.#executor.cancel(ticket);
    }
  }

  settle(outcome: JobOutcome): void {
    const node = this.#running.get(outcome.ticket);
    if (!node) return outcome.status === "done" ? this.recycle(outcome.chunk) : undefined;
    this.#running.delete(outcome.ticket);
    if (outcome.status === "done") {
      this.#cache.set(node.key, outcome.chunk);
      this.#learn(node, outcome.chunk);
      return;
    }

    this.#failures.set(node, (this.#failures.get(node) ?? 0) + 1);
    if (!this.hasFailed(node)) {
      this.#waiting.push(node);
      return;
    }
    this.#events.onNews();
    this.#events.onFailure(
      new WorldError(
        "job-failed",
        `The ${node.size} m chunk at x ${node.minX}, z ${node.minZ} failed ${MAX_ATTEMPTS} times: ${outcome.reason}. ` +
          "Call whenReady() or whenIdle() to try again.",
      ),
    );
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
    return (this.#failures.get(node) ?? 0) >= MAX_ATTEMPTS;
  }

  forgetFailures(): void {
    this.#failures = new WeakMap();
  }

  dispose(): void {
    this.#waiting = [];
    this.#running.clear();
    this.#cache.clear();
    this.#spares.length = 0;
  }

  #learn(node: QuadNode, chunk: Chunk): void {
    if (node.error === undefined && node.isSplit) this.#events.onNews();
    node.learnFrom(chunk);
  }
}
