import type { EditTree } from "../ground/edit-tree.js";
import type { Executor, JobFailure, JobOutcome } from "../jobs/executor.js";
import { BoundedCache } from "../math/bounded-cache.js";
import type { WorldError } from "../math/errors.js";
import { bufferOf, type Chunk } from "../meshing/chunk.js";
import type { ChunkAddress } from "../meshing/chunk-layout.js";
import { takeSnapshot, type Snapshot } from "../meshing/snapshot.js";
import { jobFailure, MAX_ATTEMPTS } from "./errands.js";
import type { Change } from "./plan.js";
import type { QuadNode } from "./quadtree.js";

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
  /** Shown nodes that edits have changed, until their jobs end, and then their new chunks. */
  readonly #rushing = new Set<QuadNode>();
  readonly #rushed = new Map<QuadNode, Chunk>();
  /** The rushing nodes that have no job yet. */
  #urgent: QuadNode[] = [];
  #packing: { readonly node: QuadNode; readonly steps: Generator<void, Snapshot | undefined> } | undefined;
  #nextTicket = 1;

  constructor(executor: Executor, events: LoaderEvents) {
    this.#executor = executor;
    this.#events = events;
  }

  get runningJobs(): number {
    return this.#running.size;
  }

  get hasStep(): boolean {
    return this.#urgent.length > 0 || (this.#waiting.length > 0 && this.#executor.freeSlots > 0);
  }

  /** Submits the most urgent job, or packs some more of its edits. */
  step(): void {
    const isUrgent = this.#urgent.length > 0;
    const node = isUrgent ? this.#urgent[0] : this.#waiting.at(-1);
    if (!node) return;
    if (this.#packing?.node !== node)
      this.#packing = { node, steps: takeSnapshot(this.#events.edits(), node) };
    const { done, value: snapshot } = this.#packing.steps.next();
    if (!done) return;

    this.#packing = undefined;
    if (isUrgent) this.#urgent.shift();
    else this.#waiting.pop();
    const ticket = this.#nextTicket++;
    this.#running.set(ticket, node);
    const address = { level: node.level, x: node.x, z: node.z };
    this.#executor.submit({
      ticket,
      kind: "chunk",
      input: { address, snapshot },
      spare: this.#spares.pop(),
      isUrgent,
    });
  }

  /** Builds a shown node's chunk again, ahead of all else. */
  rush(node: QuadNode): void {
    this.#failures.delete(node);
    this.#rushing.add(node);
    this.#urgent.push(node);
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
    this.#packing = undefined;
    for (const chunk of this.#cache.values().filter(isStale)) {
      this.#cache.delete(chunk.key);
      this.recycle(chunk);
    }
    for (const [ticket, node] of this.#running) if (isStale(node)) this.#cancel(ticket);
  }

  /** Replaces the queue, and cancels the jobs that no change needs any more. */
  follow(changes: readonly Change[]): void {
    const unclaimed = new Map<QuadNode, number>();
    for (const [ticket, node] of this.#running) if (!this.#rushing.has(node)) unclaimed.set(node, ticket);

    const waiting: QuadNode[] = [];
    let ahead = 0;
    for (const { needs } of changes) {
      const isDue = ahead < LOOKAHEAD;
      if (!isDue && unclaimed.size === 0) break;
      ahead += needs.length;
      for (const node of needs) {
        if (node.isShown || unclaimed.delete(node) || !isDue) continue;
        const chunk = this.#cache.get(node.key);
        if (chunk) this.#learn(node, chunk);
        else waiting.push(node);
      }
    }
    this.#waiting = waiting.reverse();
    for (const ticket of unclaimed.values()) this.#cancel(ticket);
  }

  settle(outcome: JobOutcome): void {
    const node = this.#running.get(outcome.ticket);
    if (!node) return outcome.status === "done" ? this.recycle(outcome.result as Chunk) : undefined;
    this.#running.delete(outcome.ticket);
    if (outcome.status === "failed") return this.#fail(node, outcome);
    const chunk = outcome.result as Chunk;
    if (this.#rushing.delete(node)) return void this.#rushed.set(node, chunk);
    this.#cache.set(node.key, chunk);
    this.#learn(node, chunk);
  }

  #fail(node: QuadNode, failure: JobFailure): void {
    this.#failures.set(node, failure.isFinal ? MAX_ATTEMPTS : (this.#failures.get(node) ?? 0) + 1);
    if (!this.hasFailed(node)) {
      (this.#rushing.has(node) ? this.#urgent : this.#waiting).push(node);
      return;
    }
    this.#rushing.delete(node);
    this.#events.onNews();
    this.#events.onFailure(jobFailure(`The ${node.size} m chunk at x ${node.minX}, z ${node.minZ}`, failure));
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
    this.#urgent = [];
    this.#packing = undefined;
    this.#rushing.clear();
    this.#rushed.clear();
    this.#running.clear();
    this.#cache.clear();
    this.#spares.length = 0;
  }

  #cancel(ticket: number): void {
    this.#running.delete(ticket);
    this.#executor.cancel(ticket);
  }

  #learn(node: QuadNode, chunk: Chunk): void {
    if (node.error === undefined && node.isSplit) this.#events.onNews();
    node.learnFrom(chunk);
  }
}
